"""Calls a GPU driver's C functions through ctypes. This module needs only the standard library.

HIP and CUDA's driver API share a convention: a function returns a status, and its results come back through its
leading pointer parameters.
"""

from __future__ import annotations

import ctypes
from collections.abc import Mapping
from typing import Any, NamedTuple

from ptxc.errors import NoDeviceError

POINTER, SIZE, TEXT = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_char_p
INT, UNSIGNED, FLOAT = ctypes.c_int, ctypes.c_uint, ctypes.c_float


class Signature(NamedTuple):
    results: tuple[Any, ...]
    inputs: tuple[Any, ...]


class CLibrary:
    def __init__(self, library: ctypes.CDLL, signatures: Mapping[str, Signature]) -> None:
        self._functions = {}
        for name, signature in signatures.items():
            parameters = [*map(ctypes.POINTER, signature.results), *signature.inputs]
            try:
                self._functions[name] = ctypes.CFUNCTYPE(INT, *parameters)((name, library)), signature.results
            except AttributeError:
                raise NoDeviceError(f"{library._name} is too old: it has no `{name}`") from None

    def call(self, name: str, *inputs: int | bytes) -> tuple[Any, ...]:
        """The status, then the results. Pointers and handles are integers, and null is 0."""
        function, result_types = self._functions[name]
        results = [result_type() for result_type in result_types]
        status = function(*map(ctypes.byref, results), *inputs)
        return (status, *(result.value or 0 for result in results))
