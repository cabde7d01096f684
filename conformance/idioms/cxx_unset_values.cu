// grid=1 block=32 shared=0 out=256
// Common practice (undefined in C++). Values that were never set, in ways that change no result.
__device__ int note(unsigned *o, unsigned x) { if (x & 1) *o = 7; }
__device__ int find(unsigned x) { for (int i = 0; i < 4; i++) if (x >> i & 1) return i; }
struct Pair { unsigned a, b; };
__device__ Pair fill(unsigned *o) { *o += 2; }
__device__ __noinline__ float apart(unsigned *o) { *o += 3; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], *o = out + 8 * t;
    note(o, x); o[1] = find(x | 8); fill(o + 2); apart(o + 2);
    bool never; if (never) o[3] = in[t + 32]; o[3] = 4;
    int later; if (t == 0) later = x; later = __shfl_sync(~0u, later, 0); o[4] = later;
    unsigned big[40]; big[0] = x; if (big[7] > 5) o[5] = in[t + 64]; o[5] = big[0];
    unsigned half; half = half & 0xffff0000 | x & 0xffff; o[6] = half & 0xffff;
    unsigned table[24]; if (table[x % 24] & 1) o[7] = in[t + 96]; o[7] = 9;
}
