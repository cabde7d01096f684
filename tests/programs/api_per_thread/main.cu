// With a default stream for each thread, the null stream can be captured, and blocking calls use it.
#include <stdio.h>
#include <stdlib.h>

#define OK(call) if (cudaError_t e = (call)) printf("line %d: %s\n", __LINE__, cudaGetErrorName(e)), exit(1)

#include <thread>

__device__ int offset;
__global__ void scale(int *values, int factor) { values[threadIdx.x] = values[threadIdx.x] * factor + offset; }

static void work(int factor, int *result, unsigned long long *identifier) {
    int values[4] = {1, 2, 3, 4}, *device;
    OK(cudaStreamGetId(NULL, identifier));
    OK(cudaMallocAsync(&device, sizeof values, NULL));
    OK(cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice));
    OK(cudaMemset(device + 1, 0, 4));
    scale<<<1, 4>>>(device, factor);
    OK(cudaMemcpy2D(values, 4, device, 8, 4, 2, cudaMemcpyDeviceToHost));
    OK(cudaFreeAsync(device, NULL));
    OK(cudaStreamSynchronize(NULL));
    *result = values[0] * 1000 + values[1];
}

int main() {
    int results[3], *values, five = 5;
    unsigned long long ids[3], own, legacy;
    OK(cudaMemcpyToSymbol(offset, &five, sizeof five));
    OK(cudaDeviceSynchronize());
    work(2, results, ids);
    std::thread one(work, 3, results + 1, ids + 1), two(work, 4, results + 2, ids + 2);
    one.join(), two.join();
    OK(cudaStreamGetId(cudaStreamPerThread, &own));
    OK(cudaStreamGetId(cudaStreamLegacy, &legacy));
    printf("%d %d %d, same streams %d %d %d %d\n", results[0], results[1], results[2], ids[0] == own, ids[0] == legacy, ids[0] == ids[1],
           ids[1] == ids[2]);

    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaLaunchConfig_t config = {1, 4};
    size_t nodes;
    OK(cudaMallocHost(&values, 16));
    OK(cudaStreamBeginCapture(NULL, cudaStreamCaptureModeGlobal));
    OK(cudaMemsetAsync(values, 0, 16));
    scale<<<1, 4>>>(values, 2);
    OK(cudaLaunchKernelEx(&config, scale, values, 3.5));
    OK(cudaStreamEndCapture(NULL, &graph));
    OK(cudaGraphGetNodes(graph, NULL, &nodes));
    OK(cudaGraphInstantiate(&executable, graph));
    OK(cudaGraphLaunch(executable, NULL));
    OK(cudaStreamSynchronize(NULL));
    printf("%zu nodes give %d\n", nodes, values[3]);
}
