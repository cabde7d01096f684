"""A stack is whole on any HIP, and a call that it has no room for traps."""

from pathlib import Path

import numpy as np
import pytest
from support.cuda_sources import program

import ptxc
from ptxc.runtime.geometry import check_launch

KERNELS = Path(__file__).parents[1] / "sync" / "kernels"
# With and without architected scratch, in each wave size.
ARCHS = ("gfx1030", "gfx1100", "gfx1200", "gfx90a", "gfx942")
SHAPES = {
    "direct": """__device__ __noinline__ int f(int n) {
        volatile int a[9]; a[n % 9] = n; return n ? f(n - 1) + a[n % 9] : 0; }""",
    "mutual": """__device__ int f(int n);
        __device__ __noinline__ int g(int n) { volatile int a[70]; a[n % 70] = n; return f(n - 1) + a[n % 70]; }
        __device__ __noinline__ int f(int n) { return n ? g(n) : 0; }""",
    "pointer": """__device__ int f(int n);
        __device__ int (*volatile self)(int) = f;
        __device__ int f(int n) { volatile int a[9]; a[n % 9] = n; return n ? self(n - 1) + a[n % 9] : 0; }""",
    "leaf": """__device__ __noinline__ int g(int n) {
        volatile int a[3000]; a[n] = n; a[2999] = 0; return a[n] + a[2999]; }
        __device__ __noinline__ int f(int n) { volatile int m = g(n % 2999); return n ? f(n - 1) + m : 0; }""",
}
KERNEL = "__global__ void k(int *out, int n) { out[threadIdx.x] = f(threadIdx.x % 2 ? n : 3); }"


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize(("shape", "level"), [*((shape, None) for shape in SHAPES), ("mutual", 0)])
def test_a_recursion_that_outgrows_its_stack_traps(shape, level, arch):
    built = program(
        SHAPES[shape] + KERNEL, arch=arch, frontend="clang" if shape == "pointer" else "auto", opt_level=level
    )
    assert built.run("k", np.zeros(4, np.int32), 12, block=4)[0].tolist() == [6, 78] * 2
    with pytest.raises(ptxc.DeviceError, match="--stack-size") as caught:
        built.run("k", np.zeros(4, np.int32), 2500, block=4)
    assert caught.value.kind == "trap"


@pytest.mark.parametrize("arch", ARCHS)
def test_a_stack_that_hip_would_cut_is_made_a_fixed_one(arch):
    deep = program((KERNELS / "recursion.cu").read_text(), arch=arch, frontend="auto", stack_size=65536)
    assert deep.run("deep", np.zeros(1, np.int32), 1000)[0].tolist() == [500500]
    big = program((KERNELS / "big_frame.cu").read_text(), arch=arch)
    assert big.run("big", np.int32([4999]), 5000)[0].tolist() == [9998]
    for kernel in (deep.code.kernels["deep"], big.code.kernels["big"]):
        assert kernel.scratch_bytes > 16384 and not kernel.dynamic_stack


def test_a_dynamic_stack_that_hip_would_cut_is_refused():
    built = program((KERNELS / "recursion.cu").read_text(), frontend="auto")
    kernel = built.code.kernels["deep"]
    assert kernel.dynamic_stack and check_launch(kernel._replace(scratch_bytes=16384), built.device.info, 1, 1, 0)
    with pytest.raises(ptxc.UsageError, match=r"dynamic stack of 16400 bytes.*cut to 16384"):
        check_launch(kernel._replace(scratch_bytes=16400), built.device.info, 1, 1, 0)
