// grid=1 block=32 shared=0 out=256
struct View { unsigned *p; int first; int scale; };
__device__ unsigned g[8] = {1, 2, 3, 4, 5, 6, 7, 8};
__device__ __noinline__ unsigned at(const View &v, int i) { return v.p[v.first + i] * v.scale; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 32], *o = out + t * 8;
    __shared__ unsigned s[64]; s[t] = x; s[t + 32] = y; __syncthreads();
    View v{s, 3, 5}; View w[2] = {{s + 8, 1, 2}, {g, 0, 1}}; unsigned *rows[3] = {s, s + 16, s + 32};
    o[0] = at(v, t); o[1] = at(w[x & 1], y & 3); o[2] = rows[y % 3][t];
}
