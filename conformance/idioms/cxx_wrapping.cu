// grid=1 block=32 shared=0 out=384
// Common practice (undefined in C++). Signed sums, products and negations that overflow, and tests for that.
__device__ bool overflows(int a) { return a + 100 < a; }
__device__ long long mixed(long long x) { return x * 6364136223846793005LL + 1442695040888963407LL; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x; int small = in[t] & 0xffff, top = 0x7fffffc0 | in[t] & 63, least = 0x80000000 | in[t] & 1;
    int h = small * 1000003; h = h * 1000003 + 7;
    out[t] = h % 97; out[32 + t] = h >> 28; out[64 + t] = (long long)h >> 40; out[96 + t] = h / 8;
    out[128 + t] = abs(least); out[160 + t] = -least; out[192 + t] = mixed(mixed(t)) % 1000;
    out[224 + t] = (float)h < 0; out[256 + t] = min(h, 5); out[288 + t] = (small << 20) / 3;
    unsigned short u = in[t] | 0xf000; out[320 + t] = (unsigned long long)(unsigned)(u * u) >> 16;
    out[352 + t] = top + 100;
}
