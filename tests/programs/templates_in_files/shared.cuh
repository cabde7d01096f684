#pragma once
#include <cstdio>

// Without relocatable code, each file that includes this has its own variables.
__constant__ int factor;
template <class T> __device__ T total;
static __managed__ int calls;

template <class T> __global__ void scale(T x) {
    total<T> += x * factor;
    calls++;
}

static void use(int value) {
    int result;
    cudaMemcpyToSymbol(factor, &value, sizeof value);
    scale<<<1, 1>>>(10);
    cudaMemcpyFromSymbol(&result, total<int>, sizeof result);
    printf("%d: %d after %d\n", value, result, calls);
}
