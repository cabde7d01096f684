// grid=1 block=32 shared=0 out=192
// Common practice. A divisor is tested after the division: in a helper, in a loop, and with 64 bits.
__device__ int ratio(int a, int b) { return a / b; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x; int n = in[t] & 3, a = in[t + 32];
    int r = ratio(a, n); out[t] = n > 0 ? r : 11;
    long long w = in[t + 64] & 1, q = ((long long)a << 9) / w; if (!w) q = 12; out[32 + t] = q;
    unsigned m = in[t + 96] & 3, slot = a % m, turns = 0; for (unsigned i = 0; i < m; i++) turns += slot + 1; out[64 + t] = turns;
    int z = in[t + 192] % 3, s = a / z; out[96 + t] = z ? s : 13;
    int d = in[t + 128] & 1 ? -1 : 3, least = in[t + 160] & 1 ? -2147483647 - 1 : 6, e = least / d; out[128 + t] = d == -1 && least < 0 ? 14 : e;
    unsigned short count = in[t + 224] & 1, each = (a & 255) / count; out[160 + t] = count ? each : 15;
}
