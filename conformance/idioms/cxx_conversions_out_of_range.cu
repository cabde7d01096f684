// grid=1 block=8 shared=0 out=256
// Common practice (undefined in C++). Floats that do not fit their integer, constant or not.
#include <math.h>
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, *o = out + 32 * t; const int huge = 1e10; const unsigned none = -1.0f;
    o[0] = (int)-INFINITY; o[1] = (int)NAN; o[2] = (unsigned)1e20; o[3] = (unsigned char)300.f; o[4] = (signed char)200.f; o[5] = (short)1e9;
    o[6] = (long long)1e30 >> 32; o[7] = (unsigned long long)-5.0 >> 32; o[8] = (int)(double)NAN; o[9] = (long long)NAN >> 32; o[10] = huge; o[11] = none;
    float values[8] = {INFINITY, -INFINITY, NAN, -1.5f, 300.f, 3e9f, -3e9f, 1e19f}, f = values[t]; double d = f;
    o[12] = (int)f; o[13] = (unsigned)f; o[14] = (unsigned char)f; o[15] = (short)f; o[16] = (int)d; o[17] = (unsigned)d; o[18] = (unsigned short)d;
    o[19] = (long long)f >> 32; o[20] = (unsigned long long)d >> 32; o[21] = (int)(t & 1 ? INFINITY : 2.5f); o[22] = (int)fmaxf(f, 1e12f);
    unsigned char pixel = f * 2; o[23] = pixel + 1; int whole = f; o[24] = whole == 2147483647; o[25] = isinf(f) ? 9 : whole;
}
