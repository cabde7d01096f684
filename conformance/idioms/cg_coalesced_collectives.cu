// grid=1 block=45 shared=0 out=540
// Common practice. Shuffles, reductions and scans in groups of scattered lanes, and past their ends.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block()); unsigned t = threadIdx.x; int v = (in[t] & 1023) + 1;
    auto all = cg::coalesced_threads(); auto some = cg::labeled_partition(warp, (unsigned)v % 3);
    auto ordered = [](int x, int y) { return x * 3 + y; };
    out += t * 12;
    *out++ = some.shfl(v, 0), *out++ = some.shfl_up(v, 2), *out++ = some.shfl_down(v, 3), *out++ = all.shfl_down(v, 8), *out++ = some.ballot(v & 4);
    *out++ = cg::reduce(some, v, cg::less<int>()), *out++ = cg::reduce(all, (float)v, cg::plus<float>()), *out++ = cg::reduce(some, v, ordered), *out++ = cg::reduce(all, v, ordered);
    *out++ = cg::inclusive_scan(some, v, ordered), *out++ = cg::exclusive_scan(some, v), *out++ = cg::exclusive_scan(all, v, cg::greater<int>());
}
