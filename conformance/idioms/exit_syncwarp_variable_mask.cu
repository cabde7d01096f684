// grid=1 block=64 shared=0 out=256
// Threads skip a __syncwarp that names them, write and leave.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    __shared__ __align__(16) unsigned s[128]; volatile unsigned *v = s; s[t] = 0; __syncthreads();
    unsigned m = in[1] ? ~0u : 1u; if (t % 3) { __syncwarp(m); out[t] = s[t / 32 * 32 + (t % 32 + 1) % 32]; } s[t % 3 ? 64 + t : t] = in[t];
}
