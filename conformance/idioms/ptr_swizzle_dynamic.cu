// grid=1 block=64 shared=256 out=128
// Dynamic shared memory whose addresses are swizzled, in a kernel that counts at a barrier.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    extern __shared__ unsigned d[]; unsigned t = threadIdx.x, base = __cvta_generic_to_shared(d);
    unsigned a = (base + 4 * t) ^ 0x70; asm volatile("st.shared.u32 [%0], %1;" :: "r"(a), "r"(in[t]) : "memory");
    unsigned n = __syncthreads_count(in[t] & 1); out[t] = d[t] + n; out[64 + t] = base % 128;
}
