// grid=1 block=64 shared=0 out=320
// Common practice. Statements that are not volatile, and yet depend on memory, the carry flag or each other.
__device__ __forceinline__ unsigned load(const unsigned *p) { unsigned v; asm("ld.global.u32 %0, [%1];" : "=r"(v) : "l"(p)); return v; }
__device__ __forceinline__ unsigned add(unsigned *p) { unsigned v; asm("atom.global.add.u32 %0, [%1], 1;" : "=r"(v) : "l"(p)); return v; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, v = in[t];
    for (int i = 0; i < 3; i++) { out[t] = v; __syncthreads(); v = v * 3 + load(out + (t ^ 33)); __syncthreads(); }
    out[t] = v;
    unsigned once = add(out + 64 + t), twice = add(out + 64 + t); out[128 + t] = once * 10 + twice;
    for (int i = 0; i < 2; i++) {
        unsigned low, high;
        asm("add.cc.u32 %0, %1, %2;" : "=r"(low) : "r"(v), "r"(in[64 * i + t + 1]));
        asm("addc.u32 %0, 0, 0;" : "=r"(high));
        out[192 + 64 * i + t] = low / 2 * 2 + high;
    }
}
