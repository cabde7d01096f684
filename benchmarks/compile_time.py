"""Compile time and memory, with the cache off: against hipRTC and clang, against LLVM itself, and as the input grows.

Each time is the least wall-clock time of several runs, and the things compared take turns.

    python -m benchmarks time
"""

from __future__ import annotations

import functools
import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import ptxc
from benchmarks import large_modules
from benchmarks.kernels import as_nvidia_ptx, benchmark_kernels
from benchmarks.peers import Clang, HipRtc, PeerRefused
from ptxc import api
from ptxc.amdgpu.llvm_module import write_part
from ptxc.amdgpu.parts import split
from ptxc.conformance.trial import Program
from ptxc.driver import pipeline
from ptxc.driver.inputs import Inputs
from ptxc.targets import find_target

ARCH = "gfx1200"
_SAXPY = Path(__file__).parent.parent / "examples" / "saxpy.cu"
_LARGE_LINES, _SMALL_LINES = 60_000, 6_000
_PEAK_MEMORY = """
import resource, sys, ptxc
from ptxc.amdgpu.worker_pool import stop_workers
ptxc.compile_file(sys.argv[1], arch=sys.argv[2], jobs=2, cache=False)
stop_workers()
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss + 2 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Row(NamedTuple):
    what: str
    figure: str


def _faster(what: str, ours: float, theirs: float) -> Row:
    figure = f"{theirs / ours:.1f}x faster ({1000 * ours:,.0f} ms against {1000 * theirs:,.0f} ms)"
    return Row(what, figure)


def _best(runs: int, *actions: Callable[[], object]) -> list[float]:
    times: list[list[float]] = [[] for _ in actions]
    for _ in range(runs):
        for action, taken in zip(actions, times, strict=True):
            start = time.perf_counter()
            action()
            taken.append(time.perf_counter() - start)
    return [min(taken) for taken in times]


def _ours(program: Program, **options: object) -> Callable[[], object]:
    options = {"lang": program.lang, "name": program.path, "cache": False, **program.options, **options}
    return lambda: ptxc.compile(program.text, arch=ARCH, **options)


def _command(source: Path, *flags: str, cores: int | None = None) -> Callable[[], object]:
    command = [sys.executable, "-m", "ptxc", "compile", source, "--arch", ARCH, "--no-cache", "-o", os.devnull, *flags]
    chosen = sorted(os.sched_getaffinity(0))[:cores]
    return lambda: subprocess.run(
        command, check=True, capture_output=True, preexec_fn=lambda: os.sched_setaffinity(0, chosen)
    )


def _small_kernel(hiprtc: HipRtc, folder: Path) -> Iterator[Row]:
    cuda = Program(_SAXPY.read_text(), "cuda", str(_SAXPY), {})
    ptx = as_nvidia_ptx(cuda)
    peer, *warm = _best(10, lambda: hiprtc.compile(cuda, ARCH), _ours(ptx), _ours(cuda, frontend="builtin"))
    for name, seconds in zip(("PTX", "built-in CUDA"), warm, strict=True):
        yield _faster(f"saxpy from {name}, warm process, against hipRTC", seconds, peer)
    (folder / "saxpy.ptx").write_text(ptx.text)
    clang = Clang()
    run_clang = functools.partial(subprocess.run, clang.command(cuda, ARCH, folder / "peer.hsaco"), check=True)
    peer, *fresh = _best(6, run_clang, _command(folder / "saxpy.ptx"), _command(_SAXPY))
    for name, seconds in zip(("PTX", "CUDA"), fresh, strict=True):
        yield _faster(f"saxpy from {name}, fresh process, against clang", seconds, peer)


def _kernels(hiprtc: HipRtc, programs: Sequence[tuple[Program, Program]]) -> Iterator[Row]:
    times = []
    for cuda, ptx in programs:
        try:
            times.append(_best(2, functools.partial(hiprtc.compile, cuda, ARCH), _ours(ptx), _ours(cuda)))
        except PeerRefused:
            continue
    peer, *ours = map(statistics.geometric_mean, zip(*times, strict=True))
    for name, seconds in zip(("PTX", "CUDA"), ours, strict=True):
        yield _faster(f"{len(times)} programs from {name}, geometric mean, against hipRTC", seconds, peer)


def _inputs(text: str) -> Inputs:
    inputs = Inputs("ptx")
    inputs.add(text, "large.ptx")
    return inputs


def _beside_llvm(name: str, text: str) -> Row:
    job = api.new_job(ARCH, {"jobs": 1, "cache": False})
    (seconds,) = _best(1, lambda: api.build(_inputs(text), job))
    ratio = seconds / job.llvm_seconds
    return Row(f"{_SMALL_LINES:,} lines, {name}, against LLVM's own time", f"{ratio:.2f}x ({seconds:.1f} s)")


def _own_stages(text: str) -> None:
    job = api.new_job(ARCH, {})
    module = pipeline.lowered(_inputs(text), job)
    for part in split(module):
        write_part(module, part, find_target(ARCH), job.options)


def _peak_bytes(text: str) -> int:
    gc.collect()
    tracemalloc.start()
    try:
        _own_stages(text)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _growth(name: str, small: str, large: str) -> Row:
    scale = 10 * small.count("\n") / large.count("\n")  # whole kernels make the factor only about ten
    before, after = _best(3, lambda: _own_stages(small), lambda: _own_stages(large))
    slower, larger = scale * after / before, scale * _peak_bytes(large) / _peak_bytes(small)
    figure = f"{slower:.1f}x the time, {larger:.1f}x the memory"
    return Row(f"Ten times the input, {name}, our own stages", figure)


def _large_module(text: str, folder: Path) -> Iterator[Row]:
    path = folder / "large.ptx"
    path.write_text(text)
    mebibytes = int(subprocess.check_output([sys.executable, "-c", _PEAK_MEMORY, path, ARCH])) / 1024
    yield Row(f"{_LARGE_LINES:,} lines, peak memory with two workers", f"{mebibytes:.0f} MiB")
    one, two = _best(3, _command(path, "-j1", cores=1), _command(path, "-j2", cores=2))
    yield _faster(f"{_LARGE_LINES:,} lines, two cores against one", two, one)


def measure() -> list[Row]:
    hiprtc = HipRtc()
    sources = {trial.program.text: trial.program for trial in benchmark_kernels()}.values()
    programs = [(cuda, as_nvidia_ptx(cuda)) for cuda in sources]
    modules = [ptx.text for _, ptx in programs]
    shapes = {
        "many kernels": functools.partial(large_modules.many_kernels, large_modules.sample(modules, _SMALL_LINES)),
        "one long block": large_modules.long_kernel,
        "many blocks": large_modules.many_blocks,
    }
    with tempfile.TemporaryDirectory(prefix="ptxc-benchmark-") as folder:
        return [
            *_small_kernel(hiprtc, Path(folder)),
            *_kernels(hiprtc, programs),
            *(_beside_llvm(name, make(_SMALL_LINES)) for name, make in shapes.items()),
            *(_growth(name, make(_SMALL_LINES), make(_LARGE_LINES)) for name, make in shapes.items()),
            *_large_module(large_modules.many_kernels(modules, _LARGE_LINES), Path(folder)),
        ]


def report(rows: Sequence[Row]) -> str:
    lines = [f"| {row.what} | {row.figure} |" for row in rows]
    return "\n".join([f"| Compile time, {ARCH} | Measured |", "|---|---|", *lines])
