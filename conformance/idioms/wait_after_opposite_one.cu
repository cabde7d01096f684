// grid=1 block=64 shared=0 out=256
// One thread signals and the rest wait, by two tests that LLVM makes one.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    __shared__ __align__(16) unsigned s[128]; volatile unsigned *v = s; s[t] = 0; __syncthreads();
    if (t == 3) v[0] = 5;
    if (t != 3) { while (!v[0]) {} out[t] = 1; }
}
