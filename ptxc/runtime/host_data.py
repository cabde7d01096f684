"""Users' arrays on the host, as the flat native bytes that a device holds."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ptxc.errors import UsageError
from ptxc.runtime import dlpack


def element_type(dtype: DTypeLike) -> np.dtype[Any]:
    """The little-endian form of a dtype whose values are plain bytes."""
    if isinstance(dtype, str) and dtype.startswith(("bfloat", "float8")):
        import ml_dtypes  # noqa: F401  (importing it teaches NumPy these names)
    try:
        element = np.dtype(dtype)
    except TypeError as error:
        raise UsageError(str(error)) from None
    if element.hasobject:
        raise UsageError("an array of Python objects has no form on a device: give it a numeric dtype")
    native = element.newbyteorder("=")  # `isnative` overlooks a field that is an array
    return element if element == native else native


def array_layout(shape: Any, dtype: DTypeLike) -> tuple[tuple[int, ...], np.dtype[Any]]:
    try:
        extents = tuple(map(operator.index, shape if isinstance(shape, (tuple, list)) else (shape,)))
    except TypeError:
        raise UsageError(f"a shape is an int or a tuple of ints, not {shape!r}") from None
    if any(extent < 0 for extent in extents):
        raise UsageError(f"a shape cannot be negative: {shape!r}")
    element = element_type(dtype)
    return extents + element.shape, element.base


def host_view(value: Any) -> NDArray[Any]:
    """A NumPy array over the same memory, wherever the value has memory of its own."""
    if isinstance(value, (np.ndarray, np.generic)):
        return np.asarray(value)
    if isinstance(value, bytes):
        return np.frombuffer(value, np.uint8)
    if is_on_gpu(value):
        raise UsageError(f"this {type(value).__name__} is on a GPU already: pass it to the kernel as it is")
    if hasattr(value, "__dlpack__"):  # NumPy's own importer knows neither bfloat16 nor the 8-bit floats
        return dlpack.take(value, stream=None).on_host()
    try:
        return np.asarray(value)
    except (ValueError, TypeError) as error:
        raise UsageError(f"cannot make an array of this {type(value).__name__}: {error}") from None


def host_array(value: Any, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """The value in C order and native byte order; a copy only where it was not."""
    view = host_view(value)
    element = element_type(view.dtype if dtype is None else dtype)
    try:
        return np.asarray(view, element, order="C")
    except (ValueError, TypeError) as error:
        raise UsageError(f"cannot convert {view.dtype} to {element}: {error}") from None


def flat_bytes(array: NDArray[Any]) -> memoryview:
    """A view of a non-empty array in C order. Not every dtype supports the buffer protocol, but uint8 does."""
    return array.reshape(-1).view(np.uint8).data


def is_on_gpu(value: object) -> bool:
    if hasattr(value, "__dlpack_device__"):
        return int(value.__dlpack_device__()[0]) in dlpack.GPU_KINDS
    return hasattr(value, "__cuda_array_interface__")
