// grid=1 block=9,5 shared=0 out=720
// Common practice. Warp and block collectives in a block of 45 threads.
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_radix_sort.cuh>
struct Larger { __device__ int operator()(int a, int b) const { return a < b ? b : a; } };
struct Less { __device__ bool operator()(int a, int b) const { return a < b; } };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z), x = in[t], y = in[t + 256], *o = out + t * 16;
    int v = (x & 1023) + 1, w = t / 32, lane = t & 31, live = w ? 13 : 32, r, all; unsigned *p = o;
    { using C = cub::WarpReduce<int>; __shared__ C::TempStorage s[2]; r = C(s[w]).Sum(v, live); *p++ = lane ? 0 : r; __syncwarp(); r = C(s[w]).Reduce(v, Larger(), live); *p++ = lane ? 0 : r; }
    { using C = cub::WarpReduce<float>; __shared__ C::TempStorage s[2]; *p++ = C(s[w]).Sum(v); *p++ = C(s[w]).HeadSegmentedSum(v, y % 4 == 0); }
    { using C = cub::WarpReduce<int, 7>; __shared__ C::TempStorage s[2]; if (lane < 7) { r = C(s[w]).Sum(v); *p = lane ? 0 : r; } p++; }
    { using C = cub::WarpScan<long long, 4>; __shared__ C::TempStorage s[12]; long long l; if (t < 44) { C(s[t / 4]).InclusiveSum((long long)x << 8, l); *p = l >> 9; } p++; }
    { using C = cub::WarpScan<int, 13>; __shared__ C::TempStorage s[2]; if (lane < 13) { C(s[w]).ExclusiveSum(v, r, all); *p = r * 9999 + all; } p++; }
    { using C = cub::WarpMergeSort<int, 2, 4>; __shared__ C::TempStorage s[12]; int keys[2] = {v, int(y & 1023)}; if (t < 44) C(s[t / 4]).Sort(keys, Less()); *p++ = keys[0] * 2048 + keys[1]; }
    { using C = cub::BlockReduce<int, 9, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 5>; __shared__ C::TempStorage s[2]; r = C(s[0]).Sum(v); *p++ = t ? 0 : r; r = C(s[1]).Reduce(v, Larger(), 37); *p++ = t ? 0 : r; }
    { using C = cub::BlockReduce<double, 9, cub::BLOCK_REDUCE_RAKING, 5>; __shared__ C::TempStorage s[1]; r = C(s[0]).Sum(v); *p++ = t ? 0 : r; }
    { using C = cub::BlockScan<int, 9, cub::BLOCK_SCAN_RAKING, 5>; __shared__ C::TempStorage s[1]; C(s[0]).ExclusiveSum(v, r, all); *p++ = r; *p++ = all; }
    { using C = cub::BlockScan<int, 9, cub::BLOCK_SCAN_WARP_SCANS, 5>; __shared__ C::TempStorage s[1]; C(s[0]).InclusiveScan(v, r, Larger()); *p++ = r; }
    { using C = cub::BlockDiscontinuity<int, 9, 5>; __shared__ C::TempStorage s[1]; int items[2] = {v & 1, v >> 1 & 1}, heads[2]; C(s[0]).FlagHeads(heads, items, Less()); *p++ = heads[0] * 2 + heads[1]; }
    { using C = cub::BlockRadixSort<unsigned, 9, 1, cub::NullType, 4, true, cub::BLOCK_SCAN_WARP_SCANS, cudaSharedMemBankSizeFourByte, 5>; __shared__ C::TempStorage s[1]; unsigned keys[1] = {x & 255}; C(s[0]).Sort(keys, 0, 8); *p++ = keys[0]; }
}
