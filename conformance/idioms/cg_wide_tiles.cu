// grid=1,1,1 block=32,4,2 shared=0 out=4096
// Tiles of several warps: tiles of two sizes at once, which meet a different number of times.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned passed[256];
    auto block = cg::this_thread_block();
    auto half = cg::tiled_partition<128>(block);
    cg::thread_block_tile<64> quarter = cg::tiled_partition<64>(half);
    auto eight = cg::tiled_partition<8>(quarter);
    unsigned rank = block.thread_rank(), x = in[rank];
    float f = (int)x * 0x1p-20f;
    out += rank * 16;
    out[0] = quarter.thread_rank() | quarter.meta_group_rank() << 8 | quarter.meta_group_size() << 12 |
             half.meta_group_rank() << 16 | eight.meta_group_rank() << 20 | eight.meta_group_size() << 24;
    for (unsigned turn = 0; turn <= rank / 64; turn++) {
        passed[rank] = x + turn;
        quarter.sync();
        out[1] += passed[rank ^ 37];
        cg::sync(quarter);
    }
    out[2] = cg::reduce(half, x, cg::greater<unsigned>());
    out[3] = __float_as_uint(cg::reduce(half, f, cg::plus<float>()));
    out[4] = cg::reduce(quarter, (unsigned long long)x * x, cg::plus<unsigned long long>()) >> 20;
    out[5] = cg::inclusive_scan(half, x);
    out[6] = cg::exclusive_scan(half, x);
    out[7] = __float_as_uint(cg::inclusive_scan(half, f));
    out[8] = half.shfl(x, 77);
    out[9] = quarter.any(rank == 100) | quarter.all(rank != 200) << 1;
    out[10] = cg::invoke_one_broadcast(quarter, [&] { return rank / 64; });
    out[11] = cg::reduce(eight, x, cg::bit_xor<unsigned>());
    out[12] = cg::inclusive_scan(quarter, x, cg::less<unsigned>());
    out[13] = __float_as_uint(cg::exclusive_scan(half, f));
}
