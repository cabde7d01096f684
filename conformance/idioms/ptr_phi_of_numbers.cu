// grid=1 block=32 shared=0 out=64
__device__ unsigned g[64] = {1, 2, 3, 4, 5}; __constant__ unsigned c[16] = {9, 8, 7, 6};
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 2;
    __shared__ unsigned s[64]; s[t] = x; s[t + 32] = y; __syncthreads();
    unsigned l[16]; for (int i = 0; i < 16; i++) l[i] = in[t + i + 64];
    size_t p = (size_t)s; for (int i = 0; i < (x & 7); i++) { o[0] += *(unsigned *)p; p = i % 4 == 0 ? (size_t)l : i % 4 == 1 ? (size_t)g : i % 4 == 2 ? (size_t)c : (size_t)in; } o[1] = *(unsigned *)(p + 4);
}
