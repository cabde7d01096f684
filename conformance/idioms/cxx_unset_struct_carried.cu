// grid=1 block=32 shared=0 out=128
// A struct declared in a loop and set only the first time round.
struct P { unsigned a, b; };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    unsigned sum = 0;
    for (int i = 0; i < 4; i++) { P p; if (i == 0) p = {in[t], 2}; sum += p.a * in[i] + p.b; }
    out[t] = sum;
}
