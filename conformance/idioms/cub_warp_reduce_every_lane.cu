// grid=1 block=45 shared=0 out=720
// Common practice. Every lane uses WarpReduce's result, in a whole warp and in part of one.
#include <cub/cub.cuh>
#if CUB_VERSION >= 300000
typedef cuda::minimum<> Min; typedef cuda::maximum<> Max;
#else
using cub::Max; using cub::Min;
#endif
struct Least { __device__ unsigned operator()(unsigned x, unsigned y) const { return x < y ? x : y; } };
struct Ordered { __device__ int operator()(int x, int y) const { return x * 3 + y; } };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x; int v = (in[t] & 1023) + 1;
    out += t * 16;
    { typedef cub::WarpReduce<int> R; __shared__ R::TempStorage s[32]; *out++ = R(s[t / 32]).Sum(v); }
    { typedef cub::WarpReduce<unsigned> R; __shared__ R::TempStorage s[32]; *out++ = R(s[t / 32]).Reduce((unsigned)v, Least()); }
    { typedef cub::WarpReduce<int> R; __shared__ R::TempStorage s[32]; *out++ = R(s[t / 32]).Reduce(-v, Max()); }
    { typedef cub::WarpReduce<unsigned> R; __shared__ R::TempStorage s[32]; *out++ = R(s[t / 32]).Reduce((unsigned)v, Min()); }
    { typedef cub::WarpReduce<float> R; __shared__ R::TempStorage s[32]; *out++ = R(s[t / 32]).Sum((float)v); }
    { typedef cub::WarpReduce<long long> R; __shared__ R::TempStorage s[32]; *out++ = R(s[t / 32]).Sum((long long)v); }
    { typedef cub::WarpReduce<short> R; __shared__ R::TempStorage s[32]; *out++ = R(s[t / 32]).Sum((short)v); }
    { typedef cub::WarpReduce<int, 8> R; __shared__ R::TempStorage s[32]; *out++ = R(s[t / 8]).Sum(v); }
    { typedef cub::WarpReduce<float, 8> R; __shared__ R::TempStorage s[32]; *out++ = R(s[t / 8]).Sum((float)v); }
    { typedef cub::WarpReduce<float> R; __shared__ R::TempStorage s[32]; *out++ = R(s[t / 32]).Reduce((float)v, Max()); }
    { typedef cub::WarpReduce<int> R; __shared__ R::TempStorage s[32]; *out++ = R(s[t / 32]).Sum(v, 11); }
    { typedef cub::WarpReduce<int> R; __shared__ R::TempStorage s[32]; *out++ = R(s[t / 32]).Sum(v, 32 + (in[0] == 0)); }
    { typedef cub::WarpReduce<float, 16> R; __shared__ R::TempStorage s[32]; *out++ = R(s[t / 16]).Sum((float)v, 5); }
    { typedef cub::WarpReduce<int> R; __shared__ R::TempStorage s[32]; *out++ = R(s[t / 32]).Reduce(v, Ordered()); }
    { typedef cub::WarpReduce<double> R; __shared__ R::TempStorage s[32]; *out++ = R(s[t / 32]).Sum((double)v); }
    { typedef cub::WarpReduce<int, 16> R; __shared__ R::TempStorage s[32]; *out++ = R(s[t / 16]).Reduce(v, Min()); }
}
