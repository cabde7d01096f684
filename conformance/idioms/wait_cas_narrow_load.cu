// grid=1 block=40 shared=0 out=256
// The lock is the upper half of a word, of which only the lower is read.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    __shared__ __align__(16) unsigned s[128]; volatile unsigned *v = s; s[t] = 0; __syncthreads();
    unsigned long long *w = (unsigned long long *)s, low;
    do low = v[0]; while (atomicCAS(w, low, low | 1ull << 32) != low);
    out[low] = low + 1; __threadfence(); atomicExch(w, low + 1);
}
