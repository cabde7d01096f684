// Every way to launch, the mistakes that a launch can make, and a kernel's attributes and occupancy.
#include <cstdio>
#include <cstring>
#include <thread>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName((__VA_ARGS__))), cudaGetLastError()
// CUDA's manual and its releases disagree on which of these two a bad shape gives.
#define SHAPE(...) __VA_ARGS__, shape(#__VA_ARGS__, cudaGetLastError())

static void shape(const char *what, cudaError_t e) {
    bool is_bad = e == cudaErrorInvalidConfiguration || e == cudaErrorInvalidValue;
    printf("%s: %s\n", what, is_bad ? "bad shape" : cudaGetErrorName(e));
}

struct alignas(16) Wide { char tag; double value; };
__device__ int total;
__constant__ int weights[10];

__global__ void add(int amount) { atomicAdd(&total, amount); }
__global__ void nothing() {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void mixed(char a, Wide b, short c, int *d) { total = a + b.tag + (int)b.value + c + (d == nullptr) + weights[a]; }
__global__ void dynamic(int last) {
    extern __shared__ int words[];
    __shared__ int fixed[256];
    words[last] = 5, fixed[threadIdx.x] = 2;
    __syncthreads();
    total = words[last] * fixed[0];
}

static int take() {
    int value, zero = 0;
    cudaMemcpyFromSymbol(&value, total, sizeof value);
    cudaMemcpyToSymbol(total, &zero, sizeof zero);
    return value;
}

static int nested(int depth) {
    if (depth) add<<<depth, 2>>>(nested(depth - 1));
    return depth + 1;
}

static void ways() {
    int amount = 3;
    void *arguments[] = {&amount};
    SHOW(cudaLaunchKernel(add, dim3(2), dim3(3, 2), arguments));
    SHOW(cudaLaunchCooperativeKernel(add, dim3(2), dim3(5), arguments));
    printf("total %d\n", take());
    void (*pointer)(int) = add;
    pointer<<<1, 7, 0, cudaStreamLegacy>>>(1);
    pointer<<<1, 7, 0, cudaStreamPerThread>>>(10);
    printf("total %d\n", take());
    nested(5);
    printf("launches in arguments %d\n", take());
    mixed<<<1, 1>>>(1, {20, 300}, 4000, nullptr);
    printf("mixed %d\n", take());

    cudaLaunchAttribute attributes[2] = {};
    attributes[0].id = cudaLaunchAttributeCooperative, attributes[0].val.cooperative = 1;
    attributes[1].id = cudaLaunchAttributePriority;
    cudaLaunchConfig_t config = {dim3(2), dim3(4), 0, 0, attributes, 2};
    SHOW(cudaLaunchKernelEx(&config, add, 5));
    printf("total %d\n", take());

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    SHOW(cudaLaunchCooperativeKernel(add, dim3(2), dim3(5), arguments, 0, stream));
    SHOW(cudaStreamEndCapture(stream, &graph));
    printf("captured %d\n", take());
    cudaGraphInstantiate(&ready, graph, 0);
    cudaGraphLaunch(ready, stream), cudaGraphLaunch(ready, stream);
    printf("replayed %d\n", take());
}

static void mistakes() {
    SHAPE(nothing<<<1, dim3(1, 1, 0)>>>());
    SHAPE(nothing<<<dim3(1, 0), 1>>>());
    SHAPE(nothing<<<dim3(1, 65536), 1>>>());
    SHAPE(nothing<<<dim3(1, 1, 65536), 1>>>());
    SHAPE(nothing<<<0x80000000u, 1>>>());
    SHAPE(nothing<<<1, dim3(33, 32)>>>());
    SHAPE(nothing<<<1, dim3(65536, 65536)>>>());
    SHAPE(nothing<<<1, 1, ~(size_t)0>>>());
    SHAPE(bounded<<<1, 129>>>());
    SHAPE(bounded<<<1, dim3(8, 16)>>>());
    SHOW(cudaLaunchKernel((void *)nullptr, dim3(1), dim3(1), nullptr));
    SHOW(cudaLaunchKernel((void *)take, dim3(1), dim3(1), nullptr));
    SHOW(cudaLaunchKernel(nothing, dim3(1), dim3(1), nullptr));
    SHOW(cudaLaunchKernel(add, dim3(1), dim3(1), nullptr));
    SHOW(cudaLaunchCooperativeKernel(nothing, dim3(1000000), dim3(1024), nullptr));

    std::thread([] { nothing<<<0, 1>>>(); }).join();
    printf("another thread's mistake: %s\n", cudaGetErrorName(cudaGetLastError()));
}

static void attributes() {
    cudaFuncAttributes found;
    SHOW(cudaFuncGetAttributes(&found, (void *)take));
    SHOW(cudaFuncGetAttributes(nullptr, bounded));
    SHOW(cudaFuncGetAttributes(&found, bounded));
    printf("threads %d, PTX %d, carveout %d, constant %zu\n", found.maxThreadsPerBlock, found.ptxVersion,
           found.preferredShmemCarveout, found.constSizeBytes);
    SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, -2));
    SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
    SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributePreferredSharedMemoryCarveout, 50));
    SHOW(cudaFuncSetCacheConfig(dynamic, cudaFuncCachePreferShared));
    SHOW(cudaFuncSetCacheConfig(dynamic, (cudaFuncCache)9));
    cudaFuncGetAttributes(&found, dynamic);
    printf("static %zu, dynamic %d\n", found.sharedSizeBytes, found.maxDynamicSharedSizeBytes);
    SHAPE(dynamic<<<1, 1, 60000>>>(14999));
    printf("total %d\n", take());
    SHAPE(dynamic<<<1, 1, 60004>>>(0));
    SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, 100));
    SHAPE(dynamic<<<1, 1, 200>>>(0));

    const char *name;
    SHOW(cudaFuncGetName(&name, mixed));
    printf("%s:", name);
    size_t offset, size;
    for (int i = 0; cudaFuncGetParamInfo((void *)mixed, i, &offset, &size) == cudaSuccess; i++) printf(" %zu+%zu", offset, size);
    printf(", then %s\n", cudaGetErrorName(cudaGetLastError()));
}

static void occupancy() {
    int blocks = -1, threads, grid;
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 0, 0));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 2048, 0));
    printf("too many threads %d\n", blocks);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 256, 0));
    printf("beyond the bounds %d\n", blocks > 0);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 64, 1 << 20));
    printf("too much shared memory %d\n", blocks);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, dynamic, 64, 200));
    printf("beyond the attribute %d\n", blocks > 0);
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &threads, bounded));
    printf("best %d, some blocks %d\n", threads, grid > 0);
    size_t shared;
    SHOW(cudaOccupancyAvailableDynamicSMemPerBlock(&shared, nothing, 1, 64));
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 64, shared);
    printf("room %d, fits %d\n", shared >= 48 * 1024, blocks >= 1);
    SHOW(cudaOccupancyAvailableDynamicSMemPerBlock(&shared, nothing, 1000, 64));
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    ways();
    attributes();
    occupancy();
    mistakes();
}
