"""The launch notations of Numba and CuPy, for anything that has a `launch` method."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from ptxc.errors import UsageError
from ptxc.runtime.geometry import Shape


class Launchable(ABC):
    @abstractmethod
    def launch(
        self, grid: Shape, block: Shape, args: Sequence[object] = (), *, shared_bytes: int = 0, stream: object = None
    ) -> None: ...

    def __call__(
        self, grid: Shape, block: Shape, args: Sequence[object] = (), *, shared_bytes: int = 0, stream: object = None
    ) -> None:
        """`kernel(grid, block, args)`, as in CuPy."""
        self.launch(grid, block, args, shared_bytes=shared_bytes, stream=stream)

    def __getitem__(self, configuration: tuple[Any, ...]) -> Callable[..., None]:
        """`kernel[grid, block](*args)` or `kernel[grid, block, stream, shared_bytes](*args)`, as in Numba."""
        if not isinstance(configuration, tuple) or not 2 <= len(configuration) <= 4:
            raise UsageError("a launch is kernel[grid, block](...) or kernel[grid, block, stream, shared_bytes](...)")
        grid, block, *rest = configuration
        stream = rest[0] if rest else None
        shared_bytes = rest[1] if len(rest) > 1 else 0
        if isinstance(stream, int) and stream:
            # CUDA's <<< >>> has the two the other way round, and a driver would follow that number as a pointer.
            raise UsageError(
                f"the third item is the stream, not {stream}: write kernel[grid, block, 0, shared_bytes](...), "
                "or give a raw stream handle to kernel.launch(..., stream=handle)"
            )
        return lambda *args: self.launch(grid, block, args, shared_bytes=shared_bytes, stream=stream)
