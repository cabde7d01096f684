// grid=1 block=64 shared=256 out=64
// Dynamic shared memory addressed from 0, beside a barrier that counts and a local array.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, v; unsigned char own[6];
    for (int i = 0; i < 6; i++) own[(i + t) % 6] = in[t + i];
    asm volatile("st.shared.u32 [%0], %1;" :: "r"(4 * t), "r"(in[t]) : "memory");
    int odd = __syncthreads_count(in[t] & 1);
    asm volatile("ld.shared.u32 %0, [%1];" : "=r"(v) : "r"(252 - 4 * t) : "memory");
    out[t] = v + odd + own[v % 6];
}
