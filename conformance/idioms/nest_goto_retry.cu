// grid=1 block=64 shared=0 out=256
// A search that starts over by goto.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    unsigned x = in[t], n = in[0] % 3 + 3;
    again: x = x * 69069 + 1; if (x >> 31) goto again; if (x & 64) { out[64 + t]++; goto again; }
    x += __shfl_sync(~0u, x, t + 5); if (--n) goto again;
    out[t] = x;
}
