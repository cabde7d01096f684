#define RADIUS 7
#define THREADS 192

// The sum of each element's neighbourhood, with zeros beyond the ends.
extern "C" __global__ void stencil_1d(const int *in, int *out, int n)
{
    __shared__ int window[THREADS + 2 * RADIUS];
    int first = blockIdx.x * THREADS;
    for (int i = threadIdx.x; i < THREADS + 2 * RADIUS; i += THREADS) {
        int at = first + i - RADIUS;
        window[i] = at >= 0 && at < n ? in[at] : 0;
    }
    __syncthreads();
    int sum = 0;
    for (int offset = 0; offset <= 2 * RADIUS; offset++) sum += window[threadIdx.x + offset];
    if (first + threadIdx.x < n) out[first + threadIdx.x] = sum;
}
