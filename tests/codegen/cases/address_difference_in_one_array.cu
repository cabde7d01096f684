// A distance within one array, and an index from memory, are plain offsets.
// check-not: ^flat_
// check: ds_(load|read)_?2(addr)?_b32
// expect: (lambda i: w[i] + w[i + 1])((x & 511) // 2)
__device__ inline const unsigned *middle(const unsigned *first, const unsigned *last) { return first + (last - first) / 2; }
extern "C" __global__ void k(unsigned *data) {
    __shared__ unsigned words[1024];
    unsigned x = words[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    const unsigned *p = middle(words, words + (x & 511));
    data[threadIdx.x] = p[0] + p[1];
}
