// grid=1 block=64 shared=0 out=64
// Valid. Lanes come back to a ballot with the full mask while others are still at it with a smaller one.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned s[64];
    unsigned t = threadIdx.x, a = in[t], b = 0;
    for (unsigned round = 0; round < in[0] % 2 + 2; ++round, a = a * 33 + (b >> 3) + 1)
        for (unsigned i = a % 4, mask = ~0u; mask = __ballot_sync(mask, i), i; --i) {
            s[t] = a + i; __syncwarp(mask);
            if (mask >> (t % 32 ^ 1) & 1) b += s[t ^ 1];
            __syncwarp(mask);
            b = b * 5 + mask;
        }
    out[t] = a ^ b;
}
