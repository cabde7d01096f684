// grid=1 block=45 shared=0 out=720
// Common practice. Reductions and scans over tiles that the block does not fill.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    auto block = cg::this_thread_block(); unsigned t = threadIdx.x; int v = (in[t] & 1023) + 1;
    auto warp = cg::tiled_partition<32>(block); auto eight = cg::tiled_partition<8>(block);
    out += t * 16;
    *out++ = cg::reduce(warp, -v, cg::greater<int>()), *out++ = cg::reduce(warp, (unsigned)v, cg::less<unsigned>()), *out++ = cg::reduce(warp, v | 6, cg::bit_and<int>());
    *out++ = cg::reduce(eight, v, cg::plus<int>()), *out++ = cg::reduce(eight, v, cg::less<int>()), *out++ = cg::reduce(eight, v, cg::bit_xor<int>());
    *out++ = cg::reduce(warp, (float)v, cg::plus<float>()), *out++ = cg::reduce(warp, (float)v, cg::less<float>()), *out++ = cg::reduce(eight, (long long)v, cg::plus<long long>());
    *out++ = cg::reduce(warp, v, [](int x, int y) { return x * 3 + y; }), *out++ = cg::reduce(warp, (short)v, cg::plus<short>());
    *out++ = cg::inclusive_scan(warp, v), *out++ = cg::exclusive_scan(eight, v), *out++ = cg::exclusive_scan(warp, v, cg::greater<int>());
    *out++ = cg::inclusive_scan(eight, v, [](int x, int y) { return x * 3 + y; }), *out++ = cg::exclusive_scan(eight, v, cg::less<int>());
}
