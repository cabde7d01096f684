// grid=1 block=32 shared=0 out=64
// A list is copied to shared memory, and each link is moved from the old base to the new one.
#include <stdint.h>
struct Node { Node *next; unsigned value; };
__device__ Node pool[32];
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ Node copy[32]; __shared__ uintptr_t bases[2]; unsigned t = threadIdx.x;
    pool[t] = {&pool[(5 * t + 1) % 32], in[t]};
    if (t == 0) bases[0] = (uintptr_t)pool, bases[1] = (uintptr_t)copy;
    __syncthreads();
    copy[t] = {(Node *)((uintptr_t)pool[t].next - bases[0] + bases[1]), pool[t].value + 1};
    __syncthreads();
    out[t] = copy[t].next->next->value;
    __syncthreads();
    copy[t].value = 3; ((Node *)((uintptr_t)&pool[t] + bases[1] - bases[0]))->value = in[t + 1]; out[32 + t] = copy[t].value;
}
