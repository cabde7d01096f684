// grid=1 block=32 shared=0 out=320
// Common practice (undefined in C++). Punned types, null tests after a use, references that lead nowhere.
struct Node { unsigned key, value; };
enum Colour { red, green, blue };
__device__ unsigned or_else(const unsigned &x) { return &x ? x : 21; }
__device__ unsigned if_wanted(const unsigned &x, bool wanted) { return wanted ? x : 22; }
__device__ __noinline__ unsigned low_bits(const float4 &v) { return (size_t)&v & 15; }
__device__ unsigned value_of(const Node *n) { const unsigned *p = &n->value; return n ? *p : 23; }
__device__ const unsigned &larger(const unsigned &a, const unsigned &b) { return a < b ? b : a; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], *o = out + 10 * t; const unsigned *maybe = x & 1 ? in + t : 0;
    float f = 1.0f; *(unsigned *)&f += x & 255; o[0] = *(unsigned *)&f; ((unsigned short *)o)[1] = 5; o[1] = o[0];
    o[2] = if_wanted(*maybe, maybe != 0); o[3] = if_wanted(in[x & 1 ? t : 1ull << 40], x & 1);
    o[4] = value_of(x & 2 ? (const Node *)in + t : 0);
    Colour c = (Colour)(x & 15); switch (c) { case red: o[5] = 1; break; case green: o[5] = 2; break; case blue: o[5] = 3; break; default: o[5] = c; }
    o[6] = ((const Colour *)in)[t] > 3; o[7] = ((size_t)(const float4 *)(in + t) & 15);
    const unsigned &most = larger(x + 1, in[t + 1] + 1); o[8] = most;
    if (x == 12345) for (;;) {}
    o[9] = 24;
}
