// grid=1 block=32 shared=0 out=32
// A mark in the lowest bits of pointers to three spaces.
#include <stdint.h>
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned s[32]; __shared__ uintptr_t marked[32]; unsigned t = threadIdx.x, own = in[t + 5];
    s[t] = in[t];
    marked[t] = (t % 3 == 0 ? (uintptr_t)&s[t] : t % 3 == 1 ? (uintptr_t)&own : (uintptr_t)(in + t)) | (in[t] & 3);
    __syncthreads();
    out[t] = *(unsigned *)(marked[t] & ~(uintptr_t)3) + (marked[t] & 3);
}
