// grid=1 block=32 shared=0 out=128
__device__ __attribute__((const)) unsigned peek(const unsigned *p) { return *p; }
__device__ __noinline__ __attribute__((pure)) unsigned sum(const unsigned *p) { return *p + 1; }
__device__ __noinline__ __attribute__((const)) unsigned first(const unsigned *p) { return p[0] + p[1]; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 4;
    unsigned v = x; o[0] = peek(&v); v = y; o[1] = sum(&v); v += 3; o[2] = sum(&v); unsigned l[2] = {x, y}; o[3] = first(l);
}
