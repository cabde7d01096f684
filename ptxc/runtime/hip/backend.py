"""The launcher's core for AMD GPUs: the same code over hip-python and over ctypes."""

from __future__ import annotations

import os
import sys
from typing import Any

from ptxc.errors import DeviceError, NoDeviceError, ToolchainError, UsageError
from ptxc.runtime.backend import DeviceInfo
from ptxc.runtime.gpu_backend import GpuBackend, LoadedModule
from ptxc.runtime.hip.binding import FUNCTIONS, Binding, CtypesBinding
from ptxc.runtime.hip.library import load_library
from ptxc.targets import TARGETS

_BINDING_SETTING = "PTXC_HIP_BINDING"
_NO_DEVICE = 100
_KERNEL_DRIVER = "/dev/kfd"
_FILTERS = ("HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES")


class Runtime:
    """HIP's library, before any GPU is chosen. Raises NoDeviceError where ROCm is missing."""

    def __init__(self, binding: str | None = None) -> None:
        wanted = binding or os.environ.get(_BINDING_SETTING) or None
        if wanted not in (None, "hip-python", "ctypes"):
            raise UsageError(f"the HIP binding is `hip-python` or `ctypes`, not {wanted!r}")
        library = load_library()
        self.path: str = library._name
        self.binding = _bind(library, wanted)
        (number,) = self.call("hipRuntimeGetVersion")
        self.version = f"{number // 10**7}.{number // 10**5 % 100}.{number % 10**5}"

    def call(self, function: str, *inputs: int | bytes) -> tuple[Any, ...]:
        answer = self.binding.call(function, *inputs)
        self._check(function, answer[0])
        return answer[1:]

    def devices(self) -> list[DeviceInfo]:
        """At least one. Raises NoDeviceError where ROCm finds no GPU."""
        (status,) = self.binding.call("hipInit", 0)
        status, count = (status, 0) if status else self.binding.call("hipGetDeviceCount")
        if status or not count:
            reason = _why(self.binding.describe_error(status or _NO_DEVICE))
            raise NoDeviceError(f"no AMD GPU was found, although ROCm is installed (HIP {self.version}): {reason}")
        return [self._describe(index) for index in range(count)]

    def _describe(self, index: int) -> DeviceInfo:
        status, found = self.binding.properties(index)
        self._check("hipGetDeviceProperties", status)
        arch = found.target_id.partition(":")[0]
        driver = f"HIP {self.version}"
        return DeviceInfo(f"hip:{index}", found.name, arch, driver, found.shared_bytes, memory_bytes=found.memory_bytes)

    def _check(self, function: str, status: int) -> None:
        if status:
            self.binding.call("hipGetLastError")  # clears it, or PyTorch would report it as its own
            raise DeviceError(f"{function} failed: {self.binding.describe_error(status)}")


class HipBackend(GpuBackend):
    functions = FUNCTIONS
    end_of_extra = 3

    def __init__(self, index: int | None = None, *, binding: str | None = None) -> None:
        """With no index, the first GPU that ptxc can compile for, or else the first."""
        self.runtime = Runtime(binding)
        found = self.runtime.devices()
        if index is None:
            index = next((number for number, gpu in enumerate(found) if gpu.arch in TARGETS), 0)
        if not 0 <= index < len(found):
            raise NoDeviceError(f"there is no hip:{index}; this machine has {', '.join(map(str, found))}")
        self._index = index
        self.info = found[index]

    def load(self, image: bytes) -> LoadedModule:
        return LoadedModule(self.call("hipModuleLoadData", image)[0], image)

    def call(self, function: str, *inputs: int | bytes) -> tuple[Any, ...]:
        # The current GPU belongs to the thread, and other libraries count on finding it as they left it.
        (previous,) = self.runtime.call("hipGetDevice")
        if previous == self._index:
            return self.runtime.call(function, *inputs)
        self.runtime.call("hipSetDevice", self._index)
        try:
            return self.runtime.call(function, *inputs)
        finally:
            self.runtime.call("hipSetDevice", previous)


def hip_devices(*, binding: str | None = None) -> list[DeviceInfo]:
    return Runtime(binding).devices()


def _bind(library: Any, wanted: str | None) -> Binding:
    if wanted != "ctypes":
        try:
            from ptxc.runtime.hip.hip_python import HipPythonBinding
        except ImportError as error:
            if wanted:
                raise ToolchainError(f"hip-python cannot be imported ({error}); the `ctypes` binding can") from None
        else:
            return HipPythonBinding(library)
    return CtypesBinding(library)


def _why(problem: str) -> str:
    if sys.platform == "linux" and not os.path.exists("/dev/dxg"):  # WSL reaches the GPU through that instead
        if not os.path.exists(_KERNEL_DRIVER):
            return (
                f"{_KERNEL_DRIVER} does not exist, so there is no card or the amdgpu driver is not loaded "
                f"(a container needs `--device {_KERNEL_DRIVER} --device /dev/dri`)"
            )
        if not os.access(_KERNEL_DRIVER, os.R_OK | os.W_OK):
            return f"you may not open {_KERNEL_DRIVER}; join the `render` and `video` groups, and log in again"
    hidden = [f"{name}={os.environ[name]!r}" for name in _FILTERS if name in os.environ]
    return f"{problem}; {' and '.join(hidden)} may be hiding it" if hidden else problem
