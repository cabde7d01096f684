"""A kernel given as source, which is compiled at its first launch for whichever device that launch is on."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from ptxc import api
from ptxc.errors import UsageError
from ptxc.runtime.array import DeviceArray
from ptxc.runtime.device import Device
from ptxc.runtime.discovery import default_device_name, open_device
from ptxc.runtime.geometry import Shape, three_dimensions
from ptxc.runtime.interop import home_device
from ptxc.runtime.launchable import Launchable
from ptxc.runtime.module import Kernel
from ptxc.runtime.stream import Stream
from ptxc.support import forks
from ptxc.targets import Dim3

_open_once = functools.cache(open_device)


class RawKernel(Launchable):
    """`RawKernel(source, "saxpy")[grid, block](n, 2.0, ptxc.In(x), ptxc.InOut(y))`.

    `source` is CUDA or PTX, and `kernel` may be left out where it has only one. Without `device`, a launch goes to
    the device that holds its arrays, or else to the one that PTXC_DEVICE names, or else to the first supported GPU.
    With `specialize`, each block shape gets a compilation of its own, which lets small blocks use more registers.
    Any other option goes to `ptxc.compile`.
    """

    def __init__(
        self,
        source: str | bytes,
        kernel: str | None = None,
        *,
        device: Device | str | None = None,
        specialize: bool = False,
        **options: Any,
    ) -> None:
        _check_options(options, specialize)
        self._source = source
        self._name = kernel
        self._device = device
        self._specialize = specialize
        self._options = {**options, "kernels": [kernel]} if kernel else options
        self._loaded: dict[tuple[object, Dim3 | None], Kernel] = {}
        self._lock = forks.new_lock()

    def launch(
        self, grid: Shape, block: Shape, args: Sequence[object] = (), *, shared_bytes: int = 0, stream: object = None
    ) -> None:
        """As `Kernel.launch`, compiling first if need be."""
        home = _device_of([*args, stream] if isinstance(args, (list, tuple)) else [])
        # A name does not say which simulator is meant, and each has a memory of its own.
        is_named = isinstance(home, Device) and home.id == self._device
        device = home if is_named else self._device or home
        self.load(device, block=block).launch(grid, block, args, shared_bytes=shared_bytes, stream=stream)

    def load(self, device: Device | str | None = None, *, block: Shape | None = None) -> Kernel:
        """Compile and load now, and return what launches will use: its `.info` and its `.module`'s variables."""
        chosen = device or self._device or default_device_name()
        opened = chosen if isinstance(chosen, Device) else _open_once(chosen)
        if self._specialize and block is None:
            raise UsageError("this kernel is compiled for each block shape: say which, with block=")
        shape = three_dimensions(block, "block") if self._specialize else None
        key = (opened if opened.simulated else opened.id, shape)
        with self._lock:
            if key not in self._loaded:
                self._loaded[key] = self._compile(opened, shape)
            return self._loaded[key]

    def _compile(self, device: Device, block: Dim3 | None) -> Kernel:
        if device.id.startswith("cuda:"):  # NVIDIA's driver takes the PTX as it is
            return device.load(self._source).kernel(self._name)
        options = {**self._options, "block": block} if block else self._options
        return device.load(api.compile(self._source, arch=device.arch, **options)).kernel()


def _device_of(values: list[object]) -> Device | str | None:
    for value in values:
        if isinstance(value, (DeviceArray, Stream)):
            return value.device
        if home := home_device(value):
            return home
    return None


def _check_options(options: dict[str, Any], specialize: bool) -> None:
    """Now, because the first launch may be far from the line that has the mistake."""
    known = {"name", *api.CompileOptions.__annotations__}
    ours = {"arch": "the device", "kernels": "the kernel's name", **({"block": "each launch"} if specialize else {})}
    for name in options:
        if name in ours:
            raise UsageError(f"RawKernel takes no `{name}` option here: {ours[name]} decides it")
        if name not in known:
            raise UsageError(f"`{name}` is an option of neither RawKernel nor ptxc.compile")
