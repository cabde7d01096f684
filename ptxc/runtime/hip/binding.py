"""The part of HIP's C API that the launcher uses, and the ctypes way to reach it."""

from __future__ import annotations

import ctypes
import struct
from typing import Any, NamedTuple, Protocol

from ptxc.runtime.c_library import INT, POINTER, TEXT, UNSIGNED, CLibrary, Signature
from ptxc.runtime.gpu_backend import signatures_by_function

FUNCTIONS = {
    "allocate": "hipMalloc",
    "free": "hipFree",
    "write": "hipMemcpyHtoD",
    "read": "hipMemcpyDtoH",
    "unload": "hipModuleUnload",
    "find_kernel": "hipModuleGetFunction",
    "find_variable": "hipModuleGetGlobal",
    "launch": "hipModuleLaunchKernel",
    "synchronize": "hipDeviceSynchronize",
    "create_stream": "hipStreamCreateWithFlags",
    "destroy_stream": "hipStreamDestroy",
    "synchronize_stream": "hipStreamSynchronize",
    "create_event": "hipEventCreateWithFlags",
    "record_event": "hipEventRecord",
    "destroy_event": "hipEventDestroy",
    "synchronize_event": "hipEventSynchronize",
    "wait_for_event": "hipStreamWaitEvent",
    "elapsed_milliseconds": "hipEventElapsedTime",
}
_GET_PROPERTIES = "hipGetDevicePropertiesR0600"  # new in ROCm 6.0, which makes that the oldest release we take
_SIGNATURES = {
    **signatures_by_function(FUNCTIONS),
    "hipInit": Signature((), (UNSIGNED,)),
    "hipRuntimeGetVersion": Signature((INT,), ()),
    "hipGetDeviceCount": Signature((INT,), ()),
    "hipGetDevice": Signature((INT,), ()),
    "hipSetDevice": Signature((), (INT,)),
    "hipGetLastError": Signature((), ()),
    "hipModuleLoadData": Signature((POINTER,), (POINTER,)),
    _GET_PROPERTIES: Signature((), (POINTER, INT)),
}
# hipDeviceProp_tR0600, of which we want name, totalGlobalMem, sharedMemPerBlock and gcnArchName.
_PROPERTIES = struct.Struct("<256s32xQQ856x256s56x")


class Properties(NamedTuple):
    name: str
    memory_bytes: int
    shared_bytes: int
    target_id: str


class Binding(Protocol):
    """Pointers and handles are integers, and each answer starts with HIP's status."""

    name: str

    def call(self, name: str, *inputs: int | bytes) -> tuple[Any, ...]: ...

    def properties(self, index: int) -> tuple[int, Properties]: ...

    def describe_error(self, status: int) -> str: ...


class CtypesBinding(CLibrary):
    name = "ctypes"

    def __init__(self, library: ctypes.CDLL) -> None:
        super().__init__(library, _SIGNATURES)
        text_of = ctypes.CFUNCTYPE(TEXT, INT)
        self._describers = [text_of((name, library)) for name in ("hipGetErrorString", "hipGetErrorName")]

    def properties(self, index: int) -> tuple[int, Properties]:
        buffer = ctypes.create_string_buffer(_PROPERTIES.size)
        (status,) = self.call(_GET_PROPERTIES, ctypes.addressof(buffer), index)
        name, memory_bytes, shared_bytes, target_id = _PROPERTIES.unpack(buffer.raw)
        return status, Properties(_text(name), memory_bytes, shared_bytes, _text(target_id))

    def describe_error(self, status: int) -> str:
        meaning, name = (_text(describe(status) or b"") for describe in self._describers)
        return f"{meaning} ({name}, {status})"


def _text(data: bytes) -> str:
    return data.partition(b"\0")[0].decode(errors="replace")
