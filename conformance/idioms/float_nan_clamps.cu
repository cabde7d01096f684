// grid=1 block=32 shared=0 out=256
#define U __float_as_uint
__device__ unsigned odd[16] = {0, 0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc00000, 1, 0x80000001, 0x4f000000, 0xcf000001, 0x5f000000, 0xbf000000, 0x3f000000, 0xbfc00000, 0x40200000, 0x4f800000};
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 32], *o = out + t * 8;
    float a = __uint_as_float(odd[t & 15]), b = __uint_as_float(odd[(t * 7 + t / 16) & 15]);
    float n = a / b; o[0] = U(fminf(fmaxf(n, 0), 1)); o[1] = U(fmaxf(fminf(n, 1), 0)); o[2] = U(fminf(fmaxf(a, -2), 3)); o[3] = U(fmaxf(fminf(a, 3), 2)); o[4] = (int)fmin(fmax((double)n, 1.0), 5.0); float s = __uint_as_float(0x7f800001 + (x & 255)); o[5] = U(fmaxf(s, 2.f)); o[6] = U(fminf(1.f, s)); o[7] = U(fminf(fmaxf(s, 1), 4));
}
