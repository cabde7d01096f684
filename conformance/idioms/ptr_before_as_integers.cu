// grid=1 block=32 shared=0 out=128
// Addresses before an array, compared and subtracted as integers.
#include <stdint.h>
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned s[32]; unsigned t = threadIdx.x, own[50]; int back = 1 + (in[0] & 7);
    s[t] = in[t]; for (int i = 0; i < 50; i++) own[i] = in[t + i];
    __syncthreads();
    uintptr_t p = (uintptr_t)(s + t - back), q = (uintptr_t)(own + t - back);
    out[t] = *(unsigned *)max((unsigned long long)p, (unsigned long long)s);
    out[32 + t] = q < (uintptr_t)own ? (unsigned)((intptr_t)(q - (uintptr_t)own) >> 32) : *(unsigned *)q;
    unsigned first = __cvta_generic_to_shared(s), mine = __cvta_generic_to_shared(s + t - back);
    out[64 + t] = mine >= first ? *(unsigned *)__cvta_shared_to_generic(mine) : 7;
    out[96 + t] = *(unsigned *)__cvta_shared_to_generic(max(mine, first));
}
