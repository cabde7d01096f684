// grid=1 block=32 shared=0 out=32
// Bounds that are kept as 32-bit shared addresses, and a walk that passes the lower one.
__device__ __noinline__ unsigned walk(unsigned first, unsigned at) {
    unsigned h = 0, word;
    for (; at >= first; at -= 12) { asm volatile("ld.shared.u32 %0, [%1];" : "=r"(word) : "r"(at) : "memory"); h = h * 3 + word; }
    return h;
}
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned s[34]; unsigned t = threadIdx.x;
    s[t] = in[t]; s[32] = __cvta_generic_to_shared(s);
    __syncthreads();
    out[t] = walk(s[32], s[32] + 4 * t);
}
