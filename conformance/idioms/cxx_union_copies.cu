// grid=1 block=32 shared=0 out=256
struct K { char c; int v; }; union W { K k; unsigned all[2]; }; struct O { short s; W w[2]; };
union Wide { struct { bool on; double d; } s; unsigned w[4]; }; union Tail { struct { int v; char c; } s; unsigned w[2]; };
__device__ W g = {{1, 2}};
union Three { struct { unsigned a : 3; } b; unsigned u; }; union Flags { struct { bool a; short b; } f; unsigned u; };
__device__ __noinline__ Three widest(unsigned x) { Three r; r.u = x; return r; }
__device__ __noinline__ Flags flags(unsigned x) { Flags r; r.u = x; return r; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 8;
    __shared__ W s[32]; W w = ((const W *)in)[t]; s[t] = w; __syncthreads(); *(W *)o = s[t ^ 1]; Wide l[3]; for (int i = 0; i < 3; i++) l[i] = ((const Wide *)in)[t + i]; Wide m = l[x % 3]; o[2] = m.w[0]; o[3] = m.w[1]; auto f = [=] { return m; }; o[4] = f().w[1]; o[5] = g.all[0]; o[6] = widest(x).u; o[7] = flags(x).u;
}
