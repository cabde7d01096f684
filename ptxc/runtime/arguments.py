"""Checks each argument against its parameter, and packs them as the kernel expects to find them.

A number is converted by value where the parameter's type is known. Where only its size is, the caller must say what
the bits are, with a NumPy scalar or with bytes: 2 as an int and 2 as a float would both "work".
"""

from __future__ import annotations

import ctypes
import math
import numbers
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ptxc.errors import UsageError
from ptxc.objects.contents import KernelInfo, Parameter
from ptxc.runtime.array import DeviceArray
from ptxc.runtime.host_data import element_type, host_array, is_on_gpu
from ptxc.runtime.interop import borrow

if TYPE_CHECKING:
    from ptxc.runtime.device import Device

FLOAT_TYPES = {"f16": "float16", "bf16": "bfloat16", "f32": "float32", "f64": "float64"}
_ADDRESS_TYPES = ("pointer", "u64", "s64", "b64", "bytes")  # PTX has no pointer type; a struct may hold just one
_UNTYPED = ("b8", "b16", "b32", "b64", "bytes")
_CTYPES_VALUES = (ctypes.Structure, ctypes.Union, ctypes.Array, ctypes._SimpleCData)


def pack_arguments(kernel: KernelInfo, args: Sequence[object], device: Device, stream: int) -> bytes:
    parameters = kernel.parameters
    packed = bytearray(max((parameter.offset + parameter.size for parameter in parameters), default=0))
    for position, (parameter, value) in enumerate(zip(parameters, args, strict=True), 1):
        try:
            packed[parameter.offset : parameter.offset + parameter.size] = _encode(value, parameter, device, stream)
        except UsageError as error:
            place = f"argument {position} of `{kernel.source_name}` ({parameter.name}: {type_text(parameter)})"
            raise UsageError(f"{place}: {error}") from None
    return bytes(packed)


def check_count(kernel: KernelInfo, args: Sequence[object]) -> None:
    if not isinstance(args, (list, tuple)):
        raise UsageError(f"a kernel's arguments are a list or a tuple, not {type(args).__name__}")
    wanted, given = len(kernel.parameters), len(args)
    if given != wanted:
        types = f" ({', '.join(map(type_text, kernel.parameters))})" if wanted else ""
        raise UsageError(f"`{kernel.source_name}` takes {wanted} argument{'s' * (wanted != 1)}{types}, not {given}")


def type_text(parameter: Parameter) -> str:
    return f"{parameter.size} bytes" if parameter.type == "bytes" else parameter.type


def _encode(value: Any, parameter: Parameter, device: Device, stream: int) -> bytes:
    if isinstance(value, (np.ndarray, np.void)) and value.ndim == 0:
        value = host_array(value)[()]
    if isinstance(value, (bytes, bytearray, memoryview, np.void, *_CTYPES_VALUES)):
        return _exactly(value.tobytes() if isinstance(value, np.void) else bytes(value), parameter)
    if isinstance(value, (numbers.Number, np.generic)):
        return _number(value, parameter)
    if value is None:
        return _address(0, parameter, "None, a null pointer")
    if isinstance(value, DeviceArray) or is_on_gpu(value):
        return _address(borrow(device, value, stream).address, parameter, "a device array")
    if hasattr(value, "__array__") or hasattr(value, "__dlpack__"):
        raise UsageError(
            "this array is in the host's memory: copy it with device.to_device(array), "
            "or wrap it in ptxc.In, ptxc.Out or ptxc.InOut"
        )
    raise UsageError(f"expected a device array, a number or bytes, not {type(value).__name__}")


def _exactly(data: bytes, parameter: Parameter) -> bytes:
    if len(data) != parameter.size:
        raise UsageError(f"expected {parameter.size} bytes, not {len(data)}")
    return data


def _address(address: int, parameter: Parameter, what: str) -> bytes:
    if parameter.type not in _ADDRESS_TYPES or parameter.size != 8:
        raise UsageError(f"this parameter is not a pointer, but it was given {what}")
    return address.to_bytes(8, "little")


def _number(value: Any, parameter: Parameter) -> bytes:
    if parameter.type in _UNTYPED:
        return _untyped_number(value, parameter)
    if parameter.type in FLOAT_TYPES:
        return _exactly(round_float(value, element_type(FLOAT_TYPES[parameter.type])).tobytes(), parameter)
    if not isinstance(value, (numbers.Integral, np.bool_)):
        raise UsageError(f"expected {'a device array' if parameter.type == 'pointer' else 'an integer'}, not {value!r}")
    return _integer(int(value), parameter)


def _untyped_number(value: Any, parameter: Parameter) -> bytes:
    if isinstance(value, np.generic):
        if value.itemsize != parameter.size:
            raise UsageError(f"expected {parameter.size} bytes, but a {value.dtype} has {value.itemsize}")
        return bytes(value.tobytes())
    if parameter.type == "bytes":
        raise UsageError("this parameter is a struct: pass bytes, a NumPy record or scalar, or a ctypes structure")
    is_zero = isinstance(value, (int, float)) and value == 0 and math.copysign(1, value) > 0  # the same in every type
    if is_zero or (parameter.size == 1 and isinstance(value, int)):
        return _integer(int(value), parameter)
    bits = 8 * parameter.size
    choices = f"np.int{bits}(...) or np.float{bits}(...)" if bits > 8 else "np.int8(...)"
    raise UsageError(f"the code object does not say what type this is, so {value!r} could be misread: pass {choices}")


def _integer(value: int, parameter: Parameter) -> bytes:
    bits = 8 * parameter.size
    # PTX declares C's signed parameters as unsigned too, so those take either range.
    low = 0 if parameter.type in ("pointer", "bool") else -(2**bits // 2)
    high = 1 if parameter.type == "bool" else 2**bits // 2 - 1 if parameter.type.startswith("s") else 2**bits - 1
    if not low <= value <= high:
        shown = value if value.bit_length() <= 128 else f"a number of {value.bit_length()} bits"
        raise UsageError(f"{shown} is out of range ({low} to {high})")
    return (value % (1 << bits)).to_bytes(parameter.size, "little")


def round_float(value: Any, dtype: np.dtype[Any]) -> np.generic:
    """The nearest number of this type. A finite value does not become an infinity."""
    if isinstance(value, np.generic) and value.dtype == dtype:
        return value  # a NaN keeps its payload
    if isinstance(value, (complex, np.complexfloating, np.flexible, np.datetime64)):
        raise UsageError(f"expected a real number, not {value!r}")
    try:
        exact = float(value)
    except OverflowError:
        raise UsageError(f"the number is too large for {dtype}") from None
    with np.errstate(over="ignore"):
        rounded: np.generic = np.array([exact]).astype(dtype)[0]
    if math.isfinite(exact) and not np.isfinite(rounded):
        raise UsageError(f"{exact!r} is too large for {dtype}")
    return rounded
