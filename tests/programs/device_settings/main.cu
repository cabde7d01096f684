// A device's properties, flags and limits, and a recursion that needs the stack that a limit gives it.
#include <cstdio>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName((__VA_ARGS__))), cudaGetLastError()

__device__ __noinline__ int descend(int depth) {
    volatile int frame[64];
    for (int i = 0; i < 64; i += 21) frame[i] = depth + i;
    return depth ? descend(depth - 1) * 3 % 1009 + frame[depth % 4 * 21] : 1;
}

__global__ void recurse(int *out, int depth) { out[0] = descend(depth), out[1] = warpSize; }

static void run(int depth) {
    int *out, result[2];
    cudaMalloc(&out, sizeof result);
    recurse<<<1, 1>>>(out, depth);
    SHOW(cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost));
    printf("depth %d gives %d, in warps of %d\n", depth, result[0], result[1]);
}

static size_t limit(cudaLimit which) {
    size_t value = 0;
    cudaDeviceGetLimit(&value, which);
    return value;
}

static void describe() {
    cudaDeviceProp p;
    int value, count;
    cudaGetDeviceCount(&count);
    SHOW(cudaGetDeviceProperties(&p, count));
    SHOW(cudaGetDeviceProperties(&p, 0));
    printf("warps of %d, %d threads, grid %d %d %d, at least 8.0 %d, unified %d, managed %d\n", p.warpSize,
           p.maxThreadsPerBlock, p.maxGridSize[0], p.maxGridSize[1], p.maxGridSize[2], p.major >= 8, p.unifiedAddressing,
           p.managedMemory);
    cudaDeviceGetAttribute(&value, cudaDevAttrMaxSharedMemoryPerMultiprocessor, 0);
    printf("shared memory %d %d, blocks %d\n", value == (int)p.sharedMemPerMultiprocessor, value < 1 << 20,
           p.maxBlocksPerMultiProcessor >= 16);
    SHOW(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)0, 0));
    SHOW(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)5000, 0));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, -1));
    SHOW(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
    SHOW(cudaChooseDevice(&value, &p));
    SHOW(cudaSetValidDevices(&value, 1));
    SHOW(cudaSetValidDevices(&count, 1));
    SHOW(cudaInitDevice(count, 0, 0));
}

static void flags() {
    unsigned found;
    cudaFuncCache cache;
    cudaGetDeviceFlags(&found), printf("flags %u\n", found);
    SHOW(cudaSetDeviceFlags(3));
    SHOW(cudaSetDeviceFlags(1 << 12));
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    cudaGetDeviceFlags(&found), printf("flags %u\n", found);
    SHOW(cudaInitDevice(0, cudaDeviceScheduleYield, cudaInitDeviceFlagsAreValid));
    cudaGetDeviceFlags(&found), printf("flags %u\n", found);
    SHOW(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    cudaDeviceGetCacheConfig(&cache), printf("cache %d\n", (int)cache);
}

int main() {
    describe();
    flags();
    size_t value;
    SHOW(cudaDeviceGetLimit(&value, (cudaLimit)99));
    SHOW(cudaDeviceSetLimit((cudaLimit)99, 1));
    SHOW(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096));
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    SHOW(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 256));
    SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 20));
    printf("stack %zu, heap %zu\n", limit(cudaLimitStackSize), limit(cudaLimitMallocHeapSize));
    run(1);
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 20001));
    printf("stack %zu\n", limit(cudaLimitStackSize));
    run(60);
    SHOW(cudaDeviceReset());
    printf("stack %zu\n", limit(cudaLimitStackSize));
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 20000));
    run(60);
}
