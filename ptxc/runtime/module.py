"""A code object that is loaded on a device, with its kernels and variables."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ptxc.errors import DeviceError, UsageError
from ptxc.objects.contents import Contents, KernelInfo, VariableInfo
from ptxc.runtime.arguments import check_count, pack_arguments
from ptxc.runtime.array import DeviceArray
from ptxc.runtime.backend import Backend, Handle, SynchronousBackend
from ptxc.runtime.geometry import Shape, check_launch
from ptxc.runtime.host_data import host_array
from ptxc.runtime.interop import current_stream
from ptxc.runtime.launchable import Launchable
from ptxc.runtime.messages import Messages
from ptxc.runtime.staging import Staging
from ptxc.runtime.stream import stream_handle
from ptxc.support.imports import undone_if_cut_short
from ptxc.targets import LARGEST_DYNAMIC_STACK

if TYPE_CHECKING:
    from ptxc.runtime.device import Device


class Module:
    """Unloaded when it, its kernels and its variables have all been collected."""

    def __init__(self, device: Device, image: bytes, contents: Contents) -> None:
        self.device = device
        self.kernels, self.variables = contents
        with device.backend_lock as backend:
            self.handle = backend.load(image)
            device.backend_lock.release_with(self, functools.partial(_unload, backend, self.handle))
            self.messages = Messages.attach(backend, self.handle, self.variables)

    def kernel(self, name: str | None = None) -> Kernel:
        """By symbol or source name. A module's only kernel needs no name."""
        return Kernel(self, self.kernels.only() if name is None else self.kernels[name])

    def variable(self, name: str) -> Variable:
        """A `__device__` or `__constant__` variable, by symbol or source name."""
        return Variable(self, self.variables[name])


class Kernel(Launchable):
    def __init__(self, module: Module, info: KernelInfo) -> None:
        self.module = module
        self.info = info
        with module.device.backend_lock as backend:
            self._handle = backend.find_kernel(module.handle, info.symbol)

    @undone_if_cut_short
    def launch(
        self, grid: Shape, block: Shape, args: Sequence[object] = (), *, shared_bytes: int = 0, stream: object = None
    ) -> None:
        """Start the kernel on `grid` blocks of `block` threads, with `shared_bytes` of dynamic shared memory.

        An argument is a device array, a number that suits the parameter, bytes of exactly its size, or a host array
        in `In`, `Out` or `InOut`. Without `stream`, PyTorch's and CuPy's arrays bring their library's current one.
        A GPU returns at once and reports a fault at the next wait; the simulator returns when the kernel has ended.
        """
        device = self.module.device
        geometry = check_launch(self.info, device.info, grid, block, shared_bytes)
        check_count(self.info, args)
        queue = stream_handle(device, current_stream(args) if stream is None else stream)
        staging = Staging(device, self.info, args)
        arguments = pack_arguments(self.info, staging.args, device, queue)

        def start() -> None:
            with device.backend_lock as backend:
                if self.module.messages:
                    device.expect_messages(self.module.messages, self.module)
                backend.launch(self._handle, *geometry, arguments, queue)

        if isinstance(device.backend, SynchronousBackend):
            with _explaining_traps(self.info):
                device.wait(start)
        else:
            start()
        staging.copy_back()

    def __repr__(self) -> str:
        return f"<ptxc.Kernel {self.info.source_name} on {self.module.device.id}>"


class Variable(DeviceArray):
    """A module's variable. PTX does not keep its type, so it is an array of bytes."""

    def __init__(self, module: Module, info: VariableInfo) -> None:
        with module.device.backend_lock as backend:
            address, size = backend.find_variable(module.handle, info.symbol)
        super().__init__(module.device, address, (size,), np.dtype(np.uint8), module)
        self.info = info

    def read(self, dtype: DTypeLike = np.uint8) -> NDArray[Any]:
        """Wait for the device, and return the variable as a flat array."""
        return self.view(dtype).numpy()

    def write(self, array: Any, *, offset: int = 0) -> None:
        """Copy the bytes of an array, or of a NumPy number, to `offset` bytes into the variable."""
        name = self.info.source_name
        if isinstance(array, (int, float, complex, str, list, tuple)) and not isinstance(array, np.generic):
            raise UsageError(f"the type of `{name}` is not known: write a NumPy value, such as np.float32(...)")
        source = host_array(array)
        if not isinstance(offset, (int, np.integer)) or not 0 <= int(offset) <= self.nbytes - source.nbytes:
            place = f" at offset {offset!r}" if offset else ""
            raise UsageError(f"`{name}` has {self.nbytes} bytes, so {source.nbytes} do not fit{place}")
        self._copy_in(source, int(offset))


@contextlib.contextmanager
def _explaining_traps(kernel: KernelInfo) -> Iterator[None]:
    try:
        yield
    except DeviceError as error:
        if getattr(error, "kind", "") == "trap" and (
            kernel.dynamic_stack or kernel.scratch_bytes > LARGEST_DYNAMIC_STACK
        ):
            hint = (
                f"a call traps if the thread's {kernel.scratch_bytes} bytes of stack run out; `--stack-size` gives more"
            )
            error.args = (f"{error}\n  {hint}",)
        raise


def _unload(backend: Backend, module: Handle) -> None:
    backend.synchronize()  # one of its kernels may still be running
    backend.unload(module)
