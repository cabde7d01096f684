// grid=1 block=1 shared=0 out=64
// Unspecified in C++, or undefined. A variable is read and changed within one expression.
__device__ unsigned next(unsigned &s) { return s = s * 3 + 1; }
__device__ unsigned digits(unsigned a, unsigned b, unsigned c) { return a * 1000000 + b * 1000 + c; }
struct Big { unsigned v[20]; };
__device__ unsigned spoil(Big &b) { return ++b.v[3]; }
__device__ unsigned both(Big b, unsigned n) { return b.v[3] * 100 + n; }
__device__ unsigned seen(const Big &b, unsigned n) { return b.v[3] * 100 + n; }
__device__ unsigned first(uint2 p, unsigned n) { return p.x * 100 + n; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned one = in[0] & 1, s;
    s = one; out[0] = s + next(s); s = one; out[1] = digits(s, next(s), s); s = one; s += next(s); out[2] = s;
    s = one; out[3] = s + s++; s = one; out[4] = digits(s++, s++, s); s = one; out[5] = digits(s, s++, ++s);
    s = one; out[6] = s ^ (s = 8); s = one; s = s++; out[7] = s; s = one; out[8] = ++s + ++s; s = one; out[9] = s << next(s);
    s = one; out[20 + s] = next(s); s = one; out[30 + s++] = s; s = one; out[40 + s] = s++; s = one; out[50 + s] = ++s;
    s = one; out[10] = (s = 5) + (s = 7); s = one; s += s++; out[11] = s;
    unsigned a = 3, b = 5; a ^= b ^= a ^= b; out[12] = a * 10 + b;
    Big big = {}; out[13] = both(big, spoil(big)); out[14] = seen(big, spoil(big));
    uint2 p = {one, 2}; out[15] = first(p, p.x++); out[16] = first(p, next(p.x));
}
