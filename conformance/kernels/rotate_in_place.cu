// Turns a square matrix a quarter clockwise. Each thread moves one cycle of four elements.
extern "C" __global__ void rotate_in_place(float *m, int n)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n / 2 || col >= (n + 1) / 2) return;
    int last = n - 1;
    float carried = m[row * n + col];
    m[row * n + col] = m[(last - col) * n + row];
    m[(last - col) * n + row] = m[(last - row) * n + last - col];
    m[(last - row) * n + last - col] = m[col * n + last - row];
    m[col * n + last - row] = carried;
}
