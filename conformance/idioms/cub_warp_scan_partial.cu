// grid=1 block=45 shared=0 out=315
// Common practice. WarpScan in a whole warp and in part of one.
#include <cub/cub.cuh>
struct Larger { __device__ int operator()(int x, int y) const { return x < y ? y : x; } };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x; int v = (in[t] & 1023) + 1, sum, total; float real;
    typedef cub::WarpScan<int> Scan; typedef cub::WarpScan<float, 8> Short; __shared__ Scan::TempStorage s[2]; __shared__ Short::TempStorage u[8];
    out += t * 7;
    Scan(s[t / 32]).InclusiveSum(v, sum, total), *out++ = sum, *out++ = total;
    Scan(s[t / 32]).ExclusiveSum(v, sum, total), *out++ = sum, *out++ = total;
    Short(u[t / 8]).ExclusiveSum(v, real), *out++ = real;
    Scan(s[t / 32]).ExclusiveScan(v, sum, Larger()), *out++ = sum;
    *out++ = Scan(s[t / 32]).Broadcast(v, 20);
}
