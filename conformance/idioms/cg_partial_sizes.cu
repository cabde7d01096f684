// grid=1 block=15,3 shared=0 out=810
// Common practice. The ranks and sizes of groups in a block that does not fill its last warp.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    auto block = cg::this_thread_block(); unsigned t = block.thread_rank(), v = in[t];
    auto describe = [](const auto &g) { return g.meta_group_rank() + 100 * g.meta_group_size() + 10000 * g.thread_rank() + 1000000 * g.size(); };
    auto warp = cg::tiled_partition<32>(block); auto eight = cg::tiled_partition<8>(warp);
    out += t * 18;
    *out++ = describe(warp), *out++ = describe(eight), *out++ = describe(cg::tiled_partition<4>(block)), *out++ = describe(cg::this_thread());
    cg::thread_group sixteen = cg::tiled_partition(block, 16), four = cg::tiled_partition(sixteen, 4), two = cg::tiled_partition(eight, 2);
    *out++ = sixteen.size() * 100 + sixteen.thread_rank(), *out++ = four.size() * 100 + four.thread_rank(), *out++ = two.size() * 100 + two.thread_rank();
    *out++ = describe(cg::binary_partition(warp, v & 1)), *out++ = describe(cg::binary_partition(eight, t < 40)), *out++ = describe(cg::labeled_partition(warp, v % 3));
    *out++ = eight.ballot(v & 1), *out++ = eight.match_any(v & 1), *out++ = eight.shfl(v, 6), *out++ = eight.shfl_down(v, 2);
    warp.sync();
    auto all = cg::coalesced_threads(); auto some = cg::binary_partition(all, v & 6);
    *out++ = describe(all), *out++ = describe(cg::tiled_partition(all, 8)), *out++ = describe(cg::tiled_partition(some, 4)), *out++ = describe(cg::labeled_partition(some, v % 3));
}
