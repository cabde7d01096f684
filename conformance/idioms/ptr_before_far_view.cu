// grid=3 block=32 shared=0 out=96
// A tile that is indexed by global position, far beyond its size.
__device__ __noinline__ unsigned at(const unsigned *view, int i) { return view[i] + view[i + 1]; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned tile[33]; unsigned t = threadIdx.x; int start = 5000 * blockIdx.x + (in[0] & 15);
    unsigned *view = tile - start;
    view[start + t] = in[32 * blockIdx.x + t]; view[start + 32] = 5;
    __syncthreads();
    out[32 * blockIdx.x + t] = at(view, start + t) ^ view[start + 31 - t];
}
