"""NVIDIA's own compilers as the front end: NVRTC always, and nvcc where a toolkit is installed."""

import shutil

import numpy as np
import pytest
from support.cuda_sources import Program, compiled, program, refusal

import ptxc
from ptxc.cuda.nvidia import nvcc, nvrtc

needs_nvcc = pytest.mark.skipif(not shutil.which("nvcc"), reason="needs a CUDA toolkit")
with_toolkit = (needs_nvcc, pytest.mark.sweep)


@pytest.fixture(params=["nvrtc", pytest.param("nvcc", marks=with_toolkit)])
def either(request, monkeypatch):
    monkeypatch.setenv("PTXC_NVCC", request.param)


@pytest.mark.usefixtures("either")
def test_headers_macros_and_instances(tmp_path):
    folder = tmp_path / "odd, $(name)"
    folder.mkdir()
    (folder / "value.h").write_text("#include <stdint.h>\nconstexpr int32_t value = 20000;\n")
    source = """#include <value.h>
    template <class T, int N> __global__ void k(T *out) { *out = value + __CUDA_ARCH__ + SUM(N, __PTXC__); }"""
    instance = program(
        source, frontend="nvcc", include_dirs=[folder], defines=["SUM(a, b)=(a + b)"], kernels=["k<int, 10>"]
    )
    assert instance.stored("k<int, 10>") == 20811
    assert str(folder / "value.h") in instance.code.dependencies


@pytest.mark.usefixtures("either")
@pytest.mark.parametrize(
    ("code", "statement"),
    [
        ("C0001", "*out = oops;"),
        ("C0002", '#include "absent.h"'),
        ("C0002", "#include <cub/absent.cuh>"),
        ("P0201", 'asm("frob.b32 %0;" : "=r"(*out));'),
    ],
)
def test_errors_are_placed_in_the_source(code, statement):
    found = refusal(f"__global__ void k(int *out) {{\n{statement}\n}}\n", frontend="nvcc", name="k.cu")
    assert (found.code, found.file, found.line) == (code, "k.cu", 2)
    assert "ptxc's headers" not in found.message


@pytest.mark.usefixtures("either")
def test_files_are_linked(tmp_path):
    (tmp_path / "a.cu").write_text("__device__ int answer(); __global__ void k(int *out) { *out = answer(); }")
    (tmp_path / "b.cu").write_text("__device__ int answer() { return 42; }")
    code = ptxc.compile_file([tmp_path / "a.cu", tmp_path / "b.cu"], arch="gfx1200", frontend="nvcc")
    assert Program(code).stored("k") == 42


def test_a_missing_compiler_is_a_toolchain_error(monkeypatch):
    monkeypatch.setenv("PTXC_NVCC", "/no/such/nvcc")
    with pytest.raises(ptxc.ToolchainError, match="not a program"):
        compiled("__global__ void k() {}", frontend="nvcc")
    monkeypatch.setenv("PTXC_NVCC", "nvrtc")
    monkeypatch.setattr(nvrtc, "find_library", lambda toolkits: None)
    with pytest.raises(ptxc.ToolchainError, match="pip install nvidia-cuda-nvrtc"):
        nvcc.find_compiler()


@needs_nvcc
@pytest.mark.sweep
def test_a_host_function_in_a_kernel():
    found = refusal("int helper(int x) { return x; }\n__global__ void k() { helper(1); }", frontend="nvcc")
    assert (found.code, found.line) == ("C0005", 2)


@needs_nvcc
@pytest.mark.sweep
@pytest.mark.parametrize("arch", ["gfx1200", "gfx942"])
def test_cub_and_thrust(arch):
    source = """
    #include <cub/block/block_radix_sort.cuh>
    #include <thrust/binary_search.h>
    #include <thrust/complex.h>
    #include <thrust/execution_policy.h>
    __global__ void sort(int *keys, int *found) {
        using Sort = cub::BlockRadixSort<int, 64, 2>;
        __shared__ Sort::TempStorage storage;
        int own[2] = {keys[2 * threadIdx.x], keys[2 * threadIdx.x + 1]};
        Sort(storage).Sort(own);
        keys[2 * threadIdx.x] = own[0], keys[2 * threadIdx.x + 1] = own[1];
        __syncthreads();
        int wanted = thrust::norm(thrust::complex<float>(threadIdx.x, 1));
        found[threadIdx.x] = thrust::lower_bound(thrust::seq, keys, keys + 128, wanted) - keys;
    }"""
    keys = np.random.default_rng(0).integers(-4000, 4000, 128, np.int32)
    ordered, found = program(source, frontend="nvcc", arch=arch).run("sort", keys, np.zeros(64, np.int32), block=64)
    np.testing.assert_array_equal(ordered, np.sort(keys))
    np.testing.assert_array_equal(found, np.searchsorted(ordered, np.arange(64) ** 2 + 1))
