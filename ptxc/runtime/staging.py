"""Host arrays as kernel arguments. A copy costs time, so the caller asks for each one: `In`, `Out` or `InOut`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ptxc.errors import UsageError
from ptxc.runtime.array import DeviceArray
from ptxc.runtime.host_data import host_view

if TYPE_CHECKING:
    from ptxc.runtime.device import Device


class Staged:
    copies_in: bool
    copies_out: bool

    def __init__(self, array: Any) -> None:
        self.array = host_view(array)
        has_own_memory = hasattr(array, "__dlpack__") or isinstance(array, (bytearray, memoryview))
        if self.copies_out and not (has_own_memory and self.array.flags.writeable):
            raise UsageError(f"{type(self).__name__} needs a writable array or tensor to put the result in")


class In(Staged):
    """A NumPy array or CPU tensor that is copied to the device before the launch."""

    copies_in, copies_out = True, False


class Out(Staged):
    """One that is overwritten after the launch, whole: an element that the kernel did not write becomes garbage."""

    copies_in, copies_out = False, True


class InOut(Staged):
    """One that is copied to the device before the launch, and back after it."""

    copies_in, copies_out = True, True


class Staging:
    """The copies of one launch. An array that is passed twice gets one copy, so the kernel sees the alias."""

    def __init__(self, device: Device, args: Sequence[object]) -> None:
        self._staged = [value for value in args if isinstance(value, Staged)]
        _check_overlap(self._staged)
        self._copies: dict[object, DeviceArray] = {}
        for staged in sorted(self._staged, key=lambda one: not one.copies_in):
            array = staged.array
            if _identity(array) not in self._copies:
                copy = device.to_device(array) if staged.copies_in else device.empty(array.shape, array.dtype)
                self._copies[_identity(array)] = copy
        self.args = [self._copies[_identity(value.array)] if isinstance(value, Staged) else value for value in args]

    def copy_back(self) -> None:
        for staged in self._staged:
            if staged.copies_out:
                staged.array[...] = self._copies[_identity(staged.array)].numpy()


def _identity(array: NDArray[Any]) -> object:
    return array.__array_interface__["data"][0], array.shape, array.strides, array.dtype


def _check_overlap(staged: list[Staged]) -> None:
    for written in (one.array for one in staged if one.copies_out):
        for other in (one.array for one in staged):
            if _identity(other) != _identity(written) and np.shares_memory(written, other):
                raise UsageError(
                    "an array that is copied back overlaps another argument, but their copies on the device would not: "
                    "copy the whole array with device.to_device, and pass slices of that"
                )
