"""Addresses that only a launch's arguments or shared bytes can show. The suite has the other habits."""

import numpy as np
import pytest
from support.ptx import ARCHS, kernel

import ptxc
from ptxc.ir import I32, I64, Builder, Function, Global, Space, ops
from ptxc.ir.analysis.alias import origin
from ptxc.ir.types import pointer

FROM_ZERO = """
shl.b32 %r0, %t, 2; st.shared.u32 [%r0], %x;
bar.sync 1, 64;
xor.b32 %r0, %r0, 252; ld.shared.u32 %x, [%r0];
"""
TWO_VARIABLES = """
__device__ unsigned front[64], back[64];
extern "C" __global__ void k(unsigned *data, long distance) {
    unsigned t = threadIdx.x;
    back[t] = 7;
    *(unsigned *)((long)&front[t] + distance) = data[t];
    data[t] = back[t] + 1;
}
"""


@pytest.mark.parametrize("arch", ARCHS)
def test_a_counted_barrier_keeps_out_of_memory_addressed_from_zero(arch):
    device = ptxc.open_device(f"sim:{arch}")
    data = device.to_device(np.arange(64, dtype=np.uint32))
    code = ptxc.compile(kernel(FROM_ZERO), arch=arch, lang="ptx")
    device.load(code).kernel("k").launch(1, 64, [data], shared_bytes=256)
    assert data.numpy().tolist() == list(range(63, -1, -1))


@pytest.mark.parametrize("frontend", ["builtin", "clang"])
def test_the_host_passes_the_distance_between_two_variables(frontend):
    device = ptxc.open_device("sim:gfx1200")
    module = device.load(ptxc.compile(TWO_VARIABLES, arch="gfx1200", lang="cuda", frontend=frontend))
    data = device.to_device(np.arange(64, dtype=np.uint32))
    module.kernel("k").launch(1, 64, [data, module.variable("back").address - module.variable("front").address])
    assert data.numpy().tolist() == list(range(1, 65))


def test_only_different_variables_are_known_to_be_apart():
    function = Function("k", [pointer(Space.GLOBAL), pointer(Space.GLOBAL), I64], kernel=True)
    b = Builder(function)
    first, second, number = function.arguments
    front, back, tile = (Global("v", space, 64, 4) for space in (Space.GLOBAL, Space.GLOBAL, Space.SHARED))
    given_offset = b.cast(ops.INTTOPTR, number, pointer(Space.SHARED))

    def may_overlap(one, other):
        return origin(b.ptradd(one, b.special("tid.x", I32)), function).may_overlap(origin(other, function))

    assert may_overlap(first, second) and may_overlap(first, front) and may_overlap(front, first)
    assert may_overlap(given_offset, tile)
    assert not may_overlap(front, back) and not may_overlap(first, tile)
