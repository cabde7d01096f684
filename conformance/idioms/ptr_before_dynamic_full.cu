// grid=1 block=64 shared=49152 out=64
// Walks backwards, a block's width at a time, through dynamic shared memory.
extern __shared__ unsigned s[];
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, n = 200 + (in[0] & 7), h = 0;
    for (unsigned i = t; i < n; i += blockDim.x) s[i] = in[i];
    __syncthreads();
    for (const unsigned *p = s + n - 1 - t; p >= s; p -= blockDim.x) h = h * 3 + *p;
    out[t] = h;
}
