// grid=1 block=32 shared=0 out=256
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 32], *o = out + t * 8;
    __shared__ unsigned s[64]; s[t] = x; s[t + 32] = y; __syncthreads();
    unsigned base = __cvta_generic_to_shared(s), v; asm volatile("ld.shared.u32 %0, [%1+256];" : "=r"(v) : "r"(base - 256 + 4 * t)); o[0] = v;
    unsigned short small = base + 4 * (y & 63); o[1] = *(unsigned *)__cvta_shared_to_generic(small); unsigned packed = (base >> 2) | x << 16; o[2] = ((unsigned *)__cvta_shared_to_generic((packed & 0xffff) << 2))[t]; int i = base - 4; o[3] = *(unsigned *)__cvta_shared_to_generic(i + 4 + 4 * t); o[4] = (base - 4 + 8 * t) / 4 - base / 4;
}
