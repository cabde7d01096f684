// grid=1 block=64 shared=0 out=256
// The outer loop waits only through how often the inner one runs.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    __shared__ __align__(16) unsigned s[128]; volatile unsigned *v = s; s[t] = 0; __syncthreads();
    if (t < 3) { unsigned i = 0, sum = 0; do { for (; i < v[0]; i++) sum += v[8 + i]; } while (i < 8); out[t] = sum; }
    if (in[t] == in[5]) for (unsigned i = 0; i < 8; i++) { v[8 + i] = in[i]; __threadfence_block(); v[0] = i + 1; }
}
