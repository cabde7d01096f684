"""`mma.h`, in warps that take their own paths and in blocks that are no whole number of waves."""

import numpy as np
import pytest

import ptxc

SOURCE = """
#include <mma.h>
using namespace nvcuda::wmma;

// Warp w adds the product w % 3 times. Threads beyond the last whole warp leave.
template <int M, int N, class Element, class Sum, class LayoutA, class LayoutB>
__device__ void multiply(const float *in, float *out) {
    __shared__ __align__(32) Element factors[2 * 32 * 32];
    __shared__ __align__(32) Sum sums[4][M * N];
    const int thread = threadIdx.y * blockDim.x + threadIdx.x, threads = blockDim.x * blockDim.y, warp = thread / 32;
    for (int i = thread; i < 2 * 32 * 32; i += threads) factors[i] = Element(in[i]);
    __syncthreads();
    if (warp >= threads / 32) return;
    fragment<matrix_a, M, N, 16, Element, LayoutA> a;
    fragment<matrix_b, M, N, 16, Element, LayoutB> b;
    fragment<accumulator, M, N, 16, Sum> c;
    fill_fragment(c, Sum(1.0f));
    load_matrix_sync(a, factors, 32);
    for (int turn = 0; turn < warp % 3; turn++) {
        load_matrix_sync(b, factors + 32 * 32, 32);
        mma_sync(c, a, b, c);
    }
    store_matrix_sync(sums[warp], c, M, mem_col_major);
    __syncwarp();
    for (int i = thread % 32; i < M * N; i += 32) out[warp * M * N + i] = float(sums[warp][i]);
}
"""
CASES = [
    (16, 16, "half", "float", "row_major", "col_major"),
    (32, 8, "half", "half", "col_major", "row_major"),
    (8, 32, "__nv_bfloat16", "float", "row_major", "row_major"),
    (8, 32, "signed char", "int", "col_major", "col_major"),
]


@pytest.mark.parametrize(
    "arch",
    ["gfx1200", "gfx942", *(pytest.param(arch, marks=pytest.mark.sweep) for arch in ("gfx1100", "gfx1030", "gfx90a"))],
)
def test_every_shape_and_layout(arch):
    kernels = (
        f'extern "C" __global__ void k{index}(float *a, float *c) {{ multiply<{", ".join(map(str, case))}>(a, c); }}'
        for index, case in enumerate(CASES)
    )
    device = ptxc.open_device(f"sim:{arch}")
    module = device.load(ptxc.compile(SOURCE + "\n".join(kernels), arch=arch, lang="cuda"))
    factors = np.random.default_rng(0).integers(-4, 5, (2, 32, 32)).astype(np.float32)
    for index, (m, n, _, _, *layouts) in enumerate(CASES):
        a, b = (factor if layout == "row_major" else factor.T for factor, layout in zip(factors, layouts, strict=True))
        for block in ((96, 1), (10, 11), (16, 8)):
            out = device.to_device(np.zeros((block[0] * block[1] // 32, n, m), np.float32))
            module.kernel(f"k{index}").launch(1, block, [device.to_device(factors), out])
            for warp, sums in enumerate(out.numpy()):
                np.testing.assert_array_equal(sums.T, 1 + warp % 3 * a[:m, :16] @ b[:16, :n], f"{index}, {block}")
