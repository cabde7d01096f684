// grid=1 block=32 shared=1024 out=32
// Carves aligned pieces out of dynamic shared memory and of a local buffer.
#include <stdint.h>
extern __shared__ char arena[];
__device__ inline char *aligned(char *p, uintptr_t to) { return p + (to - (uintptr_t)p % to) % to; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x; char buffer[64];
    unsigned *a = (unsigned *)aligned(arena + 3, 128), *b = (unsigned *)(((uintptr_t)(a + 33) + 63) & -64), *c = (unsigned *)aligned(buffer + (t & 3), 16);
    a[t] = in[t]; b[t] = in[t + 32]; c[0] = t; c[1] = 2;
    __syncthreads();
    out[t] = a[31 - t] + b[t ^ 1] + c[in[t] & 1] + ((char *)b - (char *)a);
}
