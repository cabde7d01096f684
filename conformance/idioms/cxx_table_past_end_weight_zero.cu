// grid=1 block=32 shared=0 out=64
// Tolerated. Interpolation reads past a constant table, with a weight of zero.
__device__ const int curve[5] = {1, 4, 9, 16, 25};
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 2;
    const int tab[5] = {3, 9, 27, 50, 99}; unsigned p = min(x % 80, 64u), i = p / 16, f = p % 16; o[0] = tab[i] * (16 - f) + tab[i + 1] * f;
    unsigned a = 0;
    #pragma unroll
    for (int j = 0; j <= 8; j++) a += (curve[j / 2] * (2 - j % 2) + curve[j / 2 + 1] * (j % 2)) * (y + j);
    o[1] = a;
}
