// grid=1 block=32 shared=0 out=96
// A choice of two addresses without a branch: by a product, by a mask and by a complement.
#include <stdint.h>
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned s[32], r[32]; unsigned t = threadIdx.x, own = 4; uintptr_t c = in[t] & 1;
    uintptr_t a = (uintptr_t)&s[t], b = (uintptr_t)&out[t], l = (uintptr_t)&own;
    s[t] = 1; r[t] = 2; out[t] = 3;
    *(unsigned *)(a + c * (b - a)) += 10;
    *(unsigned *)(b + (-c & (l - b))) += 100;
    *(unsigned *)(a + c * ((uintptr_t)&r[t] + ~a + 1)) += 1000;
    *(unsigned *)(a * (1 - c) + l * c) += 10000;
    out[32 + t] = s[t] + 7 * r[t]; out[64 + t] = own;
}
