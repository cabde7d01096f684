// grid=1 block=32 shared=0 out=128
// Functions that end without return.
struct P { int a, b; };
__device__ P f(int x, unsigned *o) { *o = x; if (x > 0) return {x, 1}; }
__device__ bool g(unsigned *o) { *o = 3; }
__device__ float4 h(unsigned *o, int x) { for (int i = 0; i < x; i++) *o += i; }
__device__ int &r(unsigned *o) { *o = 8; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    f(in[t], out + t); g(out + 32 + t); h(out + 64 + t, in[t] & 7); r(out + 96 + t);
}
