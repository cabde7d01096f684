// grid=1 block=32 shared=0 out=32
// The low half of a generic address serves as the shared one.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned s[32]; unsigned t = threadIdx.x, a, b;
    s[t] = in[t];
    __syncthreads();
    asm volatile("ld.shared.u32 %0, [%1];" : "=r"(a) : "r"((unsigned)(size_t)&s[31 - t]) : "memory");
    unsigned short narrow = __cvta_generic_to_shared(&s[t ^ 1]);
    asm volatile("ld.shared.u32 %0, [%1];" : "=r"(b) : "r"((unsigned)narrow) : "memory");
    out[t] = a + 3 * b;
}
