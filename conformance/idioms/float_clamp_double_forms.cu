// grid=1 block=32 shared=0 out=352
__device__ unsigned odd[16] = {0, 0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc00000, 1, 0x80000001, 0x4f000000, 0xcf000001, 0x5f000000, 0xbf000000, 0x3f000000, 0xbfc00000, 0x40200000, 0x4f800000};
__device__ unsigned bits(float v) { return v != v ? 1234 : v == 0 ? 0 : __float_as_uint(v); }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 11;
    auto f = [&](int i) { return __uint_as_float(odd[(t + i) & 15]); };
    auto d = [&](int i) { return f(i) * 1.1; }; auto reused = [](double v) { v = fmin(v, 1.0); return fmax(v, 0.0) + 2 * v; };
    o[0] = bits(fmax(fmin(d(0), 1.0), 0.0));
    o[1] = bits(fmin(fmax(d(1), 0.0), 1.0));
    o[2] = bits(fmax(fmin(d(2), 255.0), 0.0));
    o[3] = bits(fmax(fmin(d(3), 1.0), -1.0));
    o[4] = bits(fmin(fmax(d(4), -1.0), 1.0));
    o[5] = bits(fmax(fmin(d(5), 1.0), -0.0));
    o[6] = bits(fmax(fmin(d(6), 1.0), in[0] ? 0.0 : 2.0));
    o[7] = bits(fmin(d(7), 1.0));
    o[8] = bits(reused(d(8)));
    o[9] = bits(fmax(fmin(fmin(d(9), 2.0), 1.0), 0.0));
    o[10] = bits(fmax(0.0, fmin(1.0, d(10))));
}
