// grid=1 block=80 shared=0 out=400
// Common practice. Every thread keeps BlockReduce's result, which CUB promises only for the first.
#include <cub/cub.cuh>
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x; int v = (in[t] & 1023) + 1;
    out += t * 5;
    { typedef cub::BlockReduce<int, 80> R; __shared__ R::TempStorage s; *out++ = R(s).Sum(v); }
    { typedef cub::BlockReduce<float, 80> R; __shared__ R::TempStorage s; *out++ = R(s).Sum((float)v); }
    { typedef cub::BlockReduce<int, 80> R; __shared__ R::TempStorage s; *out++ = R(s).Sum(v, 50); }
    if (t >= 64) return;
    { typedef cub::BlockReduce<int, 64> R; __shared__ R::TempStorage s; *out++ = R(s).Sum(v); }
    { typedef cub::BlockReduce<float, 64> R; __shared__ R::TempStorage s; *out++ = R(s).Sum((float)v); }
}
