// grid=1 block=32 shared=0 out=192
#include <cuda_bf16.h>
__device__ unsigned odd[16] = {0, 0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc00000, 1, 0x80000001, 0x4f000000, 0xcf000001, 0x5f000000, 0xbf000000, 0x3f000000, 0xbfc00000, 0x40200000, 0x4f800000};
__device__ unsigned bits(float v) { return v != v ? 1234 : v == 0 ? 0 : __float_as_uint(v); }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 6;
    auto f = [&](int i) { return __uint_as_float(odd[(t + i) & 15]); };
    auto h = [&](int i) { return __float2bfloat16(f(i)); }; __nv_bfloat16 one = 1.f, zero = 0.f;
    o[0] = bits(__hmax(__hmin(h(0), one), zero));
    o[1] = bits(__hmin(__hmax(h(1), zero), one));
    o[2] = bits(fmaxf(fminf(h(4), 1), 0));
    o[3] = bits(__hadd_sat(h(7), h(2)));
    o[4] = bits(__hmul_sat(h(3), h(2)));
    o[5] = bits(__hfma_relu(h(8), h(3), one));
}
