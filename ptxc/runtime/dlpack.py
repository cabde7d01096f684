"""Reads another library's array through DLPack, as the Python array API standard specifies the exchange."""

from __future__ import annotations

import ctypes
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ptxc.errors import UsageError

CUDA, ROCM, CUDA_MANAGED = 2, 10, 13
GPU_KINDS = (CUDA, ROCM, CUDA_MANAGED)
_HOST_KINDS = (1, 3, 11)  # ordinary memory, and CUDA's and ROCm's pinned memory
_NUMPY_CODES = {0: "int", 1: "uint", 2: "float", 5: "complex"}
_OTHER_TYPES = {(4, 16): "bfloat16", (6, 8): "bool", (10, 8): "float8_e4m3fn", (12, 8): "float8_e5m2"}


class _DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_uint64),
        ("device_kind", ctypes.c_int32),
        ("device_index", ctypes.c_int32),
        ("dimensions", ctypes.c_int32),
        ("type_code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class Tensor(NamedTuple):
    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...] | None  # in bytes; None for C order
    dtype: np.dtype[Any]
    device_kind: int
    # Keeps the memory alive. We never mark the capsule as used, so its own destructor releases the tensor.
    owner: object

    @property
    def __array_interface__(self) -> dict[str, object]:
        layout = {"shape": self.shape, "strides": self.strides, "typestr": f"|V{self.dtype.itemsize}"}
        return {**layout, "data": (self.address, False), "version": 3}

    def on_host(self) -> NDArray[Any]:
        if self.device_kind not in _HOST_KINDS:
            raise UsageError(f"this array is on a kind of device that ptxc does not know (DLPack's {self.device_kind})")
        if 0 in self.shape:
            return np.empty(self.shape, self.dtype)
        return np.asarray(self).view(self.dtype)


def take(array: Any, stream: int | None) -> Tensor:
    """The producer makes `stream` wait until the array is ready."""
    if getattr(array, "requires_grad", False):
        array = array.detach()  # PyTorch will not export a tensor that autograd follows
    try:
        capsule = array.__dlpack__() if stream is None else array.__dlpack__(stream=stream)
        pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = _DLTensor.from_address(pointer_of(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor"))
    except (BufferError, RuntimeError, ValueError) as error:
        raise UsageError(f"this {type(array).__name__} cannot be shared through DLPack: {error}") from None
    dtype = _dtype(tensor)
    shape = tuple(tensor.shape[: tensor.dimensions])
    strides = tuple(step * dtype.itemsize for step in tensor.strides[: tensor.dimensions]) if tensor.strides else None
    return Tensor(tensor.data + tensor.byte_offset, shape, strides, dtype, tensor.device_kind, capsule)


def _dtype(tensor: _DLTensor) -> np.dtype[Any]:
    import ml_dtypes  # noqa: F401  (importing it teaches NumPy the names of the small floats)

    name = _OTHER_TYPES.get((tensor.type_code, tensor.bits)) or f"{_NUMPY_CODES.get(tensor.type_code)}{tensor.bits}"
    if tensor.lanes != 1 or tensor.bits % 8 or name not in np.sctypeDict:
        raise UsageError(f"this array's element type (DLPack's {tensor.type_code}, {tensor.bits} bits) is unknown")
    return np.dtype(name)
