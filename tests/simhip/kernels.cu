extern "C" __global__ void add(int *values, int amount) { values[blockIdx.x * blockDim.x + threadIdx.x] += amount; }

extern "C" __global__ void multiply(int *values, int factor) { values[threadIdx.x] *= factor; }

extern "C" __global__ void await(volatile int *flag, int *result) {
    while (!*flag) {}
    *result = *flag;
}

extern "C" __global__ void signal(volatile int *flag, int value) { *flag = value; }

extern "C" __global__ void trap() { __trap(); }

extern "C" __global__ void meet(unsigned *arrivals) {
    if (threadIdx.x == 0) {
        atomicAdd(arrivals, 1);
        while (*(volatile unsigned *)arrivals < gridDim.x) {}
    }
}

extern "C" __global__ void __launch_bounds__(128) reverse(int *values) {
    __shared__ int tile[4096];
    tile[threadIdx.x * values[0]] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

__device__ int table[4] = {1, 2, 3, 4};
