// grid=1 block=64 shared=256 out=64
// Dynamic shared memory that is declared, but addressed from 0.
extern __shared__ unsigned unused[];
__device__ __noinline__ unsigned word(unsigned at) { unsigned v; asm volatile("ld.shared.u32 %0, [%1];" : "=r"(v) : "r"(at) : "memory"); return v; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    asm volatile("st.shared.u32 [%0], %1;" :: "r"(4 * t), "r"(in[t]) : "memory");
    int any = __syncthreads_or(in[t] & 1);
    out[t] = word(252 - 4 * t) + word(0) + any;
}
