"""Kernels that LLVM alone would get wrong on a real card, in ways that only waits and caches show."""

import functools
from pathlib import Path

import numpy as np
import pytest
from support.cuda_sources import program

from ptxc import passes
from ptxc.amdgpu.worker_pool import Requests
from ptxc.sim.faults import KernelFault
from ptxc.sim.hazards import static

KERNELS = Path(__file__).with_name("kernels")
ARCHS = ("gfx1010", "gfx1030", "gfx1100", "gfx1200", "gfx908", "gfx90a", "gfx942")
T = np.arange(256)


def relax(run):
    expected = T % 7
    for _ in range(3):
        expected = np.roll(expected, 1) + np.roll(expected, -1)
    assert run("relax", np.float32(T % 7), 3, block=256)[0].tolist() == expected.tolist()
    x, y = run("global_steps", np.float32(T), np.float32(T * 0), 2, block=256)
    assert (x.tolist(), y.tolist()) == (((T + 2) % 256 + 2).tolist(), ((T + 1) % 256 + 1).tolist())


def stream(run):
    data, progress = run("stream", np.zeros(768, np.int32), np.zeros(256, np.int32), 3, block=256)
    assert data.tolist() == np.repeat([0, 1, 2], 256).tolist() and set(progress) == {2}


def exchange(run):
    def out(kernel):
        return run(kernel, np.full(32, 5, np.float32), np.zeros(128, np.float32), block=128)[1].tolist()

    assert out("pass") == [12] * 128
    assert out("roles") == [0] * 32 + [3] * 96
    assert out("split") == [0] * 32 + [6] * 96


def ticket(run):
    assert run("ticket", np.zeros(4, np.int32), grid=4)[0].tolist() == [0, 42, 42, 42]


def trap(run):
    assert run("k", np.int64(T[:4]), np.int64(2**32), 0, block=4)[0].tolist() == (T[:4] + 2**32 + 1).tolist()


def publish(run):
    data, _, flags = run("publish", np.zeros(64, np.int32), np.int32(T[:64] - 1), np.zeros(64, np.int32), block=64)
    assert set(data) == {42} and flags.tolist() == [1] * 63 + [0]


def sums(run):
    a, c, b, d = 1, 2, 3, 1
    for _ in range(3):
        a, c = a * b, c * d
        b, d = b + c, d + a
    assert run("sums", np.float32([1, 2, 3, 1]))[0].tolist() == [a, c, b, d]


RUNS = {
    "loop_barrier": relax,
    "loop_fence": stream,
    "restrict_sync": exchange,
    "ticket": ticket,
    "trap11": trap,
    "unlock": publish,
    "vopd": sums,
}
ROUTES = [("builtin", None), ("clang", None)]
OTHER_LEVELS = [(frontend, level) for frontend in ("builtin", "clang") for level in (0, 1, 2)]


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("name", RUNS)
@pytest.mark.parametrize(
    ("frontend", "level"), [*ROUTES, *(pytest.param(*route, marks=pytest.mark.sweep) for route in OTHER_LEVELS)]
)
def test_both_checks_accept(name, arch, frontend, level):
    built = program((KERNELS / f"{name}.cu").read_text(), arch=arch, frontend=frontend, opt_level=level, fmad=False)
    assert static.check(built.code.hsaco) == []
    RUNS[name](built.run)


@pytest.mark.parametrize(
    ("name", "archs", "kind", "reason"),
    [
        # On gfx908 LLVM drains every counter at a barrier, so it loses no wait there.
        (
            "loop_barrier",
            [*ARCHS[:4], *ARCHS[5:]],
            "missing-wait",
            "a barrier is reached while a write to shared memory",
        ),
        ("loop_fence", ARCHS[:3], "missing-wait", "a fence is passed while a write to global memory"),
        ("unlock", ["gfx942", "gfx950"], "missing-wait", "while a write-back of the L2 cache"),
        ("restrict_sync", ARCHS[:3], "stale-read", "the scalar cache"),
        ("ticket", ARCHS[:4], "stale-read", "the scalar cache"),
        ("vopd", ["gfx1100", "gfx1150"], None, "dual-issue hazard"),
    ],
)
def test_the_fault_shows_without_its_cure(name, archs, kind, reason, monkeypatch):
    """The simulator finds stale reads, the static check finds the dual-issue hazard, and both find missing waits."""
    without = functools.partialmethod(Requests.generate, without=("waits", "dual_issue"))
    monkeypatch.setattr(Requests, "generate", without)
    # The scheduler's loop would hide the order of the accesses from LLVM, and so avoid a scalar load by chance.
    for step in (passes.coherence, passes.barrier_scopes, passes.independent_threads):
        monkeypatch.setattr(step, "run", lambda module, target, options: None)
    for arch in archs:
        built = program((KERNELS / f"{name}.cu").read_text(), arch=arch, frontend="builtin", fmad=False)
        assert any(reason in finding.reason for finding in static.check(built.code.hsaco)) == (kind != "stale-read")
        if kind:
            with pytest.raises(KernelFault, match=reason) as caught:
                RUNS[name](built.run)
            assert caught.value.kind == kind
