#include <math.h>

#define THREADS 128

// Folds one value from each thread, and gives every thread the result.
template <bool Largest> __device__ float fold(float v, float *scratch)
{
    scratch[threadIdx.x] = v;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) {
            float a = scratch[threadIdx.x], b = scratch[threadIdx.x + half];
            scratch[threadIdx.x] = Largest ? fmaxf(a, b) : a + b;
        }
    }
    __syncthreads();
    v = scratch[0];
    __syncthreads();
    return v;
}

// One block a row.
extern "C" __global__ void softmax_block(const float *logits, float *probabilities, int cols)
{
    __shared__ float scratch[THREADS];
    const float *x = logits + blockIdx.x * cols;
    float top = -INFINITY, total = 0.0f;
    for (int c = threadIdx.x; c < cols; c += THREADS) top = fmaxf(top, x[c]);
    top = fold<true>(top, scratch);
    for (int c = threadIdx.x; c < cols; c += THREADS) total += expf(x[c] - top);
    total = fold<false>(total, scratch);
    for (int c = threadIdx.x; c < cols; c += THREADS) probabilities[blockIdx.x * cols + c] = expf(x[c] - top) / total;
}
