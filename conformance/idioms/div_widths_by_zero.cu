// grid=1 block=32 shared=0 out=448
// Undefined in C++. What a zero divisor gives depends on the instruction that nvcc picks.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x; const unsigned *p = in + 32 * t; unsigned *o = out + 14 * t;
    unsigned zero = t & 1 ? p[31] : 0; int minus = t & 2 ? -1 : t & 1 ? p[30] : 0, least = t & 4 ? p[29] : 0x80000000;
    o[0] = p[0] / zero; o[1] = p[1] % zero; o[2] = least / minus; o[3] = (int)(least ^ t & 8) % minus;
    o[4] = (p[2] & 255) / (p[3] & 1); o[5] = (p[4] >> 16) % (p[5] & 3); o[6] = 1000 / (p[6] & 3);
    const unsigned char *bytes = (const unsigned char *)(p + 7); o[7] = bytes[0] / (bytes[1] & 1);
    long long wide = (long long)p[8] << (t & 8), other = (long long)p[9] << (t & 8), by = minus;
    long long quotient = wide / by, rest = other % by;
    o[8] = quotient; o[9] = quotient >> 32; o[10] = rest; o[11] = rest >> 32;
    int sum = p[10], mean = sum / minus, left = sum % minus; o[12] = mean; o[13] = left;
}
