// grid=1 block=32 shared=0 out=128
// A variable declared in a loop and set only the first time round.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    unsigned sum = 0;
    for (int i = 0; i < 4; i++) { unsigned scale; if (i == 0) scale = in[t]; sum += scale * in[i]; }
    out[t] = sum;
}
