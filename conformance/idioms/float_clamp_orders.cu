// grid=1 block=32 shared=0 out=384
__device__ unsigned odd[16] = {0, 0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc00000, 1, 0x80000001, 0x4f000000, 0xcf000001, 0x5f000000, 0xbf000000, 0x3f000000, 0xbfc00000, 0x40200000, 0x4f800000};
__device__ unsigned bits(float v) { return v != v ? 1234 : v == 0 ? 0 : __float_as_uint(v); }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 12;
    auto f = [&](int i) { return __uint_as_float(odd[(t + i) & 15]); };
    o[0] = bits(fminf(fmaxf(f(0), 0), 1));
    o[1] = bits(fmaxf(0, fminf(1, f(1))));
    o[2] = bits(fminf(1, fmaxf(0, f(2))));
    o[3] = bits(max(min(f(3), 1.f), 0.f));
    o[4] = bits(fmaxf(fminf(-f(4), 1), 0));
    o[5] = bits(fmaxf(fminf(fabsf(f(5)), 1), 0));
    o[6] = bits(fmaxf(fminf(f(6) * f(1), 1), 0));
    o[7] = bits(fmaxf(fminf(f(7), 1), -0.f));
    o[8] = bits(fmaxf(fminf(f(8), 255), 0));
    o[9] = bits(fmaxf(fminf(f(9), 1), -1));
    o[10] = bits(fmaxf(fminf(f(10), .5f), 0));
    o[11] = bits(fmaxf(fminf(f(11) + f(2), 1), 0) * 255);
}
