"""A release at the top of a loop waits for the store at its end. Only a reader shows whether it does."""

import functools

import numpy as np
import pytest
from support.cuda_sources import program
from support.waits import FAMILIES, hazard_free

from ptxc.amdgpu.worker_pool import Requests
from ptxc.sim.faults import KernelFault

SOURCE = """
__device__ INLINING void announce(unsigned *flag, unsigned count) {
    asm volatile(RELEASE ::"l"(flag), "r"(count) : "memory");
}
extern "C" __global__ void k(unsigned *out, unsigned *data, unsigned *flags, unsigned steps) {
    unsigned *flag = flags + threadIdx.x, seen, digits = 0;
    if (blockIdx.x == 0) {
        #pragma unroll 1
        for (unsigned step = 0; step <= steps; ++step) {
            announce(flag, step);
            __nanosleep(100);
            data[32 * step + threadIdx.x] = step + 1;
        }
        steps = 0;
    }
    #pragma unroll 1
    for (unsigned step = 0; step < steps; ++step) {
        do asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(flag) : "memory");
        while (seen <= step);
        __threadfence();
        digits = 10 * digits + data[32 * step + threadIdx.x];
    }
    out[32 * blockIdx.x + threadIdx.x] = digits;
}
"""
RELEASES = {
    "store": "st.release.gpu.global.u32 [%0], %1;",
    "store for the host": "st.release.sys.global.u32 [%0], %1;",
    "reduction": "red.release.gpu.global.max.u32 [%0], %1;",
    "fence": "fence.acq_rel.gpu; st.relaxed.gpu.global.u32 [%0], %1;",
}
STEPS = 3
ARCHS = ("gfx1030", "gfx1100", "gfx1200", "gfx90a", "gfx942")


def passed_values(release, arch, inlining="__forceinline__"):
    source = SOURCE.replace("RELEASE", f'"{RELEASES[release]}"').replace("INLINING", inlining)
    built = program(source, arch=arch, frontend="builtin")
    buffers = [np.zeros(32 * (STEPS + 1), np.uint32) for _ in range(3)]
    out = built.run("k", *buffers, STEPS, grid=2, block=32)[0]
    hazard_free(built.code)
    return out[32:64].tolist()


@pytest.mark.parametrize("inlining", ["__forceinline__", pytest.param("__noinline__", marks=pytest.mark.sweep)])
@pytest.mark.parametrize(
    "arch", [pytest.param(arch, marks=() if arch in ARCHS else pytest.mark.sweep) for arch in FAMILIES]
)
@pytest.mark.parametrize("release", RELEASES)
def test_the_reader_gets_each_value(release, arch, inlining):
    assert passed_values(release, arch, inlining) == [123] * 32


@pytest.mark.parametrize("arch", ARCHS[:3])
def test_llvm_alone_loses_the_wait(arch, monkeypatch):
    monkeypatch.setattr(Requests, "generate", functools.partialmethod(Requests.generate, without=("waits",)))
    with pytest.raises(KernelFault, match="set the flag without waiting for that write"):
        passed_values("store", arch)
