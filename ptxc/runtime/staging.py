"""Host arrays as kernel arguments. A copy costs time, so the caller asks for each one: `In`, `Out` or `InOut`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ptxc.errors import UsageError
from ptxc.objects.contents import KernelInfo
from ptxc.runtime.array import DeviceArray
from ptxc.runtime.host_data import host_view

if TYPE_CHECKING:
    from ptxc.runtime.device import Device

_POINTEES = {
    **{"float*": "f4", "double*": "f8", "bool*": "?", "signed char*": "i1"},
    **{
        f"{sign}{name}*": f"{letter}{size}"
        for sign, letter in (("", "i"), ("unsigned ", "u"))
        for name, size in (("char", 1), ("short", 2), ("int", 4), ("long", 8), ("long long", 8))
    },
}


class Staged:
    copies_out: bool

    def __init__(self, array: Any) -> None:
        self.array = host_view(array)
        self.is_untyped = isinstance(array, (list, tuple, range)) and self.array.dtype in (np.int64, np.float64)
        has_own_memory = hasattr(array, "__dlpack__") or isinstance(array, (bytearray, memoryview))
        if self.copies_out and not (has_own_memory and self.array.flags.writeable):
            raise UsageError(f"{type(self).__name__} needs a writable array or tensor to put the result in")


class In(Staged):
    """A NumPy array or CPU tensor that is copied to the device before the launch."""

    copies_out = False


class Out(Staged):
    """One that takes the kernel's results. It is copied in too, so an element that is not written stays as it was."""

    copies_out = True


class InOut(Staged):
    """One that is copied to the device before the launch, and back after it."""

    copies_out = True


class Staging:
    """The copies of one launch. An array that is passed twice gets one copy, so the kernel sees the alias."""

    def __init__(self, device: Device, kernel: KernelInfo, args: Sequence[object]) -> None:
        args = [
            _typed(value, kernel, index) if isinstance(value, Staged) else value for index, value in enumerate(args)
        ]
        self._staged = [value for value in args if isinstance(value, Staged)]
        _check_overlap(self._staged)
        self._copies: dict[object, DeviceArray] = {}
        for array in (staged.array for staged in self._staged):
            if _identity(array) not in self._copies:
                self._copies[_identity(array)] = device.to_device(array)
        self.args = [self._copies[_identity(value.array)] if isinstance(value, Staged) else value for value in args]

    def copy_back(self) -> None:
        for staged in self._staged:
            if staged.copies_out:
                staged.array[...] = self._copies[_identity(staged.array)].numpy()


def _typed(staged: Staged, kernel: KernelInfo, index: int) -> Staged:
    """A list of Python's numbers has no element type, so like one such number it takes the parameter's."""
    if not staged.is_untyped:
        return staged
    from ptxc.symbols.demangle import parameter_types

    types = parameter_types(kernel.symbol)
    declared = types[index].replace(" const", "") if len(types) == len(kernel.parameters) else ""
    place = f"argument {index + 1} of `{kernel.source_name}`"
    if declared not in _POINTEES:
        raise UsageError(f"{place}: the type of this list's elements is not known: pass a NumPy array")
    with np.errstate(all="ignore"):
        array = staged.array.astype(_POINTEES[declared])
    fits = np.isfinite(array) == np.isfinite(staged.array) if array.dtype.kind == "f" else array == staged.array
    if not fits.all():
        raise UsageError(f"{place}: the list has a number that {array.dtype} cannot hold")
    return In(array)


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
