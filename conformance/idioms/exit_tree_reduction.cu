// grid=1 block=16,8 shared=0 out=256
// Half of the threads hand on their sums and exit in each turn.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.y * blockDim.x + threadIdx.x;
    __shared__ unsigned s[128]; unsigned x = in[t];
    for (unsigned n = blockDim.x / 2; n; n /= 2) { if (t >= n) { s[t] = x; return; } x += __syncthreads_count(x & 1); x += s[t + n]; }
    out[0] = x;
}
