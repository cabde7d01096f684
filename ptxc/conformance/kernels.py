"""Shorthand for the suite's whole kernels, each of which lies beside its case file under its own name."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ptxc.conformance.case import Case, Output
from ptxc.conformance.probes import unwritten

Shape = int | tuple[int, ...]


def kernel(name: str, grid: Shape, block: Shape, *args: object, **keywords: Any) -> Case:
    return Case(name=name, source=f"{name}.cu", kernel=name, grid=grid, block=block, args=args, **keywords)


def exact(reference: ArrayLike, dtype: Any = None, **keywords: Any) -> Output:
    """An output that the kernel fills, whose type is the reference's unless given."""
    values = np.asarray(reference)
    return Output(unwritten(values.shape or 1, dtype or values.dtype), reference=values, **keywords)


def close(reference: NDArray[Any], rtol: float = 1e-6, atol: ArrayLike = 0, dtype: Any = np.float32) -> Output:
    return Output(unwritten(reference.shape or 1, dtype), reference=reference, rtol=rtol, atol=atol)


def sum_error(magnitude: NDArray[Any]) -> NDArray[Any]:
    """What a sum in f32 may be off by, in any order, given the sum of its terms' magnitudes."""
    return np.asarray(1e-6 * magnitude)


def wide(*arrays: NDArray[Any]) -> list[NDArray[np.float64]]:
    return [array.astype(np.float64) for array in arrays]
