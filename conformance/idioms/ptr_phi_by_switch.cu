// grid=1 block=32 shared=128 out=128
__device__ unsigned g[64] = {1, 2, 3, 4, 5}; __constant__ unsigned c[16] = {9, 8, 7, 6};
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 4;
    __shared__ unsigned s[64]; s[t] = x; s[t + 32] = y; __syncthreads();
    unsigned l[16]; for (int i = 0; i < 16; i++) l[i] = in[t + i + 64];
    extern __shared__ unsigned d[]; d[t] = ~x; __syncthreads(); const unsigned *p; switch (y % 7) { case 0: p = s + 3; o[2] = 1; break; case 1: p = l; o[3] = 1; break; case 2: p = g; break; case 3: p = c; break; case 4: p = d; break; case 5: p = 0; break; default: p = in; }
    o[0] = p ? p[x & 3] : 7; o[1] = (size_t)p & 3 | (p == d) << 2 | (p == l) << 3;
}
