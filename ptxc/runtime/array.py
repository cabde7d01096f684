"""Arrays in a device's memory."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ptxc.errors import DeviceError, UsageError
from ptxc.runtime.host_data import element_type, flat_bytes, host_array

if TYPE_CHECKING:
    from ptxc.runtime.device import Device

_MAX_ALLOCATION = 2**48  # the address space of a GPU


class Allocation:
    """Device memory that lives for as long as any array views it."""

    def __init__(self, device: Device, size: int) -> None:
        if size > (device.info.memory_bytes or _MAX_ALLOCATION):
            raise DeviceError(f"out of memory: {device.id} has no room for {size:,} bytes")
        with device.backend_lock as backend:
            self.address = backend.allocate(max(size, 1))  # an empty array still has an address of its own
        self.release = device.backend_lock.release_with(self, functools.partial(backend.free, self.address))


class DeviceArray:
    """A dense array in C order on one device. Its memory is freed when it and its slices are collected."""

    def __init__(
        self, device: Device, address: int, shape: tuple[int, ...], dtype: np.dtype[Any], owner: object
    ) -> None:
        self.device = device
        self.shape = shape
        self.dtype = dtype
        self._address = address
        self._owner = owner  # an Allocation, or whatever keeps borrowed memory alive

    @property
    def address(self) -> int:
        """The device pointer, for putting inside a struct or another array."""
        if isinstance(self._owner, Allocation) and not self._owner.release.alive:
            raise UsageError("this device array has been freed")
        return self._address

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    def numpy(self) -> NDArray[Any]:
        """Wait for the device, and copy the array back."""
        result = np.empty(self.shape, self.dtype)
        self.device.synchronize()
        if self.nbytes:
            with self.device.backend_lock as backend:
                backend.read(self.address, flat_bytes(result))
        return result

    def write(self, array: Any) -> None:
        """Wait for the device, and replace the contents with a host array of the same dtype and size."""
        source = host_array(array)
        if source.dtype != self.dtype or source.size != self.size:
            raise UsageError(
                f"cannot write {source.size} {source.dtype} values to an array of {self.size} {self.dtype} values"
            )
        self._copy_in(source, 0)

    def view(self, dtype: DTypeLike) -> DeviceArray:
        """The same bytes as a flat array of another dtype."""
        element = element_type(dtype)
        if not element.itemsize or self.nbytes % element.itemsize:
            raise UsageError(f"{self.nbytes} bytes are not a whole number of {element} values")
        return DeviceArray(self.device, self.address, (self.nbytes // element.itemsize,), element, self._owner)

    def free(self) -> None:
        """Give the memory back now. Every slice and view of it becomes unusable too."""
        if not isinstance(self._owner, Allocation):
            raise UsageError("this array's memory belongs to someone else")
        self._owner.release()

    def _copy_in(self, source: NDArray[Any], offset: int) -> None:
        self.device.synchronize()  # a driver's copy would not wait for PyTorch's streams
        if source.nbytes:
            with self.device.backend_lock as backend:
                backend.write(self.address + offset, flat_bytes(source))

    def __getitem__(self, rows: slice) -> DeviceArray:
        """Consecutive rows, without a copy: `array[n:]` is C's `array + n`."""
        if not self.shape or not isinstance(rows, slice) or rows.step not in (None, 1):
            raise UsageError("a device array can only be sliced as array[start:stop]; .numpy() copies it to the host")
        chosen = range(self.shape[0])[rows]
        address = self.address + chosen.start * math.prod(self.shape[1:]) * self.dtype.itemsize
        return DeviceArray(self.device, address, (len(chosen), *self.shape[1:]), self.dtype, self._owner)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array with no dimensions has no length")
        return self.shape[0]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise UsageError("a device array cannot become a NumPy array without a copy")
        return np.asarray(self.numpy(), dtype)

    @property
    def __cuda_array_interface__(self) -> dict[str, object]:
        """Lets PyTorch and CuPy use the memory. They would crash on an address of the simulator's."""
        if self.device.simulated:
            raise AttributeError("a simulated array is in no GPU's memory")
        layout = {"shape": self.shape, "typestr": self.dtype.str, "descr": self.dtype.descr, "strides": None}
        # Stream 1 is the default one, which waits for all of ours.
        return {**layout, "data": (self.address if self.size else 0, False), "version": 3, "stream": 1}

    def __repr__(self) -> str:
        return f"<ptxc.DeviceArray {self.dtype}{list(self.shape)} on {self.device.id}>"
