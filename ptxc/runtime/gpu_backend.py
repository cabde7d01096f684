"""The primitives on a real GPU. HIP's module API copies CUDA's driver API, so one class serves both.

Every call's status is checked. This module needs only the standard library.
"""

from __future__ import annotations

import ctypes
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

from ptxc.runtime.backend import Backend
from ptxc.runtime.c_library import FLOAT, POINTER, SIZE, TEXT, UNSIGNED, Signature
from ptxc.targets import Dim3

# By operation. Each vendor's back end says what its own function for it is called.
SIGNATURES = {
    "allocate": Signature((POINTER,), (SIZE,)),
    "free": Signature((), (POINTER,)),
    "write": Signature((), (POINTER, POINTER, SIZE)),
    "read": Signature((), (POINTER, POINTER, SIZE)),
    "unload": Signature((), (POINTER,)),
    "find_kernel": Signature((POINTER,), (POINTER, TEXT)),
    "find_variable": Signature((POINTER, SIZE), (POINTER, TEXT)),
    "launch": Signature((), (POINTER, *[UNSIGNED] * 7, POINTER, POINTER, POINTER)),
    "synchronize": Signature((), ()),
    "create_stream": Signature((POINTER,), (UNSIGNED,)),
    "destroy_stream": Signature((), (POINTER,)),
    "synchronize_stream": Signature((), (POINTER,)),
    "create_event": Signature((POINTER,), (UNSIGNED,)),
    "record_event": Signature((), (POINTER, POINTER)),
    "destroy_event": Signature((), (POINTER,)),
    "synchronize_event": Signature((), (POINTER,)),
    "wait_for_event": Signature((), (POINTER, POINTER, UNSIGNED)),
    "elapsed_milliseconds": Signature((FLOAT,), (POINTER, POINTER)),
}
_NO_FLAGS = 0
_BUFFER_POINTER, _BUFFER_SIZE = 1, 2  # the tags in a launch's `extra` list


class LoadedModule(NamedTuple):
    handle: int
    image: bytes  # HIP may read it again long after the load has returned


class GpuBackend(Backend):
    functions: ClassVar[Mapping[str, str]]
    end_of_extra: ClassVar[int]

    @abstractmethod
    def call(self, function: str, *inputs: int | bytes) -> tuple[Any, ...]:
        """Call the driver with this GPU as the thread's current one. Return the results, or raise DeviceError."""

    def allocate(self, size: int) -> int:
        return int(self._do("allocate", size)[0])

    def free(self, address: int) -> None:
        self._do("free", address)

    def write(self, address: int, data: memoryview) -> None:
        array_type = ctypes.c_char * len(data)
        source = array_type.from_buffer_copy(data) if data.readonly else array_type.from_buffer(data)
        self._do("write", address, ctypes.addressof(source), len(data))

    def read(self, address: int, into: memoryview) -> None:
        self._do("read", ctypes.addressof(ctypes.c_char.from_buffer(into)), address, len(into))

    def unload(self, module: LoadedModule) -> None:
        self._do("unload", module.handle)

    def find_kernel(self, module: LoadedModule, symbol: str) -> int:
        return int(self._do("find_kernel", module.handle, symbol.encode())[0])

    def find_variable(self, module: LoadedModule, symbol: str) -> tuple[int, int]:
        address, size = self._do("find_variable", module.handle, symbol.encode())
        return address, size

    def launch(self, kernel: int, grid: Dim3, block: Dim3, shared_bytes: int, arguments: bytes, stream: int) -> None:
        # The arguments go as one packed buffer: hip-python's own packing misplaces structs.
        buffer, size = ctypes.create_string_buffer(arguments), SIZE(len(arguments))
        tagged = (_BUFFER_POINTER, ctypes.addressof(buffer), _BUFFER_SIZE, ctypes.addressof(size), self.end_of_extra)
        extra = (POINTER * len(tagged))(*tagged)
        self._do("launch", kernel, *grid, *block, shared_bytes, stream, 0, ctypes.addressof(extra) if arguments else 0)

    def synchronize(self) -> None:
        self._do("synchronize")

    def create_stream(self) -> int:
        return int(self._do("create_stream", _NO_FLAGS)[0])

    def destroy_stream(self, stream: int) -> None:
        self._do("destroy_stream", stream)

    def synchronize_stream(self, stream: int) -> None:
        self._do("synchronize_stream", stream)

    def record_event(self, stream: int) -> int:
        event = int(self._do("create_event", _NO_FLAGS)[0])
        self._do("record_event", event, stream)
        return event

    def destroy_event(self, event: int) -> None:
        self._do("destroy_event", event)

    def synchronize_event(self, event: int) -> None:
        self._do("synchronize_event", event)

    def wait_for_event(self, stream: int, event: int) -> None:
        self._do("wait_for_event", stream, event, _NO_FLAGS)

    def elapsed_milliseconds(self, start: int, end: int) -> float:
        return float(self._do("elapsed_milliseconds", start, end)[0])

    def _do(self, operation: str, *inputs: int | bytes) -> tuple[Any, ...]:
        return self.call(self.functions[operation], *inputs)


def signatures_by_function(functions: Mapping[str, str]) -> dict[str, Signature]:
    return {functions[operation]: signature for operation, signature in SIGNATURES.items()}
