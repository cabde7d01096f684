// grid=1 block=32 shared=0 out=160
// Common practice (undefined in C++). An index runs on into the next member or row, or is read and discarded.
struct Two { unsigned a[4], b[4]; };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], *o = out + 5 * t;
    Two two; for (int i = 0; i < 8; i++) two.a[i] = in[t + i]; o[0] = two.b[x & 3] + two.a[x >> 2 & 7];
    unsigned rows[3][4]; for (int i = 0; i < 12; i++) rows[0][i] = in[t + i]; o[1] = rows[x % 3][1];
    uint4 v = ((const uint4 *)in)[t]; o[2] = (&v.x)[x & 3];
    unsigned four[4] = {x, x + 1, x * 3, x ^ 9}, i = x % 5, read = four[i]; o[3] = i < 4 ? read : 31;
    unsigned sum = 0; for (int j = 0; j < 5; j++) { unsigned e = four[j]; if (j < 4) sum += e; } o[4] = sum;
}
