#include <cassert>
#include <cstdio>

__device__ int state = STEP;
template <class T> __global__ void step(T x) { printf("step %d: %d\n", STEP, state += x); }
static __global__ void fail() { assert(STEP < 0); }

extern "C" __attribute__((visibility("default"))) void ENTRY(char action) {
    if (action == 's') step<<<1, 1>>>(1);
    if (action == 'f') fail<<<1, 1>>>();
    if (action == 'w') printf("waited: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    if (action == 'r') printf("reset: %s\n", cudaGetErrorName(cudaDeviceReset()));
}
