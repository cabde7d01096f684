// grid=1 block=64 shared=0 out=64
// Common practice (undefined). Lanes store and exit at different turns of a loop that shuffles.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, v = in[t];
    for (unsigned i = 0; i < in[0] % 2 + 6; ++i) {
        if (v % 5 == 0) { out[t] = v + i; return; }
        v = v * 3 + __shfl_xor_sync(~0u, v, 1 + i) + __shfl_sync(~0u, v, 2);
    }
    out[t] = v;
}
