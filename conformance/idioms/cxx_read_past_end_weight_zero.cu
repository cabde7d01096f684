// grid=1 block=32 shared=0 out=128
// Tolerated. An unrolled loop reads past a local array, and gives the value no weight.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 4;
    unsigned l[4]; for (int i = 0; i < 4; i++) l[i] = in[t + i];
    unsigned a = 0, b = 0, c = 0;
    #pragma unroll
    for (int i = 0; i < 4; i++) { a += l[i + 1] * (i < 3); b |= l[i + 1] & -(i < 3); c += (i < 3) & (l[i + 1] > l[i]); }
    o[0] = a; o[1] = b; o[2] = c; o[3] = 1;
}
