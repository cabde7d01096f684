// A pointer moves from a parameter's buffer to shared memory in two steps, in either order, and back by a shuffled distance.
// expect: (w[t ^ 1] + 1) + 3 * (w[t ^ 2] + 1) + 5 * x
extern "C" __global__ void k(unsigned *data) {
    __shared__ unsigned copy[1024];
    unsigned t = threadIdx.x;
    copy[t] = data[t] + 1;
    __syncthreads();
    char *one = (char *)&data[t ^ 1], *other = (char *)&data[t ^ 2];
    long back = __shfl_xor_sync(~0u, (long)&data[t ^ 4] - (long)&copy[t ^ 4], 4);
    data[t] = *(unsigned *)(one - (size_t)data + (size_t)copy) + 3 * *(unsigned *)(other + (size_t)copy - (size_t)data) +
              5 * *(unsigned *)((long)&copy[t] + back);
}
