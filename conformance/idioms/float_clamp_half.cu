// grid=1 block=32 shared=0 out=288
#include <cuda_fp16.h>
__device__ unsigned odd[16] = {0, 0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc00000, 1, 0x80000001, 0x4f000000, 0xcf000001, 0x5f000000, 0xbf000000, 0x3f000000, 0xbfc00000, 0x40200000, 0x4f800000};
__device__ unsigned bits(float v) { return v != v ? 1234 : v == 0 ? 0 : __float_as_uint(v); }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 9;
    auto f = [&](int i) { return __uint_as_float(odd[(t + i) & 15]); };
    auto h = [&](int i) { return __float2half(f(i)); }; __half one = 1.f, zero = 0.f;
    o[0] = bits(__hmax(__hmin(h(0), one), zero));
    o[1] = bits(__hmin(__hmax(h(1), zero), one));
    o[2] = bits(__low2float(__hmax2(__hmin2(__halves2half2(h(2), h(3)), __half2half2(one)), __half2half2(zero))));
    o[3] = bits(fmaxf(fminf(h(4), 1), 0));
    o[4] = bits(__float2half(fmaxf(fminf(f(5), 1), 0)));
    o[5] = bits(__hmax(__hmin(__hmul(h(6), h(1)), one), zero));
    o[6] = bits(__hadd_sat(h(7), h(2)));
    o[7] = bits(__hfma_relu(h(8), h(3), one));
    o[8] = bits(__hmax(__hmin(h(9), __ushort_as_half(0x3c00)), __ushort_as_half(0)));
}
