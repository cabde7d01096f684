"""Checks a launch's shape before a driver sees it.

HIP's own checks are incomplete (it compares only the dynamic shared memory with the limit), and its error codes for
these mistakes differ between releases.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any

from ptxc.errors import UsageError
from ptxc.objects.contents import KernelInfo
from ptxc.runtime.backend import DeviceInfo
from ptxc.targets import LARGEST_DYNAMIC_STACK, MAX_BLOCK_THREADS, Dim3

Shape = int | Sequence[int]
_MAX_GRID = (2**31 - 1, 65535, 65535)


def three_dimensions(shape: Any, what: str) -> Dim3:
    try:
        extents = [_integer(extent) for extent in (shape if _is_sequence(shape) else [shape])]
    except TypeError:
        extents = []
    if not 1 <= len(extents) <= 3:
        raise UsageError(f"the {what} is an int or a tuple of one to three ints, not {shape!r}")
    if min(extents) < 1:
        raise UsageError(f"each dimension of the {what} must be at least 1, but it is {shape!r}")
    x, y, z = [*extents, 1, 1][:3]
    return x, y, z


def check_launch(
    kernel: KernelInfo, device: DeviceInfo, grid: Shape, block: Shape, shared_bytes: int
) -> tuple[Dim3, Dim3, int]:
    blocks, threads = three_dimensions(grid, "grid"), three_dimensions(block, "block")
    _check_block(kernel, threads)
    _check_grid(device, blocks, threads)
    _check_stack(kernel)
    return blocks, threads, _check_shared(kernel, device, shared_bytes)


def _check_block(kernel: KernelInfo, block: Dim3) -> None:
    name, count = kernel.source_name, math.prod(block)
    if kernel.required_block and block != kernel.required_block:
        raise UsageError(f"`{name}` was compiled for blocks of exactly {kernel.required_block}, not {block}")
    if count > MAX_BLOCK_THREADS:
        raise UsageError(f"a block has at most {MAX_BLOCK_THREADS} threads, but {block} has {count}")
    if count > kernel.max_block:
        raise UsageError(
            f"`{name}` was compiled for blocks of at most {kernel.max_block} threads, but {block} has {count}"
        )


def _check_grid(device: DeviceInfo, grid: Dim3, block: Dim3) -> None:
    for axis, blocks, threads, limit in zip("xyz", grid, block, _MAX_GRID, strict=True):
        if blocks > limit:
            raise UsageError(f"a grid has at most {limit:,} blocks in {axis}, not {blocks:,}")
        if device.max_grid_threads and blocks * threads > device.max_grid_threads:
            raise UsageError(
                f"an AMD GPU runs at most {device.max_grid_threads:,} threads in {axis}, but {blocks:,} blocks of "
                f"{threads} make {blocks * threads:,}: use a grid-stride loop, or spread the grid over y"
            )


def _check_stack(kernel: KernelInfo) -> None:
    if kernel.dynamic_stack and kernel.scratch_bytes > LARGEST_DYNAMIC_STACK:
        raise UsageError(
            f"`{kernel.source_name}` has a dynamic stack of {kernel.scratch_bytes} bytes, which HIP may cut to "
            f"{LARGEST_DYNAMIC_STACK}: compile it with this ptxc, which makes a stack of that size a fixed one"
        )


def _check_shared(kernel: KernelInfo, device: DeviceInfo, shared_bytes: int) -> int:
    try:
        dynamic = _integer(shared_bytes)
    except TypeError:
        dynamic = -1
    if dynamic < 0:
        raise UsageError(f"shared_bytes is a number of bytes, not {shared_bytes!r}")
    if kernel.shared_bytes + dynamic > device.shared_bytes:
        raise UsageError(
            f"`{kernel.source_name}` needs {kernel.shared_bytes + dynamic} bytes of shared memory "
            f"({kernel.shared_bytes} static and {dynamic} dynamic), but {device.arch} has {device.shared_bytes}"
        )
    return dynamic


def _is_sequence(value: object) -> bool:
    return isinstance(value, (tuple, list)) or getattr(value, "ndim", 0) == 1


def _integer(value: Any) -> int:
    if isinstance(value, bool):
        raise TypeError
    return operator.index(value)
