"""Compile NVIDIA PTX and CUDA kernels to AMD GPU code objects, and run them.

The names in `__all__` are the public API. Every submodule is private and may change.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from ptxc.api import compile, compile_bundle, compile_file
from ptxc.diagnostics import Diagnostic
from ptxc.errors import (
    CodeObjectError,
    CompileError,
    DeviceError,
    Error,
    InternalError,
    NoDeviceError,
    ToolchainError,
    UsageError,
)
from ptxc.objects.code_object import CodeObject
from ptxc.support.imports import undone_if_cut_short
from ptxc.version import __version__

if TYPE_CHECKING:
    from ptxc.conformance.case import Case, Output
    from ptxc.objects.bundle import make_bundle, read_code_objects
    from ptxc.objects.contents import KernelInfo, Parameter, VariableInfo
    from ptxc.raw_kernel import RawKernel
    from ptxc.runtime.array import DeviceArray
    from ptxc.runtime.backend import DeviceInfo
    from ptxc.runtime.device import Device
    from ptxc.runtime.discovery import devices, open_device
    from ptxc.runtime.module import Kernel, Module, Variable
    from ptxc.runtime.staging import In, InOut, Out
    from ptxc.runtime.stream import Event, Stream

# Loaded on first use, so that `import ptxc` pays for neither NumPy, Lark nor LLVM. The modules that it does load keep
# `from __future__ import annotations` away from their NamedTuples, which would compile each annotation.
_LAZY: dict[str, str] = {
    "Case": "ptxc.conformance.case",
    "Device": "ptxc.runtime.device",
    "DeviceArray": "ptxc.runtime.array",
    "DeviceInfo": "ptxc.runtime.backend",
    "Event": "ptxc.runtime.stream",
    "In": "ptxc.runtime.staging",
    "InOut": "ptxc.runtime.staging",
    "Kernel": "ptxc.runtime.module",
    "KernelInfo": "ptxc.objects.contents",
    "Module": "ptxc.runtime.module",
    "Out": "ptxc.runtime.staging",
    "Output": "ptxc.conformance.case",
    "Parameter": "ptxc.objects.contents",
    "RawKernel": "ptxc.raw_kernel",
    "Stream": "ptxc.runtime.stream",
    "Variable": "ptxc.runtime.module",
    "VariableInfo": "ptxc.objects.contents",
    "devices": "ptxc.runtime.discovery",
    "make_bundle": "ptxc.objects.bundle",
    "open_device": "ptxc.runtime.discovery",
    "read_code_objects": "ptxc.objects.bundle",
}

__all__ = [
    "Case",
    "CodeObject",
    "CodeObjectError",
    "CompileError",
    "Device",
    "DeviceArray",
    "DeviceError",
    "DeviceInfo",
    "Diagnostic",
    "Error",
    "Event",
    "In",
    "InOut",
    "InternalError",
    "Kernel",
    "KernelInfo",
    "Module",
    "NoDeviceError",
    "Out",
    "Output",
    "Parameter",
    "RawKernel",
    "Stream",
    "ToolchainError",
    "UsageError",
    "Variable",
    "VariableInfo",
    "__version__",
    "compile",
    "compile_bundle",
    "compile_file",
    "devices",
    "make_bundle",
    "open_device",
    "read_code_objects",
]


@undone_if_cut_short
def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'ptxc' has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(_LAZY[name]), name)
    return value


def __dir__() -> list[str]:
    return list(__all__)
