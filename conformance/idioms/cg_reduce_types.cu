// grid=1 block=45 shared=0 out=630
// Common practice. Which reductions skip the lanes that a warp lacks, and in what order floats are added.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    auto block = cg::this_thread_block(); unsigned t = threadIdx.x; int v = (in[t] & 63) + 1; float real = 1.0f / v;
    auto warp = cg::tiled_partition<32>(block); auto half = cg::tiled_partition<16>(warp);
    out += t * 14;
    *out++ = cg::reduce(warp, (short)-v, cg::greater<short>()), *out++ = cg::reduce(warp, (unsigned char)(v + 100), cg::less<unsigned char>());
    *out++ = cg::reduce(warp, (signed char)v, cg::plus<signed char>()), *out++ = cg::reduce(warp, (long long)v, cg::less<long long>());
    *out++ = cg::reduce(half, v, cg::less<int>()), *out++ = cg::reduce(warp, v, cg::bit_or<int>()), *out++ = cg::reduce(warp, (unsigned short)v, cg::less<unsigned short>());
    *out++ = cg::reduce(warp, v > 0, cg::bit_and<bool>()), *out++ = cg::reduce(warp, v > 30, cg::plus<bool>());
    *out++ = __float_as_uint(cg::reduce(warp, real, cg::plus<float>())), *out++ = __float_as_uint(cg::inclusive_scan(half, real));
    auto some = cg::binary_partition(warp, v & 1);
    *out++ = __float_as_uint(cg::reduce(some, real, cg::plus<float>())), *out++ = __float_as_uint(cg::exclusive_scan(some, real));
    if (v % 5 == 0) return;
    *out++ = cg::reduce(warp, v, cg::plus<int>());
}
