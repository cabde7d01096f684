#include <cstdio>

#include "fill.h"

__device__ int calls;

static __global__ void count(int *out) { printf("plugin with step %d: %d, %d\n", STEP, calls += STEP, *out); }

extern "C" int run(int *out) {
    fill<<<1, 1>>>(out, STEP);
    count<<<1, 1>>>(out);
    return cudaDeviceSynchronize();
}
