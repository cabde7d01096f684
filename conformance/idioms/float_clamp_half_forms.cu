// grid=1 block=32 shared=0 out=192
#include <cuda_fp16.h>
__device__ unsigned odd[16] = {0, 0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc00000, 1, 0x80000001, 0x4f000000, 0xcf000001, 0x5f000000, 0xbf000000, 0x3f000000, 0xbfc00000, 0x40200000, 0x4f800000};
__device__ unsigned bits(float v) { return v != v ? 1234 : v == 0 ? 0 : __float_as_uint(v); }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 6;
    auto f = [&](int i) { return __uint_as_float(odd[(t + i) & 15]); };
    auto h = [&](int i) { return __float2half(f(i)); }; __half one = 1.f, zero = 0.f;
    auto reused = [&](__half v) { v = __hmin(v, one); return (float)__hmax(v, zero) + 2 * (float)v; }; auto sum = [](__half2 v) { return __low2float(v) + 2 * __high2float(v); };
    o[0] = bits(__hmax(__hmin(h(0), one), zero));
    o[1] = bits(reused(h(1)));
    o[2] = bits(__hmax(__hmin(h(2), one), -one));
    o[3] = bits(__high2float(__hmax2(__hmin2(__halves2half2(h(3), h(4)), __float2half2_rn(1)), __float2half2_rn(0))));
    o[4] = bits(sum(__hmax2(__hmin2(__halves2half2(h(5), h(6)), __float2half2_rn(1)), __float2half2_rn(0))));
    o[5] = bits(__hmax(zero, __hmin(one, h(7))));
}
