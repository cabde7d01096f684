// One block a row.
extern "C" __global__ void rmsnorm(const float *x, const float *gain, float *y, int cols, float epsilon)
{
    __shared__ float of_warp[32];
    x += blockIdx.x * cols;
    y += blockIdx.x * cols;
    float squares = 0.0f;
    for (int c = threadIdx.x; c < cols; c += blockDim.x) squares += x[c] * x[c];
    for (int distance = 16; distance > 0; distance /= 2) squares += __shfl_xor_sync(0xffffffff, squares, distance);
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = squares;
    __syncthreads();
    squares = 0.0f;
    for (int warp = 0; warp < blockDim.x / 32; warp++) squares += of_warp[warp];
    float scale = rsqrtf(squares / cols + epsilon);
    for (int c = threadIdx.x; c < cols; c += blockDim.x) y[c] = x[c] * scale * gain[c];
}
