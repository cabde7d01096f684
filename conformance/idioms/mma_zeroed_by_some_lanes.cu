// grid=1 block=64 shared=0 out=256
// Some lanes clear their sums, behind a branch that may hold a product.
__device__ __forceinline__ void mma(int (&c)[4], unsigned a, unsigned b) {
    asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3]) : "r"(a), "r"(a * 3), "r"(a * 5), "r"(a * 7), "r"(b), "r"(b * 9));
}
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    int c[4] = {(int)t, (int)t * 3, (int)in[t], 7};
    unsigned n = in[0] % 31 + 1 + (in[1] == 0);
    for (unsigned i = 0; i < in[3] % 2 + 2; i++) { mma(c, in[t], in[t + i]);
        if (t % 32 < n) { c[0] = c[1] = c[2] = c[3] = 0; if (n == 32) mma(c, in[t + 1], in[t + 7]); } }
    mma(c, t, t);
    for (int i = 0; i < 4; i++) out[4 * t + i] = c[i];
}
