// grid=1 block=64 shared=0 out=576
// Common practice. Every lane's result, for odd logical warps, counts of valid threads, items and floats.
#include <cub/cub.cuh>
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x; int v = (in[t] & 1023) + 1, all = 64 + (in[0] == 0), items[2] = {v, v * 3}; float real = 1.0f / v;
    out += t * 9;
    { typedef cub::BlockReduce<int, 64> R; __shared__ R::TempStorage s; *out++ = R(s).Sum(v, all); }
    { typedef cub::BlockReduce<int, 64> R; __shared__ R::TempStorage s; *out++ = R(s).Sum(v, all - 20); }
    { typedef cub::BlockReduce<int, 64> R; __shared__ R::TempStorage s; *out++ = R(s).Sum(items); }
    { typedef cub::BlockReduce<float, 64> R; __shared__ R::TempStorage s; *out++ = __float_as_uint(R(s).Sum(real)); }
    { typedef cub::WarpReduce<float> R; __shared__ R::TempStorage s[2]; *out++ = __float_as_uint(R(s[t / 32]).Sum(real)); }
    { typedef cub::WarpScan<float> S; __shared__ S::TempStorage s[2]; float sum; S(s[t / 32]).InclusiveSum(real, sum); *out++ = __float_as_uint(sum); }
    { typedef cub::WarpReduce<int, 1> R; __shared__ R::TempStorage s[64]; *out++ = R(s[t]).Sum(v); }
    if (t % 32 >= 20) return;
    { typedef cub::WarpReduce<int, 20> R; __shared__ R::TempStorage s[2]; *out++ = R(s[t / 32]).Sum(v); }
    { typedef cub::WarpReduce<int> R; __shared__ R::TempStorage s[2]; *out++ = R(s[t / 32]).Sum(v); }
}
