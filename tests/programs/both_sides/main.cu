#include <cmath>
#include <cstdio>
#include <initializer_list>
#include <curand_kernel.h>
#include <math_constants.h>

#include "shared.h"

__host__ __device__ float implicit(float x) {
    return max(x, 2.0f) + min(x, 1.0) + umin(3, 4) + __viaddmax_s32(1, 2, 1) + __builtin_expf(x) + j0f(x) + CUDART_LN2_F;
}

__global__ void on_device(float x, float *out) {
    compute(x, out);
    out[COUNT] = implicit(x);
    printf("old names %d %d %lld %d %d\n", double2int(x), double2int(x, cudaRoundMinInf), double2ll(x),
           dadd(1, 1e-20, cudaRoundPosInf) > dadd(1, 1e-20), syncthreads_count(x > 0));
    curandState state;
    curand_init(1234, 1000000, 5, &state);
    out[COUNT + 1] = curand(&state) % 100000;
}

static void print(const char *side, const float *values, int count) {
    printf("%s", side);
    for (int i = 0; i < count; i++) printf(" %.6f", values[i]);
    puts("");
}

int main() {
    float values[COUNT + 2], *on_gpu;
    cudaMalloc(&on_gpu, sizeof values);
    for (float x : {2.7182f, -0.3f}) {
        on_device<<<1, 1>>>(x, on_gpu);
        cudaMemcpy(values, on_gpu, sizeof values, cudaMemcpyDeviceToHost);
        print("device", values, COUNT + 2);
        compute(x, values);
        values[COUNT] = implicit(x);
        print("host", values, COUNT + 1);
        compute_in_plain_cxx(x, values);
        print("plain", values, COUNT);
    }
}
