// grid=1 block=32 shared=0 out=64
// A pointer in 48 bits of a word, beside a count: as a bit-field, and shifted up.
#include <stdint.h>
struct Tagged { int64_t address : 48; uint64_t count : 16; };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned s[32]; __shared__ Tagged tagged[32]; __shared__ uint64_t packed[32]; unsigned t = threadIdx.x, own[2] = {in[t], in[t + 1]};
    s[t] = in[t + 3];
    const unsigned *p = t % 3 == 0 ? &s[31 - t] : t % 3 == 1 ? own + (in[t] & 1) : in + t;
    tagged[t].address = (intptr_t)p; tagged[t].count = t; packed[t] = (uint64_t)p << 16 | t;
    __syncthreads();
    const unsigned *q = (const unsigned *)(intptr_t)tagged[t].address;
    out[t] = *q + tagged[t].count + (q == p);
    out[32 + t] = *(const unsigned *)(packed[t] >> 16) + (packed[t] & 0xffff) + __isShared((void *)(packed[t] >> 16));
}
