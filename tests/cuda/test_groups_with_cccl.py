"""libcu++ declares the classes of cooperative groups itself, and the two must be the same classes."""

import pytest
from support.cuda_sources import compiled

HEADERS = ["#include <cooperative_groups/reduce.h>\n", "#include <cuda/barrier>\n"]
KERNEL = """
namespace cg = cooperative_groups;
static_assert(cuda::is_thread_block_group_v<cg::thread_block>);
__global__ void k(int *x) {
    cg::thread_block block = cg::this_thread_block();
    x[block.thread_rank()] = reduce(cg::tiled_partition<32>(block), *x, cg::plus<int>());
    sync(block);
}
"""


@pytest.mark.sweep
@pytest.mark.parametrize("headers", [HEADERS, HEADERS[::-1]])
def test_in_either_order(headers):
    assert len(compiled("".join(headers) + KERNEL).kernels) == 1
