// grid=1 block=32 shared=0 out=480
// Common practice (undefined in C++). Shifts by the width and more, with constants and at run time.
#define MASK(n) ((1u << (n)) - 1)
template <int N> __device__ unsigned long long wide_mask() { return (1ull << N) - 1; }
__device__ unsigned rotated(unsigned x, int n) { return x << n | x >> (32 - n); }
__device__ unsigned global_mask = MASK(32);
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], n = 16 + t, *o = out + 15 * t; const unsigned all = MASK(32);
    o[0] = x & all; o[1] = wide_mask<64>() >> 32; o[2] = -8 >> 40; o[3] = 0x80000000u >> 32; o[4] = global_mask;
    o[5] = MASK(n); o[6] = (int)x >> n; o[7] = x >> n; o[8] = rotated(x, t & 3); o[9] = x << (int)t - 4;
    unsigned long long w = (unsigned long long)x << 32 | in[t + 32];
    o[10] = w >> 2 * n; o[11] = ((long long)w >> 2 * n) >> 8; o[12] = x << (w & 0x100000003);
    o[13] = 256 >> n; unsigned bit = 1u << n; o[14] = n >= 32 ? 77 : bit;
}
