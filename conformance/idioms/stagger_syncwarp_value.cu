// grid=1 block=64 shared=0 out=256
// Half warps take turns at one word, and later branch on what they read.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    __shared__ unsigned s[2]; if (t % 32 == 0) s[t / 32] = 0; __syncthreads();
    if (t & 16) __syncwarp();
    unsigned v = s[t / 32]; __syncwarp(t & 16 ? 0xffff0000 : 0xffff); if (t % 16 == 0) s[t / 32] = v + 1;
    if (!(t & 16)) __syncwarp();
    __syncthreads();
    if (v) out[t] = __shfl_xor_sync(~0u, in[t], 16); else out[64 + t] = __shfl_xor_sync(~0u, t * 3, 17);
}
