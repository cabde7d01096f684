// grid=1 block=32 shared=0 out=128
// A long double that only aligns a buffer.
union Slot { long double align; unsigned w[8]; };
union Small { long double align; unsigned w[2]; };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    const Slot *s = (const Slot *)in; const Small *m = (const Small *)in;
    out[t] = s[t].w[7]; out[32 + t] = m[t].w[1];
    Slot a; for (int i = 0; i < 8; i++) a.w[i] = in[t + i];
    out[64 + t] = a.w[in[t] & 7]; out[96 + t] = sizeof(Slot);
}
