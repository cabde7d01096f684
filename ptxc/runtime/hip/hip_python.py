"""Reaches HIP through AMD's own Python binding."""

from __future__ import annotations

import ctypes
import os
from typing import Any

from rocm.bindings import hip
from rocm.bindings.util import paths

from ptxc.errors import DeviceError
from ptxc.runtime.hip.binding import CtypesBinding, Properties


class HipPythonBinding:
    name = "hip-python"

    def __init__(self, library: ctypes.CDLL) -> None:
        # Refuses a library that is too old, and names the errors that hip-python's own enumeration lacks.
        self.describe_error = CtypesBinding(library).describe_error
        _use_library(library._name)

    def call(self, name: str, *inputs: int | bytes) -> tuple[Any, ...]:
        status, *results = _call(name, *inputs)
        return (int(status), *(result if isinstance(result, float) else _integer(result) for result in results))

    def properties(self, index: int) -> tuple[int, Properties]:
        status, found = _call("hipGetDeviceProperties", index)
        return int(status), Properties(found.name, found.totalGlobalMem, found.sharedMemPerBlock, found.gcnArchName)


def _use_library(path: str) -> None:
    """Left to itself, hip-python misses a runtime-only install, and a copy that PyTorch has loaded."""
    original = paths.get_library_path
    paths.get_library_path = lambda name, *rest: os.fsencode(path) if name == "amdhip64" else original(name, *rest)
    try:
        hip.has_symbol("hipInit")  # the first call loads the library
    finally:
        paths.get_library_path = original


def _call(name: str, *inputs: int | bytes) -> Any:
    try:
        return getattr(hip, name)(*inputs)
    except (RuntimeError, ValueError) as error:  # a missing symbol, or a status that it has no name for
        raise DeviceError(f"{name} failed in hip-python: {error}") from None


def _integer(result: Any) -> int:
    return 0 if result is None else int(result)
