// grid=1 block=32 shared=0 out=32
// A stack whose head holds a pointer and a count, by way of a union.
#include <stdint.h>
struct Node { Node *next; unsigned value; };
union Head { Node *node; unsigned long long word; };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ Node nodes[32]; __shared__ Head head; unsigned t = threadIdx.x; const unsigned long long mask = (1ull << 48) - 1;
    if (t == 0) head.node = nullptr;
    nodes[t].value = in[t];
    __syncthreads();
    for (unsigned long long seen = 0, old;; seen = old) {
        Head mine, top; mine.node = &nodes[t]; top.word = seen & mask; nodes[t].next = top.node;
        if ((old = atomicCAS(&head.word, seen, mine.word + (seen & ~mask) + (1ull << 48))) == seen) break;
    }
    __syncthreads();
    unsigned sum = head.word >> 48;
    for (Node *n = (Node *)(head.word & mask); n; n = n->next) sum += n->value;
    out[t] = sum;
}
