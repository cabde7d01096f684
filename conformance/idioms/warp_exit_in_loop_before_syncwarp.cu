// grid=1 block=32 shared=0 out=32
// Common practice. In a loop, lanes write shared memory and return; the rest of their half reads it after __syncwarp.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned s[32];
    unsigned t = threadIdx.x, a = in[t], b = in[t + 32], mask = __ballot_sync(~0u, a < b);
    s[t] = t; __syncwarp();
    if (a < b) b += __shfl_sync(mask, a, __ffs(mask) - 1);
    else {
        b += __shfl_sync(~mask, a, __ffs(~mask) - 1);
        for (unsigned i = 0; i < in[0] % 2 + 3; ++i) {
            a = a * 1664525 + 1013904223;
            if (a >> 30 == 0) { s[t] = b; out[t] = a + b; return; }
            s[t] = b; __syncwarp(~mask);
            if (~mask >> (a >> 8) % 32 & 1) b = s[(a >> 8) % 32] - b * 5;
            __syncwarp(~mask);
        }
    }
    out[t] = a ^ b;
}
