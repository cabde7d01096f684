// Each row holds its gates, then its values.
extern "C" __global__ void swiglu(const float *__restrict__ x, float *__restrict__ y, int hidden)
{
    int c = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y;
    if (c >= hidden) return;
    float gate = x[2 * row * hidden + c], value = x[(2 * row + 1) * hidden + c];
    y[row * hidden + c] = gate / (1.0f + expf(-gate)) * value;
}
