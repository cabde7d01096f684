"""Takes other libraries' GPU arrays without a copy: ROCm PyTorch's, CuPy's, and any that speak the same protocols."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from ptxc.errors import UsageError
from ptxc.runtime import dlpack
from ptxc.runtime.array import DeviceArray
from ptxc.runtime.backend import DEFAULT_STREAM
from ptxc.runtime.host_data import is_on_gpu
from ptxc.runtime.stream import Event, stream_handle

if TYPE_CHECKING:
    from ptxc.runtime.device import Device


def borrow(device: Device, array: Any, stream: int) -> DeviceArray:
    """The array as one of ours, ready for work on `stream`."""
    if isinstance(array, DeviceArray):
        if not device.shares_memory_with(array.device):
            other = "another simulator's" if array.device.id == device.id else f"{array.device.id}'s"
            raise UsageError(f"the array is in {other} memory, not in that of this {device.id}")
        return array
    if not is_on_gpu(array):
        raise UsageError(f"this {type(array).__name__} is not in a GPU's memory: copy it with device.to_device(array)")
    if device.simulated:
        raise UsageError("the simulator cannot reach a GPU's memory: copy the array to the host, then device.to_device")
    if hasattr(array, "__dlpack_device__"):
        return _through_dlpack(device, array, stream)
    return _through_array_interface(device, array, stream)


def home_device(array: Any) -> str | None:
    """The ID of the GPU that holds another library's array, where the array says."""
    if not hasattr(array, "__dlpack_device__") or not is_on_gpu(array):
        return None
    kind, index = map(int, array.__dlpack_device__())
    return f"hip:{index}" if kind == dlpack.ROCM else f"cuda:{index}"


def current_stream(arguments: Iterable[Any]) -> object:
    """The stream on which the caller's own library would put work on these arrays; None for the default."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    for value in arguments:
        if isinstance(value, DeviceArray) or not is_on_gpu(value):
            continue
        if torch and isinstance(value, torch.Tensor):
            return torch.cuda.current_stream(value.device)
        if cupy and isinstance(value, cupy.ndarray):  # on ROCm it has no __cuda_array_interface__ to say so
            return cupy.cuda.get_current_stream(value.device.id)
        if (stream := getattr(value, "__cuda_array_interface__", {}).get("stream")) is not None:
            return stream
    return None


def _through_dlpack(device: Device, array: Any, stream: int) -> DeviceArray:
    if (home := home_device(array)) != device.id:
        raise UsageError(f"the array is in {home}'s memory, not in that of {device.id}")
    tensor = dlpack.take(array, None if stream == DEFAULT_STREAM else stream)
    _check_dense(tensor.shape, tensor.strides, tensor.dtype)
    return DeviceArray(device, tensor.address, tensor.shape, tensor.dtype, tensor.owner)


def _through_array_interface(device: Device, array: Any, stream: int) -> DeviceArray:
    interface = array.__cuda_array_interface__
    try:
        address, shape, dtype = int(interface["data"][0]), tuple(interface["shape"]), np.dtype(interface["typestr"])
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise UsageError(f"this {type(array).__name__} has a malformed __cuda_array_interface__: {error!r}") from None
    if not dtype.isnative:
        raise UsageError(f"a kernel would misread this array of {dtype.str}: convert it to the GPU's byte order")
    if interface.get("mask") is not None:
        raise UsageError("a kernel cannot take a masked array")
    _check_dense(shape, interface.get("strides"), dtype)
    if interface.get("stream") is not None and (producer := stream_handle(device, interface["stream"])) != stream:
        Event(device, producer).precede(stream)
    return DeviceArray(device, address, shape, dtype, array)


def _check_dense(shape: tuple[int, ...], strides: tuple[int, ...] | None, dtype: np.dtype[Any]) -> None:
    """A kernel gets only the address, so it would read a transposed or strided view wrongly and in silence."""
    if strides is None or 0 in shape:
        return
    expected = dtype.itemsize
    for extent, stride in zip(reversed(shape), reversed(strides), strict=True):
        if extent > 1 and stride != expected:
            raise UsageError(
                "the array is not contiguous in C order: make it so or, if the kernel is told the strides, "
                "pass its address as an integer"
            )
        expected *= extent
