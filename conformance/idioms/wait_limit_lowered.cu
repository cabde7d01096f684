// grid=1 block=64 shared=0 out=256
// A thread counts up to a limit, which another lowers.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    __shared__ __align__(16) unsigned s[128]; volatile unsigned *v = s; s[t] = 0; __syncthreads();
    if (t == 0) v[0] = ~0u; __syncthreads();
    if (t == 0) { unsigned long long n = 0; while (n++ < (unsigned long long)v[0] << 20) {} out[0] = 1; }
    if (in[t] == in[1]) v[0] = 0;
}
