// grid=1 block=32 shared=0 out=96
// Distances from one space to another, by way of memory.
#include <stdint.h>
__constant__ unsigned table[4] = {11, 22, 33, 44};
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned s[32]; __shared__ intptr_t steps[32][3]; unsigned t = threadIdx.x, own[2] = {in[t], in[t + 1]};
    steps[t][0] = ((intptr_t)s - (intptr_t)out) / 4; steps[t][1] = (intptr_t)out - (intptr_t)own; steps[t][2] = (intptr_t)s - (intptr_t)table;
    s[t] = 5;
    __syncthreads();
    *(unsigned *)((intptr_t)(out + t) + 4 * steps[31 - t][0]) = in[t];
    out[t] = s[t];
    out[32 + t] = 1; *(unsigned *)((intptr_t)own + steps[t][1] + 4 * (32 + t)) += own[in[t] & 1];
    s[t] = in[t + 9]; out[64 + t] = *(unsigned *)((intptr_t)table + steps[31 - t][2] + 4 * t);
}
