// grid=1 block=32 shared=0 out=32
// Two local arrays that swap roles by their distance.
#include <stdint.h>
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, a[4], b[4];
    for (int i = 0; i < 4; i++) a[i] = in[t + i], b[i] = i;
    uintptr_t distance = (uintptr_t)b - (uintptr_t)a, at = in[t] & 1 ? distance : 0;
    b[1] = 9;
    *(unsigned *)((uintptr_t)&a[1] + at) += 100;
    out[t] = a[1] * 3 + b[1];
}
