"""The few primitives that HIP, CUDA and the simulator each supply. `Device` builds everything else on them.

A back end trusts its caller: sizes, names and launch shapes have been checked already. It raises `DeviceError`.
This module needs only the standard library, because the conformance bundle carries it to machines that have no more.
"""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from ptxc.targets import Dim3

Handle = Any  # whatever a back end uses for a module, kernel or event; only that back end looks inside
DEFAULT_STREAM = 0


class DeviceInfo(NamedTuple):
    """What a device is, and how large a launch it takes."""

    id: str  # what `ptxc.open_device` takes: "hip:0", "sim:gfx1200", "cuda:0"
    name: str  # the card's own name
    arch: str  # "gfx1200", with no feature suffixes; "sm_90" on NVIDIA
    driver: str  # the driver or runtime, with its version
    shared_bytes: int  # the most for one block, static and dynamic together
    simulated: bool = False
    memory_bytes: int | None = None
    max_grid_threads: int | None = 2**32 - 1  # in one dimension: AMD's dispatch packet counts threads, in 32 bits

    def __str__(self) -> str:
        return f"{self.id} ({'simulated on the CPU, not a GPU' if self.simulated else f'{self.name}, {self.arch}'})"


class Backend(ABC):
    info: DeviceInfo

    @abstractmethod
    def allocate(self, size: int) -> int:
        """The address of `size` > 0 fresh bytes, aligned to 256."""

    @abstractmethod
    def free(self, address: int) -> None: ...

    @abstractmethod
    def write(self, address: int, data: memoryview) -> None:
        """Copy a non-empty, flat view of bytes to any address inside an allocation or a variable, and wait."""

    @abstractmethod
    def read(self, address: int, into: memoryview) -> None:
        """Fill a non-empty, flat, writable view of bytes, and wait."""

    @abstractmethod
    def load(self, image: bytes) -> Handle:
        """Load one code object. Each load has variables of its own."""

    @abstractmethod
    def unload(self, module: Handle) -> None: ...

    @abstractmethod
    def find_kernel(self, module: Handle, symbol: str) -> Handle: ...

    @abstractmethod
    def find_variable(self, module: Handle, symbol: str) -> tuple[int, int]:
        """Its address and size."""

    @abstractmethod
    def launch(self, kernel: Handle, grid: Dim3, block: Dim3, shared_bytes: int, arguments: bytes, stream: int) -> None:
        """Start a kernel. `grid` counts blocks, `shared_bytes` is the dynamic part, `arguments` the explicit ones."""

    @abstractmethod
    def synchronize(self) -> None:
        """Wait for every stream."""

    @abstractmethod
    def create_stream(self) -> int: ...

    @abstractmethod
    def destroy_stream(self, stream: int) -> None: ...

    @abstractmethod
    def synchronize_stream(self, stream: int) -> None: ...

    @abstractmethod
    def record_event(self, stream: int) -> Handle:
        """A new event, which happens once the stream has done what it holds now."""

    @abstractmethod
    def destroy_event(self, event: Handle) -> None: ...

    @abstractmethod
    def synchronize_event(self, event: Handle) -> None: ...

    @abstractmethod
    def wait_for_event(self, stream: int, event: Handle) -> None:
        """Hold back the stream's later work until the event has happened. The host does not wait."""

    @abstractmethod
    def elapsed_milliseconds(self, start: Handle, end: Handle) -> float:
        """Between two events that have happened."""


class SynchronousBackend(Backend):
    """For a back end whose `launch` returns only when the kernel has ended: nothing is ever left to wait for."""

    _last_stream = DEFAULT_STREAM

    def synchronize(self) -> None:
        pass

    def create_stream(self) -> int:
        self._last_stream += 1
        return self._last_stream

    def destroy_stream(self, stream: int) -> None:
        pass

    def synchronize_stream(self, stream: int) -> None:
        pass

    def record_event(self, stream: int) -> float:
        return time.perf_counter()

    def destroy_event(self, event: float) -> None:
        pass

    def synchronize_event(self, event: float) -> None:
        pass

    def wait_for_event(self, stream: int, event: float) -> None:
        pass

    def elapsed_milliseconds(self, start: float, end: float) -> float:
        return (end - start) * 1000
