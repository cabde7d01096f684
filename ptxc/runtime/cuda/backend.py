"""The primitives on NVIDIA's driver library, through ctypes. The driver compiles the PTX."""

from __future__ import annotations

import ctypes
import os
from typing import Any

from ptxc.errors import DeviceError, NoDeviceError
from ptxc.runtime.backend import DeviceInfo
from ptxc.runtime.c_library import INT, POINTER, SIZE, TEXT, UNSIGNED, CLibrary, Signature
from ptxc.runtime.gpu_backend import GpuBackend, LoadedModule, signatures_by_function
from ptxc.targets import Dim3

_LIBRARY_SETTING = "PTXC_CUDA_LIBRARY"
_LIBRARY, _MANAGEMENT_LIBRARY = ("nvcuda.dll", "nvml.dll") if os.name == "nt" else ("libcuda.so.1", "libnvidia-ml.so.1")
_FUNCTIONS = {
    "allocate": "cuMemAlloc_v2",
    "free": "cuMemFree_v2",
    "write": "cuMemcpyHtoD_v2",
    "read": "cuMemcpyDtoH_v2",
    "unload": "cuModuleUnload",
    "find_kernel": "cuModuleGetFunction",
    "find_variable": "cuModuleGetGlobal_v2",
    "launch": "cuLaunchKernel",
    "synchronize": "cuCtxSynchronize",
    "create_stream": "cuStreamCreate",
    "destroy_stream": "cuStreamDestroy_v2",
    "synchronize_stream": "cuStreamSynchronize",
    "create_event": "cuEventCreate",
    "record_event": "cuEventRecord",
    "destroy_event": "cuEventDestroy_v2",
    "synchronize_event": "cuEventSynchronize",
    "wait_for_event": "cuStreamWaitEvent",
    "elapsed_milliseconds": "cuEventElapsedTime",
}
_SIGNATURES = {
    **signatures_by_function(_FUNCTIONS),
    "cuInit": Signature((), (UNSIGNED,)),
    "cuDriverGetVersion": Signature((INT,), ()),
    "cuGetErrorName": Signature((), (INT, POINTER)),
    "cuGetErrorString": Signature((), (INT, POINTER)),
    "cuDeviceGetCount": Signature((INT,), ()),
    "cuDeviceGet": Signature((INT,), (INT,)),
    "cuDeviceGetName": Signature((), (POINTER, INT, INT)),
    "cuDeviceGetAttribute": Signature((INT,), (INT, INT)),
    "cuDeviceTotalMem_v2": Signature((SIZE,), (INT,)),
    "cuDevicePrimaryCtxRetain": Signature((POINTER,), (INT,)),
    "cuCtxPushCurrent_v2": Signature((), (POINTER,)),
    "cuCtxPopCurrent_v2": Signature((POINTER,), ()),
    "cuModuleLoadDataEx": Signature((POINTER,), (TEXT, UNSIGNED, POINTER, POINTER)),
    "cuFuncSetAttribute": Signature((), (POINTER, INT, INT)),
}
_CAPABILITY_MAJOR, _CAPABILITY_MINOR, _MOST_SHARED_BYTES = 75, 76, 97  # device attributes
_MOST_DYNAMIC_SHARED_BYTES = 8  # a function attribute
_ERROR_LOG, _ERROR_LOG_SIZE = 5, 6  # options of the driver's compiler
_TEXT_BYTES = 8192


class Driver:
    """NVIDIA's library, before any GPU is chosen. Raises NoDeviceError where it or every GPU is missing."""

    def __init__(self) -> None:
        path = os.environ.get(_LIBRARY_SETTING) or _LIBRARY
        try:
            loaded = ctypes.CDLL(path)
        except OSError:
            raise NoDeviceError(f"NVIDIA's driver is not installed: {path} cannot be loaded") from None
        if hasattr(loaded, "ptxc_stand_in"):  # its results would be recorded as NVIDIA's
            raise NoDeviceError(f"`cuda:N` needs NVIDIA's driver, and {path} is ptxc's stand-in")
        self.library = CLibrary(loaded, _SIGNATURES)
        (status,) = self.library.call("cuInit", 0)
        if status or not self.call("cuDeviceGetCount")[0]:
            problem = f": {self._describe_error(status)}" if status else ""
            raise NoDeviceError(f"no NVIDIA GPU was found, although its driver is installed{problem}")

    def call(self, function: str, *inputs: int | bytes) -> tuple[Any, ...]:
        answer = self.library.call(function, *inputs)
        if answer[0]:
            raise DeviceError(f"{function} failed: {self._describe_error(answer[0])}")
        return answer[1:]

    def devices(self) -> list[DeviceInfo]:
        (number,) = self.call("cuDriverGetVersion")
        driver = f"NVIDIA {_release() or 'driver'}, CUDA {number // 1000}.{number % 1000 // 10}"
        return [self._describe(index, driver) for index in range(self.call("cuDeviceGetCount")[0])]

    def _describe(self, index: int, driver: str) -> DeviceInfo:
        (device,) = self.call("cuDeviceGet", index)
        name = ctypes.create_string_buffer(_TEXT_BYTES)
        self.call("cuDeviceGetName", ctypes.addressof(name), len(name), device)
        wanted = (_CAPABILITY_MAJOR, _CAPABILITY_MINOR, _MOST_SHARED_BYTES)
        major, minor, shared_bytes = (self.call("cuDeviceGetAttribute", attribute, device)[0] for attribute in wanted)
        return DeviceInfo(
            id=f"cuda:{index}",
            name=name.value.decode(errors="replace"),
            arch=f"sm_{major}{minor}",
            driver=driver,
            shared_bytes=shared_bytes,
            memory_bytes=self.call("cuDeviceTotalMem_v2", device)[0],
            max_grid_threads=None,
        )

    def _describe_error(self, status: int) -> str:
        meaning, name = TEXT(b"unknown error"), TEXT(b"")
        self.library.call("cuGetErrorString", status, ctypes.addressof(meaning))
        self.library.call("cuGetErrorName", status, ctypes.addressof(name))
        return f"{(meaning.value or b'').decode()} ({(name.value or b'').decode()}, {status})"


class CudaBackend(GpuBackend):
    """After a kernel faults, the driver fails every later call in this process."""

    functions = _FUNCTIONS
    end_of_extra = 0

    def __init__(self, index: int = 0) -> None:
        self._driver = Driver()
        found = self._driver.devices()
        if not 0 <= index < len(found):
            raise NoDeviceError(f"there is no cuda:{index}; this machine has {', '.join(map(str, found))}")
        self.info = found[index]
        (self._context,) = self._driver.call("cuDevicePrimaryCtxRetain", *self._driver.call("cuDeviceGet", index))

    def load(self, image: bytes) -> LoadedModule:
        log = ctypes.create_string_buffer(_TEXT_BYTES)
        options, values = (INT * 2)(_ERROR_LOG, _ERROR_LOG_SIZE), (POINTER * 2)(ctypes.addressof(log), len(log))
        try:
            (handle,) = self.call("cuModuleLoadDataEx", image, 2, ctypes.addressof(options), ctypes.addressof(values))
        except DeviceError as error:
            raise DeviceError(f"{error}\n{log.value.decode(errors='replace')}".strip()) from None
        return LoadedModule(handle, image)

    def launch(self, kernel: int, grid: Dim3, block: Dim3, shared_bytes: int, arguments: bytes, stream: int) -> None:
        if shared_bytes:  # more than 48 KiB in all has to be asked for
            self.call("cuFuncSetAttribute", kernel, _MOST_DYNAMIC_SHARED_BYTES, shared_bytes)
        super().launch(kernel, grid, block, shared_bytes, arguments, stream)

    def call(self, function: str, *inputs: int | bytes) -> tuple[Any, ...]:
        self._driver.call("cuCtxPushCurrent_v2", self._context)
        try:
            return self._driver.call(function, *inputs)
        finally:
            self._driver.library.call("cuCtxPopCurrent_v2")  # unchecked, so that it cannot hide the call's own error


def cuda_devices() -> list[DeviceInfo]:
    return Driver().devices()


def _release() -> str | None:
    """The driver's own number, such as 580.65.06, which only NVIDIA's management library tells."""
    try:
        management = ctypes.CDLL(_MANAGEMENT_LIBRARY)
    except OSError:
        return None
    if management.nvmlInit_v2():
        return None
    text = ctypes.create_string_buffer(_TEXT_BYTES)
    management.nvmlSystemGetDriverVersion(text, len(text))
    management.nvmlShutdown()
    return text.value.decode(errors="replace") or None
