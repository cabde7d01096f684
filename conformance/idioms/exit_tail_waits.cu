// grid=1 block=64 shared=0 out=256
// The exiting threads wait for one that stays.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    __shared__ volatile unsigned f; __shared__ unsigned s[64]; if (!t) f = 0; __syncthreads();
    if (t & 1) { while (!f) {} s[t] = f + t; return; }
    if (t == 2) f = in[0] | 1;
    __syncthreads(); out[t] = s[t + 1];
}
