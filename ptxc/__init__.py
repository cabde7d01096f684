"""Compile NVIDIA PTX and CUDA kernels to AMD GPU code objects, and run them.

The names in `__all__` are the public API. Every submodule is private and may change.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from ptxc.diagnostics import Diagnostic
from ptxc.errors import CompileError, DeviceError, Error, InternalError, ToolchainError, UsageError
from ptxc.version import __version__

if TYPE_CHECKING:
    pass

# Loaded on first use, so that `import ptxc` pays for neither NumPy, Lark nor LLVM.
_LAZY: dict[str, str] = {}

__all__ = [
    "CompileError",
    "DeviceError",
    "Diagnostic",
    "Error",
    "InternalError",
    "ToolchainError",
    "UsageError",
    "__version__",
]


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'ptxc' has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(_LAZY[name]), name)
    return value


def __dir__() -> list[str]:
    return list(__all__)
