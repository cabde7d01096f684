"""The benchmark's kernels: every CUDA case of the conformance suite, with its launch and its expected results."""

from __future__ import annotations

from collections.abc import Sequence

from ptxc.conformance.nvidia import nvidia_ptx
from ptxc.conformance.planning import plan
from ptxc.conformance.recordings import read_recordings
from ptxc.conformance.suite import load_suite, own_suite, select
from ptxc.conformance.trial import Program, Trial


def benchmark_kernels(patterns: Sequence[str] = ()) -> list[Trial]:
    """Patterns narrow the list while tuning. Published figures use none."""
    folders = sorted({source.parent for source in own_suite().rglob("*.cu")})
    entries = [entry for folder in folders for entry in load_suite(folder).entries]
    recordings = read_recordings(own_suite() / "recordings")
    trials = (plan(entry, recordings) for entry in select(entries, patterns))
    return [trial for trial in trials if trial.program.lang == "cuda"]


def as_nvidia_ptx(program: Program) -> Program:
    """The same program as nvcc, or else NVRTC, compiles it for sm_80."""
    return Program(nvidia_ptx(program, "sm_80"), "ptx", program.path.removesuffix(".cu") + ".ptx", {})
