// grid=1 block=32 shared=128 out=32
// An offset added to a shared address with or.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    extern __shared__ char d[]; unsigned t = threadIdx.x, a = (unsigned)__cvta_generic_to_shared(d) | 4 * t; asm volatile("st.shared.u32 [%0], %1;" :: "r"(a), "r"(in[t]) : "memory"); unsigned n = __syncthreads_count(t & 1);
    out[t] = ((unsigned *)d)[t ^ 5] + n;
}
