// grid=1 block=32 shared=0 out=96
// Tolerated. A search reads a table's element before it tests the index.
__device__ const unsigned edges[4] = {5, 20, 40, 60};
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 3;
    int n = 0; while (edges[n] < x % 90 && n < 4) n++; o[0] = n;
    int m = 0; for (; (m < 4) & (edges[m] < y % 90); m++) {} o[1] = m;
    const unsigned own[3] = {10, 30, 50}; int q = 0; while (own[q] < y % 90 && q < 3) q++; o[2] = q;
}
