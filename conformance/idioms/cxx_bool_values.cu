// grid=1 block=32 shared=0 out=416
// Undefined in C++. Under nvcc a bool is its byte: as a condition, as a number, and when it is copied.
struct Flags { bool on, off; short id; };
__device__ unsigned pick(bool which) { return which ? 3 : 4; }
__device__ bool first(const bool *p) { return *p; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x; const bool *b = (const bool *)in + 16 * t; unsigned *o = out + 13 * t;
    o[0] = b[0]; o[1] = b[1] == b[2]; ((bool *)o)[8] = b[3]; o[3] = b[4] + b[5]; o[4] = b[6] & b[7]; o[5] = (float)b[8] * 2 + 300;
    o[6] = pick(b[9]); o[7] = first(b + 10) ? 5 : 6; o[8] = b[11] || b[12]; o[9] = !!b[13];
    Flags f = ((const Flags *)in)[t]; o[10] = (f.on ? 1 : 0) + (f.off ? 2 : 0);
    bool copy = b[14]; o[11] = copy ? 7 : 8; o[12] = copy;
}
