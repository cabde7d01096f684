// Every thread folds its share straight into the results: a 64-bit sum, the extremes, the parity, and a float sum.
extern "C" __global__ void reduce_atomic(const int *x, int n, unsigned long long *sum, int *summary, float *squares)
{
    long long own = 0;
    int lowest = 2147483647, highest = -2147483647 - 1, parity = 0;
    float own_squares = 0.0f;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        int v = x[i];
        own += v;
        lowest = min(lowest, v);
        highest = max(highest, v);
        parity ^= v;
        own_squares += (float)(v % 32) * (v % 32);
    }
    atomicAdd(sum, (unsigned long long)own);
    atomicMin(&summary[0], lowest);
    atomicMax(&summary[1], highest);
    atomicXor(&summary[2], parity);
    atomicAdd(squares, own_squares);
}
