"""Cooperative groups, and CUB within a block, also by the names of CUB 2."""

import numpy as np
import pytest
from support.cuda_sources import ExpressionTable

BLOCK, COUNT = 64, 128
VALUES = np.random.default_rng(0).integers(0, 100, COUNT)
THREAD = np.arange(COUNT)
each_wave_size = pytest.mark.parametrize("arch", ["gfx1100", "gfx942"])


def within(labels, function, values=VALUES):
    """Applies the function to the values of each set of threads that share a label."""
    results = np.zeros(COUNT, np.int64)
    for label in set(labels):
        results[labels == label] = function(values[labels == label])
    return results


def exclusive_sum(values):
    return np.cumsum(values) - values


def ranks(values):
    return np.arange(len(values))


def ballot_of_odd(values):
    return (values % 2 << ranks(values)).sum()


def shifted_down(values):
    return np.concatenate([values[2:], values[-2:]]) if len(values) > 2 else values


TILE, WARP, BLOCKS = THREAD // 8, THREAD // 32, THREAD // BLOCK
BY_LABEL, BY_PARITY = WARP * 3 + VALUES % 3, WARP * 2 + VALUES % 2
GROUPS_SETUP = """
    int v = in[i];
    __shared__ int copied[64];
    auto block = cg::this_thread_block();
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    auto tile = cg::tiled_partition<8>(warp);
    auto labelled = cg::labeled_partition(warp, v % 3);
    cg::thread_group quad = cg::tiled_partition(block, 4);
"""
GROUPS = {
    "block.thread_rank() + 1000 * block.size()": THREAD % BLOCK + 1000 * BLOCK,
    "cg::this_grid().thread_rank() + 1000 * cg::this_grid().num_blocks()": THREAD + 2000,
    "warp.meta_group_rank() + 10 * warp.meta_group_size()": WARP % 2 + 20,
    "tile.thread_rank() + 10 * tile.meta_group_rank()": THREAD % 8 + 10 * (TILE % 4),
    "(quad.sync(), quad.thread_rank() + 10 * quad.size())": THREAD % 4 + 40,
    "tile.shfl(make_double3(0, 0, v), 3).z": within(TILE, lambda values: values[3]),
    "tile.shfl_down(v, 2)": within(TILE, shifted_down),
    "tile.ballot(v % 2)": within(TILE, ballot_of_odd),
    "tile.any(v > 90) + 2 * tile.all(v > 9)": within(TILE, lambda values: any(values > 90) + 2 * all(values > 9)),
    "tile.match_any(v % 2)": within(TILE, lambda values: [ballot_of_odd(values + value + 1) for value in values]),
    "cg::reduce(warp, v, cg::plus<int>())": within(WARP, np.sum),
    "cg::reduce(tile, (float)v, cg::less<float>())": within(TILE, np.min),
    "cg::reduce(tile, v, [](int a, int b) { return a ^ b; })": within(TILE, np.bitwise_xor.reduce),
    "cg::inclusive_scan(tile, v, cg::greater<int>())": within(TILE, np.maximum.accumulate),
    "cg::exclusive_scan(warp, v)": within(WARP, exclusive_sum),
    "labelled.thread_rank()": within(BY_LABEL, ranks),
    "labelled.ballot(v % 2)": within(BY_LABEL, ballot_of_odd),
    "labelled.shfl_down(v, 2)": within(BY_LABEL, shifted_down),
    "cg::labeled_partition(warp, 0).shfl(v, 37)": within(WARP, lambda values: values[5]),
    "cg::this_thread().meta_group_rank() + 10 * cg::this_thread().meta_group_size()": 10,
    "cg::exclusive_scan(labelled, v)": within(BY_LABEL, exclusive_sum),
    "cg::reduce(cg::binary_partition(warp, v % 2), v, cg::plus<int>())": within(BY_PARITY, np.sum),
    "v % 2 ? cg::reduce(cg::coalesced_threads(), v, cg::plus<int>()) : 0": VALUES % 2 * within(BY_PARITY, np.sum),
    "cg::invoke_one_broadcast(tile, [&] { return v; })": within(TILE, lambda values: values[0]),
    "(cg::memcpy_async(block, copied, in + 64 * blockIdx.x, 256), cg::wait(block), copied[63 - threadIdx.x])": within(
        BLOCKS, np.flip
    ),
}
CUB_SETUP = """
    int v = in[i], r, total, items[2];
    __shared__ cub::WarpReduce<int, 8>::TempStorage for_tile[8];
    __shared__ cub::WarpScan<int>::TempStorage for_warp[2];
    typedef cub::Traits<float> Floats;
    typedef cub::BlockScan<int, 64> Scan;
    __shared__ Scan::TempStorage for_scan;
    auto fresh = [&] { __syncthreads(); items[0] = v; items[1] = 2 * v; };
"""
FIRST_IN_BLOCK = THREAD % BLOCK == 0
CUB = {
    "(r = cub::WarpReduce<int, 8>(for_tile[threadIdx.x / 8]).Sum(v), i % 8 ? 0 : r)": (THREAD % 8 == 0)
    * within(TILE, np.sum),
    "(cub::WarpScan<int>(for_warp[threadIdx.x / 32]).ExclusiveSum(v, r), r)": within(WARP, exclusive_sum),
    "(r = cub::BlockReduce<int, 64>().Reduce(v, cub::Max(), 40), i % 64 ? 0 : r)": FIRST_IN_BLOCK
    * within(BLOCKS, lambda values: values[:40].max()),
    "(cub::BlockScan<int, 64>(for_scan).InclusiveSum(v, r, total), 10000 * r + total)": within(
        BLOCKS, lambda values: 10000 * np.cumsum(values) + values.sum()
    ),
    "(fresh(), cub::BlockScan<int, 64>(for_scan).ExclusiveSum(items, items), items[1])": within(
        BLOCKS, lambda values: 3 * exclusive_sum(values) + values
    ),
    "(fresh(), Scan(for_scan).InclusiveSum(v, r), Scan(for_scan).InclusiveSum(r, r), r)": within(
        BLOCKS, lambda values: np.cumsum(np.cumsum(values))
    ),
    "(fresh(), cub::BlockExchange<int, 64, 2>().StripedToBlocked(items), items[1])": within(
        BLOCKS, lambda values: np.concatenate([values, 2 * values])[1::2]
    ),
    "(fresh(), cub::BlockAdjacentDifference<int, 64>().SubtractLeft(items, items, cub::Difference()), *items)": within(
        BLOCKS, lambda values: values - 2 * np.concatenate([[0], values[:-1]])
    ),
    "cub::Traits<signed char>::TwiddleIn(v - 50) + 256 * cub::Traits<unsigned>::TwiddleIn(v)": 257 * VALUES + 78,
    "Floats::TwiddleIn(__float_as_uint(v - 50.f)) < Floats::TwiddleIn(__float_as_uint(-20.f))": VALUES < 30,
    "__uint_as_float(Floats::TwiddleOut(Floats::TwiddleIn(__float_as_uint(v - 50.f))))": VALUES - 50,
    "(cub::BlockLoad<int, 64, 2>().Load(in, items, 101, -1), items[1])": np.tile(
        np.where(THREAD < 101, VALUES, -1)[1::2], 2
    ),
}


def check(expected, setup, heading, arch):
    table = ExpressionTable(expected, setup, operand_type="int", heading=heading, arch=arch)
    for expression, actual in table.evaluate(VALUES.astype(np.int32), BLOCK).items():
        np.testing.assert_array_equal(actual, expected[expression], expression)


@each_wave_size
def test_cooperative_groups(arch):
    includes = "".join(f"#include <cooperative_groups/{name}.h>\n" for name in ("reduce", "memcpy_async"))
    check(GROUPS, GROUPS_SETUP, includes + "namespace cg = cooperative_groups;", arch)


@pytest.mark.sweep
@each_wave_size
def test_cub(arch):
    check(CUB, CUB_SETUP, "#include <cub/cub.cuh>", arch)
