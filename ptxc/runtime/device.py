"""The one interface to an AMD GPU, the simulator and an NVIDIA GPU. Each supplies only a `Backend`."""

from __future__ import annotations

import atexit
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ptxc.errors import DeviceError, UsageError
from ptxc.objects.bundle import read_code_objects
from ptxc.objects.code_object import CodeObject
from ptxc.objects.contents import Contents
from ptxc.runtime.array import Allocation, DeviceArray
from ptxc.runtime.backend import Backend, DeviceInfo
from ptxc.runtime.backend_lock import BackendLock
from ptxc.runtime.host_data import array_layout, host_array
from ptxc.runtime.interop import borrow
from ptxc.runtime.messages import Messages
from ptxc.runtime.module import Module
from ptxc.runtime.stream import Event, Stream, stream_handle


class Device:
    """Holds memory and modules, and runs kernels. Get one from `ptxc.open_device`. Threads may share it."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.backend_lock = BackendLock(backend)
        self._unread: dict[Messages, object] = {}  # each with its module, which must stay loaded until it is read

    @property
    def info(self) -> DeviceInfo:
        return self.backend.info

    @property
    def id(self) -> str:
        return self.info.id

    @property
    def name(self) -> str:
        return self.info.name

    @property
    def arch(self) -> str:
        return self.info.arch

    @property
    def simulated(self) -> bool:
        return self.info.simulated

    def load(self, code: CodeObject | bytes | str) -> Module:
        """Load a compiled object, the bytes of any `.hsaco` or offload bundle, or, on `cuda:N` only, PTX text."""
        return Module(self, *self._prepare(code))

    def to_device(self, array: Any, *, dtype: DTypeLike | None = None) -> DeviceArray:
        """Copy a NumPy array, a CPU tensor or bytes to the device, in C order."""
        source = host_array(array, dtype)
        copy = self.empty(source.shape, source.dtype)
        copy.write(source)
        return copy

    def empty(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> DeviceArray:
        """An array whose contents are whatever the memory held."""
        extents, element = array_layout(shape, dtype)
        memory = Allocation(self, math.prod(extents) * element.itemsize)
        return DeviceArray(self, memory.address, extents, element, memory)

    def zeros(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> DeviceArray:
        array = self.empty(shape, dtype)
        array.write(np.zeros(array.shape, array.dtype))
        return array

    def borrow(self, array: object, *, stream: object = None) -> DeviceArray:
        """View another library's GPU array, through DLPack or `__cuda_array_interface__`, without a copy.

        Work given to `stream` afterwards waits for whatever is still producing the array.
        """
        return borrow(self, array, stream_handle(self, stream))

    def stream(self) -> Stream:
        """A new queue of launches, which may overlap with those of other streams."""
        return Stream(self)

    def event(self, *, stream: object = None) -> Event:
        """Mark the present end of a stream, or of the default one."""
        return Event(self, stream_handle(self, stream))

    def synchronize(self) -> None:
        """Wait for every launch, print what the kernels printed, and raise `DeviceError` if one failed."""
        self.wait(self.backend.synchronize)

    def wait(self, blocking_call: Callable[[], None]) -> None:
        """Make a call that may find a kernel ended or failed, then deliver the kernels' messages."""
        with self.backend_lock:  # refuses a forked process. The call runs outside, so that other threads can go on
            pass
        try:
            blocking_call()
        except DeviceError:
            self._deliver_messages(after_failure=True)
            raise
        self._deliver_messages(after_failure=False)

    def expect_messages(self, messages: Messages, module: Module) -> None:
        """A kernel that may print or assert is about to start."""
        if not self._unread:
            atexit.register(self.synchronize)
        self._unread[messages] = module

    def shares_memory_with(self, other: Device) -> bool:
        """Each simulator has a memory of its own; a GPU that was opened twice has one."""
        return other.backend is self.backend or (other.id == self.id and not self.simulated)

    def _deliver_messages(self, *, after_failure: bool) -> None:
        if not self._unread:
            return
        with self.backend_lock as backend:
            unread, self._unread = self._unread, {}
            atexit.unregister(self.synchronize)
            try:
                backend.synchronize()  # another stream may still be writing
                reports = [messages.take(backend) for messages in unread]
            except DeviceError:
                if after_failure:
                    return  # a GPU's memory is out of reach after a fault, and the fault is the thing to report
                raise
        for report in reports:
            report.show()
        if failures := [report.failure for report in reports if report.failure]:
            raise DeviceError("\n".join(failures))

    def _prepare(self, code: Any) -> tuple[bytes, Contents]:
        """The image to give the back end, and what it holds."""
        if not isinstance(code, (CodeObject, bytes, bytearray, memoryview)):
            raise UsageError(
                f"load takes what ptxc.compile returns, or the bytes of a .hsaco file, not {type(code).__name__}"
            )
        offered = [code] if isinstance(code, CodeObject) else read_code_objects(bytes(code))
        # A generic target covers a family, and the back end knows which.
        usable = [one for one in offered if one.arch == self.arch]
        usable += [one for one in offered if one.arch.endswith("-generic")]
        if not usable:
            raise DeviceError(
                f"this code is for {', '.join(one.arch for one in offered)}, but {self.id} runs {self.arch}: "
                f"compile it for {self.arch}"
            )
        return usable[0].hsaco, Contents(usable[0].kernels, usable[0].variables)

    def __repr__(self) -> str:
        return f"<ptxc.Device {self.info}>"
