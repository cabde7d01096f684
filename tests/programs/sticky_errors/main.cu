// Which calls fail once a kernel has, in this thread and in others.
#include <cassert>
#include <cstdio>
#include <thread>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName((__VA_ARGS__)))

__global__ void fail(int *pointer, bool by_assertion) {
    assert(!by_assertion);
    *pointer = 1;
}

int main(int, char **argv) {
    int number;
    void *pointer;
    size_t size;
    unsigned flags;
    cudaDeviceProp properties;
    cudaFuncAttributes attributes;
    fail<<<1, 1>>>(nullptr, argv[1][1] == 's');
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaPeekAtLastError());
    std::thread([] { SHOW(cudaGetLastError()), SHOW(cudaDeviceSynchronize()); }).join();
    SHOW(cudaGetDeviceCount(&number));
    SHOW(cudaGetDevice(&number));
    SHOW(cudaSetDevice(0));
    SHOW(cudaGetDeviceFlags(&flags));
    SHOW(cudaGetDeviceProperties(&properties, 0));
    SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
    SHOW(cudaDeviceGetLimit(&size, cudaLimitStackSize));
    SHOW(cudaFuncGetAttributes(&attributes, fail));
    SHOW(cudaMalloc(&pointer, 4));
    SHOW(cudaGetLastError());
    fail<<<1, 1>>>(nullptr, false);
    SHOW(cudaGetLastError());
    SHOW(cudaDeviceReset());
    SHOW(cudaGetLastError());
}
