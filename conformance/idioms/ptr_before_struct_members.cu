// grid=1 block=32 shared=0 out=32
// One-based arrays of structs, with the address of a member of the element before the first.
struct Node { unsigned key, left, right; };
__device__ __noinline__ unsigned column(const unsigned *p, int n) { unsigned h = 0; for (int i = 1; i <= n; i++) h = h * 3 + p[3 * i]; return h; }
__device__ __noinline__ unsigned second(const Node *heap) { return heap[1].key + heap[2].right + column(&heap->left, 2); }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ Node nodes[34]; unsigned t = threadIdx.x; Node own[2] = {{in[t], 1, 2}, {3, in[t + 1], in[t + 2]}};
    nodes[t] = {in[t], in[t + 40], in[t + 80]}; nodes[32] = {1, 2, 3};
    __syncthreads();
    out[t] = second(nodes + t - 1) + 3 * second(own - 1);
}
