// grid=1 block=32 shared=0 out=256
struct K { char c; int v; }; union W { K k; unsigned all[2]; }; struct O { short s; W w[2]; };
union Wide { struct { bool on; double d; } s; unsigned w[4]; }; union Tail { struct { int v; char c; } s; unsigned w[2]; };
__device__ __noinline__ W pass(W w) { return w; }
__device__ __noinline__ unsigned first(W w) { return w.all[0]; }
__device__ W made(unsigned x) { W w; w.all[0] = x; w.all[1] = 1; return w; }
__device__ W other(unsigned x) { return made(~x); }
__device__ __noinline__ O swapped(O a) { W w = a.w[0]; a.w[0] = a.w[1]; a.w[1] = w; return a; }
template <class T> __device__ __noinline__ T same(T v) { return v; }
__device__ W (*table[2])(unsigned) = {made, other};
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 8;
    W w; w.all[0] = x; w.all[1] = y; o[0] = pass(w).all[0]; o[1] = first(w); o[2] = made(x).all[0]; O a; a.s = 1; a.w[0] = w; a.w[1] = made(y); o[3] = swapped(a).w[x & 1].all[0];
    Wide d; for (int i = 0; i < 4; i++) d.w[i] = in[t + i]; d = same(d); o[4] = d.w[0] ^ d.w[1]; Tail l; l.w[0] = x; l.w[1] = y; o[5] = same(l).w[1]; o[6] = table[y & 1](x).all[0]; o[7] = (x & 1 ? w : made(y)).all[0];
}
