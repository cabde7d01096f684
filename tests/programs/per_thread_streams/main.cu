// Threads start the runtime, load the module and launch all at once, each on its own default stream.
#include <cassert>
#include <cstdio>
#include <thread>
#include <vector>

__managed__ int launches;
__device__ int inputs[6];

__global__ void step(int *value, int thread) {
    assert(inputs[thread] == thread + 1);
    *value = *value * 3 + inputs[thread];
    atomicAdd(&launches, 1);
}

static void work(int thread, int *result, size_t *captured) {
    int *value, input = thread + 1;
    cudaMalloc(&value, 4);
    cudaMemset(value, 0, 4);
    cudaMemcpyToSymbol(inputs, &input, 4, 4 * thread);
    for (int i = 0; i < 5; i++) step<<<1, 1>>>(value, thread);
    cudaGraph_t graph;
    cudaStreamBeginCapture(0, cudaStreamCaptureModeThreadLocal);
    step<<<1, 1>>>(value, thread);
    if (cudaStreamEndCapture(0, &graph) == cudaSuccess) cudaGraphGetNodes(graph, nullptr, captured);
    cudaMemcpyAsync(result, value, 4, cudaMemcpyDeviceToHost);
    cudaStreamSynchronize(0);
    if (cudaError_t status = cudaGetLastError()) *result = -status;
}

int main() {
    int results[6] = {};
    size_t captured[6] = {};
    std::vector<std::thread> threads;
    for (int i = 0; i < 6; i++) threads.emplace_back(work, i, &results[i], &captured[i]);
    for (auto &thread : threads) thread.join();
    for (int i = 0; i < 6; i++) printf("thread %d: %d, %zu captured\n", i, results[i], captured[i]);
    printf("%d launches\n", launches);
}
