// grid=1 block=32 shared=0 out=96
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 3;
    unsigned best[3] = {0, 0, 0};
    for (int i = 0; i < 8; i++) { unsigned v = in[t + i]; int j = 2; for (; j >= 0 && best[j] < v; j--) best[j + 1] = best[j]; best[j + 1] = v; }
    o[0] = best[0]; o[1] = best[1]; o[2] = best[2];
}
