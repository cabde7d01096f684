"""The collectives that end in an atomic."""

import numpy as np
import pytest
from support.cuda_sources import program


@pytest.mark.sweep
@pytest.mark.parametrize("size", [16, 64])
def test_collectives_update_an_atomic(size):
    source = """
    #include <cooperative_groups/reduce.h>
    #include <cuda/atomic>
    namespace cg = cooperative_groups;
    using Atomic = cuda::atomic_ref<int, cuda::thread_scope_device>;
    __global__ void k(int *totals, int *starts, int *ends) {
        auto tile = cg::tiled_partition<SIZE>(cg::this_thread_block());
        int count = threadIdx.x % 3 + 1;
        starts[threadIdx.x] = cg::exclusive_scan_update(tile, Atomic(totals[0]), count);
        ends[threadIdx.x] = cg::inclusive_scan_update(tile, Atomic(totals[1]), count);
        cg::reduce_update_async(tile, Atomic(totals[2]), (int)threadIdx.x, cg::greater<int>());
        if (tile.meta_group_rank() == 0) {
            cg::reduce_store_async(tile, Atomic(totals[3]), 1, cg::plus<int>());
            cg::reduce_store_async(tile, totals + 4, 2, cg::plus<int>());
        }
    }"""
    buffers = (np.zeros(count, np.int32) for count in (5, 128, 128))
    totals, starts, ends = program(source, defines=[f"SIZE={size}"]).run("k", *buffers, block=128)
    counts = np.arange(128) % 3 + 1
    assert totals.tolist() == [counts.sum(), counts.sum(), 127, size, 2 * size]
    for firsts in (starts, ends - counts):  # the threads share out the range, in whatever order their tiles came
        shares = [first + index for first, count in zip(firsts, counts, strict=True) for index in range(count)]
        assert sorted(shares) == list(range(counts.sum()))


@pytest.mark.sweep
def test_any_type_of_sixteen_bytes_is_exchanged_whole():
    source = """
    __global__ void k(uint4 *slots) {
        uint4 seen = __nv_atomic_load_n(slots, __NV_ATOMIC_RELAXED), expected;
        do {
            expected = seen;
            seen = atomicCAS(slots, expected, make_uint4(seen.x + 1, 0, 0, seen.w + threadIdx.x));
        } while (seen.x != expected.x);
        if (threadIdx.x == 0) slots[2] = atomicExch_block(slots + 1, make_uint4(9, 9, 9, 9));
    }"""
    (slots,) = program(source).run("k", np.array([[0] * 4, [1, 2, 3, 4], [0] * 4], np.uint32), block=40)
    assert slots.tolist() == [[40, 0, 0, 780], [9] * 4, [1, 2, 3, 4]]
