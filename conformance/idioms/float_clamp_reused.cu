// grid=1 block=32 shared=0 out=352
__device__ unsigned odd[16] = {0, 0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc00000, 1, 0x80000001, 0x4f000000, 0xcf000001, 0x5f000000, 0xbf000000, 0x3f000000, 0xbfc00000, 0x40200000, 0x4f800000};
__device__ unsigned bits(float v) { return v != v ? 1234 : v == 0 ? 0 : __float_as_uint(v); }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 11;
    auto f = [&](int i) { return __uint_as_float(odd[(t + i) & 15]); };
    float a = fminf(f(0), 1); o[0] = bits(a); o[1] = bits(fmaxf(a, 0));
    float b = fminf(f(1), 1); o[2] = bits(fmaxf(b, 0) + b);
    float c = fminf(f(2), 1); o[3] = bits(fmaxf(c, 0)); o[4] = bits(fmaxf(c, -1));
    float d = fminf(f(3), 1); if (x & 1) o[5] = bits(fmaxf(d, 0));
    float e = fminf(f(4), 1); o[6] = bits(x & 2 ? fmaxf(e, 0) : e);
    float g = f(5); o[7] = bits(fmaxf(fminf(g, 1), 0)); o[8] = bits(g);
    float h = fmaxf(f(6), 0); o[9] = bits(h); o[10] = bits(fminf(h, 1));
}
