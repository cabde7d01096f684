// Blelloch's exclusive scan of rows of any length. One block a row; a running total links its chunks.
extern "C" __global__ void scan_rows(const long long *in, long long *out, int cols)
{
    extern __shared__ long long tree[];
    const int size = 2 * blockDim.x, t = threadIdx.x, row = blockIdx.x * cols;
    long long before = 0;
    for (int first = 0; first < cols; first += size) {
        for (int i = t; i < size; i += blockDim.x) tree[i] = first + i < cols ? in[row + first + i] : 0;
        for (int span = 2; span <= size; span *= 2) {
            __syncthreads();
            int right = (t + 1) * span - 1;
            if (right < size) tree[right] += tree[right - span / 2];
        }
        __syncthreads();
        long long total = tree[size - 1];
        __syncthreads();
        if (t == 0) tree[size - 1] = before;
        for (int span = size; span >= 2; span /= 2) {
            __syncthreads();
            int right = (t + 1) * span - 1;
            if (right < size) {
                long long left = tree[right - span / 2];
                tree[right - span / 2] = tree[right];
                tree[right] += left;
            }
        }
        __syncthreads();
        for (int i = t; i < size && first + i < cols; i += blockDim.x) out[row + first + i] = tree[i];
        before += total;
    }
}
