// Each element becomes a weighted mean of itself and its two neighbours.
extern "C" __global__ void smooth(const float *x, float *y, float own_weight, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = own_weight * x[i] + (1 - own_weight) / 2 * (x[max(i - 1, 0)] + x[min(i + 1, n - 1)]);
}
