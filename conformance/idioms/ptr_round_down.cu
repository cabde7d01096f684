// grid=1 block=32 shared=256 out=64
// An address rounded to a large power of two.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    extern __shared__ unsigned d[]; unsigned t = threadIdx.x; d[t] = in[t]; d[t + 32] = in[t + 32]; unsigned n = __syncthreads_count(t & 1);
    unsigned *row = (unsigned *)((size_t)(d + t) & ~(size_t)63); out[t] = row[3] + n; out[32 + t] = ((size_t)(d + t) >> 2) % 32;
}
