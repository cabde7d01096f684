// grid=1 block=64 shared=0 out=256
// Half a warp synchronises while the other writes, and then all shuffle.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    __shared__ __align__(16) unsigned s[128]; volatile unsigned *v = s; s[t] = 0; __syncthreads();
    unsigned x = in[t];
    if (t % 32 < 16) { s[t] = x; __syncwarp(0xffff); x += s[t ^ 1]; } else out[64 + t] = x;
    out[t] = __shfl_xor_sync(~0u, x, 16);
}
