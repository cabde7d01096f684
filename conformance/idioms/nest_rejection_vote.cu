// grid=1 block=64 shared=0 out=256
// Each lane searches, and the warp votes on going on.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    unsigned x = in[t];
    do { do x = x * 1664525 + 1013904223; while (x >> 30); } while (__popc(__ballot_sync(~0u, x & 256)) < 18);
    out[t] = x;
}
