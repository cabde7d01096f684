// grid=1 block=64 shared=0 out=256
// Each thread sets its flag between two tests of one condition, which LLVM joins.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    __shared__ __align__(16) unsigned s[128]; volatile unsigned *v = s; s[t] = 0; __syncthreads();
    bool odd = in[t] & 1; unsigned x = 1;
    if (odd) x = in[t + 64] | 1;
    v[t] = x;
    if (odd) { while (!v[t ^ 1]) {} out[t] = v[t ^ 1]; }
}
