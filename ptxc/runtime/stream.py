"""Streams, which order launches, and events, which mark a place in one."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from ptxc.errors import UsageError
from ptxc.runtime.backend import DEFAULT_STREAM

if TYPE_CHECKING:
    from ptxc.runtime.device import Device

_LEGACY_STREAM = 1  # CUDA's other name for the default stream, which ROCm 6.0 does not know


class Stream:
    """Its launches run in order. Copies and the default stream wait for it."""

    def __init__(self, device: Device) -> None:
        self.device = device
        with device.backend_lock as backend:
            self.handle = backend.create_stream()
        device.backend_lock.release_with(self, functools.partial(backend.destroy_stream, self.handle))

    def synchronize(self) -> None:
        self.device.wait(lambda: self.device.backend.synchronize_stream(self.handle))

    def wait_for(self, event: Event) -> None:
        """Hold back this stream's later launches until the event has happened. The host does not wait."""
        _check_event(event, self.device)
        event.precede(self.handle)


class Event:
    """The moment at which a stream finishes the work that it held when the event was made."""

    def __init__(self, device: Device, stream: int) -> None:
        self.device = device
        with device.backend_lock as backend:
            self._handle = backend.record_event(stream)
        device.backend_lock.release_with(self, functools.partial(backend.destroy_event, self._handle))

    def synchronize(self) -> None:
        self.device.wait(lambda: self.device.backend.synchronize_event(self._handle))

    def milliseconds_since(self, start: Event) -> float:
        """Waits for both. On the simulator this is the host's time, and says nothing about a GPU's."""
        _check_event(start, self.device)
        start.synchronize()
        self.synchronize()
        with self.device.backend_lock as backend:
            return backend.elapsed_milliseconds(start._handle, self._handle)

    def precede(self, stream: int) -> None:
        with self.device.backend_lock as backend:
            backend.wait_for_event(stream, self._handle)


def stream_handle(device: Device, stream: object) -> int:
    """The driver's handle for one of our streams, PyTorch's or CuPy's, a raw handle, or None for the default."""
    if stream is None:
        return DEFAULT_STREAM
    if isinstance(stream, Stream):
        if not device.shares_memory_with(stream.device):
            raise UsageError(f"the stream belongs to another device ({stream.device.id}) than {device.id}")
        return stream.handle
    if hasattr(stream, "__cuda_stream__"):
        handle = stream.__cuda_stream__()[1]
    else:
        handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if isinstance(handle, bool) or not isinstance(handle, int) or not 0 <= handle < 2**64:
        raise UsageError(f"a stream is device.stream(), PyTorch's or CuPy's, or an integer handle, not {stream!r}")
    return DEFAULT_STREAM if handle == _LEGACY_STREAM else handle


def _check_event(event: object, device: Device) -> None:
    if not isinstance(event, Event) or not device.shares_memory_with(event.device):
        raise UsageError(f"expected an event of {device.id}, from device.event()")
