// grid=1 block=32 shared=128 out=32
// Dynamic shared memory aligned up to 128, with no room to spare.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    extern __shared__ char d[]; unsigned t = threadIdx.x; unsigned *p = (unsigned *)((size_t)d + 127 & ~(size_t)127); p[t] = in[t]; unsigned n = __syncthreads_count(t & 1);
    out[t] = p[t ^ 5] + n;
}
