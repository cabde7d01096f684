// grid=1 block=8 shared=0 out=104
// Open in PTX. The bits of a NaN that arithmetic makes or passes on.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, *o = out + 13 * t; unsigned kinds[4] = {0x7fc00000, 0xffc00001, 0x7f800123, 0xff800000};
    float x = __uint_as_float(kinds[t & 3] + (in[0] & 0)), y = t & 4 ? 2.0f : 0.0f;
    float r[11] = {x + y, x * y, x - x, y / y, x / y, fmaf(x, y, y), sqrtf(x), fminf(x, x + y), rintf(x), -(x * y), fabsf(x * y)};
    for (int i = 0; i < 11; i++) o[i] = __float_as_uint(r[i]) >> 20;
    o[11] = __float_as_uint(logf(x)) >> 20; o[12] = __float_as_uint(x) >> 20;
}
