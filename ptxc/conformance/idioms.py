"""Kernels of the form `k(const unsigned *in, unsigned *out)`, whose launch is written in their first line."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ptxc.conformance.case import Case, Output
from ptxc.errors import UsageError

_LAUNCH = re.compile(r"// grid=([\d,]+) block=([\d,]+) shared=(\d+) out=(\d+)\b")


def seeded_input() -> NDArray[np.uint32]:
    """4,096 words of SplitMix64, which no version of NumPy changes."""
    u = np.uint64
    x = np.arange(1, 4097, dtype=u) * u(0x9E3779B97F4A7C15)
    x = (x ^ (x >> u(30))) * u(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> u(27))) * u(0x94D049BB133111EB)
    return np.asarray((x ^ (x >> u(31))) >> u(32), np.uint32)


def idiom(source: Path) -> Case:
    """`out` starts as zeros, and must end as NAME.npy, which holds what an NVIDIA GPU left there."""
    launch = _LAUNCH.match(source.read_text(encoding="utf-8"))
    if not launch:
        raise UsageError(f"{source.name} must start with `// grid=X,Y,Z block=X,Y,Z shared=BYTES out=WORDS`")
    grid, block = (tuple(map(int, shape.split(","))) for shape in launch.group(1, 2))
    out = Output(np.zeros(int(launch[4]), np.uint32), reference=np.load(source.with_suffix(".npy")))
    arguments = [seeded_input(), out]
    return Case(
        name=source.stem, source=source, kernel="k", grid=grid, block=block, shared_bytes=int(launch[3]), args=arguments
    )
