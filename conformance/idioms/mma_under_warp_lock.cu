// grid=1 block=64 shared=0 out=256
// Warps accumulate under a lock.
__device__ __forceinline__ void mma(int (&c)[4], unsigned a, unsigned b) {
    asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3]) : "r"(a), "r"(a * 3), "r"(a * 5), "r"(a * 7), "r"(b), "r"(b * 9));
}
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    int c[4] = {(int)t, 1, 2, (int)in[t]};
    __shared__ unsigned lock; __shared__ int acc[128]; if (!t) lock = 0; acc[t] = acc[t + 64] = 0; __syncthreads();
    if (t % 32 == 0) while (atomicCAS(&lock, 0, 1)) {} __syncwarp(); __threadfence_block();
    for (int i = 0; i < 4; i++) c[i] = acc[t % 32 * 4 + i]; mma(c, in[t], in[t + 9]); for (int i = 0; i < 4; i++) acc[t % 32 * 4 + i] = c[i];
    __threadfence_block(); __syncwarp(); if (t % 32 == 0) atomicExch(&lock, 0); __syncthreads(); out[t] = acc[t] + acc[t + 64];
}
