"""The benchmark's kernels: the whole CUDA kernels of the conformance suite, with their launches and results."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ptxc.conformance.execution import build
from ptxc.conformance.nvidia import nvidia_ptx
from ptxc.conformance.planning import plan
from ptxc.conformance.recordings import read_recordings
from ptxc.conformance.suite import load_suite, own_suite, select
from ptxc.conformance.trial import Program, Trial

_KINDS = {"s": "int", "u": "uint", "f": "float"}


def benchmark_kernels(patterns: Sequence[str] = ()) -> list[Trial]:
    """Patterns narrow the list while tuning. Published figures use none."""
    folders = [own_suite() / name for name in ("kernels", "sync", "tensor")]
    entries = [entry for folder in folders for entry in load_suite(folder).entries]
    recordings = read_recordings(own_suite() / "recordings")
    trials = (plan(entry, recordings) for entry in select(entries, patterns))
    return [trial for trial in trials if trial.program.lang == "cuda"]


def as_nvidia_ptx(program: Program) -> Program:
    """The same program as nvcc, or else NVRTC, compiles it for sm_80."""
    return Program(nvidia_ptx(program, "sm_80"), "ptx", program.path.removesuffix(".cu") + ".ptx", {})


def with_typed_numbers(trial: Trial, arch: str) -> Trial:
    """Neither PTX nor a peer's code object says whether a parameter is a float, so the source's types are applied."""
    code = build(trial.program, arch, {"frontend": "clang"})
    assert not isinstance(code, str)
    parameters = code.kernels[trial.launch.kernel or next(iter(code.kernels))].parameters
    arguments = tuple(
        np.array(value, f"{_KINDS.get(parameter.type[0], 'uint')}{8 * parameter.size}").tobytes()
        if isinstance(value, int | float)
        else value
        for parameter, value in zip(parameters, trial.launch.arguments, strict=True)
    )
    return trial._replace(launch=trial.launch._replace(arguments=arguments))
