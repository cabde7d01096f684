// grid=1 block=64 shared=0 out=256
// Lanes part at a branch, behind which a product is not reached in this launch.
__device__ __forceinline__ void mma(int (&c)[4], unsigned a, unsigned b) {
    asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3]) : "r"(a), "r"(a * 3), "r"(a * 5), "r"(a * 7), "r"(b), "r"(b * 9));
}
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    int c[4] = {(int)t, (int)t * 3, (int)in[t], 7};
    unsigned n = in[0] % 32, turns = in[1] == 0; mma(c, in[t], in[t + 64]);
    if (t % 32 < n) { c[0] += 5; c[3] ^= t; for (unsigned i = 0; i < turns * in[2]; i++) mma(c, in[t + i], in[t + 9]); }
    mma(c, in[t + 1], in[t + 65]);
    for (int i = 0; i < 4; i++) out[4 * t + i] = c[i];
}
