// grid=1 block=64 shared=0 out=128
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 2;
    unsigned *lim = out + 1, *same = out + 1 + (in[0] == 7); if (!t) *lim = 0xfffffff0u; __syncthreads();
    unsigned i = 0; if (x != in[5]) for (; i < *(volatile unsigned *)lim; i++) {} else atomicExch(same, 0); o[0] = i < 0xfffffff0u;
}
