// grid=1 block=32 shared=0 out=64
// An xor-linked list over three spaces, and two buffers that swap by xor.
#include <stdint.h>
struct Node { uintptr_t link; unsigned value; };
__device__ Node far[32];
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ Node near[32]; __shared__ unsigned a[32], b[32]; unsigned t = threadIdx.x, h = 0; Node own;
    own = {(uintptr_t)&near[t], in[t]}; near[t] = {(uintptr_t)&own ^ (uintptr_t)&far[t], in[t + 1]}; far[t] = {(uintptr_t)&near[t], in[t + 2]};
    for (uintptr_t before = 0, at = (uintptr_t)&own; at;) { Node *n = (Node *)at; h = h * 3 + n->value++; at = n->link ^ before; before = (uintptr_t)n; }
    out[t] = h + own.value + near[t].value + far[t].value;
    uintptr_t flip = (uintptr_t)&a[t] ^ (uintptr_t)&b[t], p = (uintptr_t)&a[t];
    a[t] = in[t]; b[t] = 1;
    for (int i = 0; i < 3; i++) { *(unsigned *)(p ^ flip) += *(unsigned *)p * 3; p ^= flip; }
    out[32 + t] = a[t] ^ b[t];
}
