"""Streams and events, and the order that they put work in."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ptxc.native.hip_abi import hip
from ptxc.native.simhip.executor import Command, Work
from ptxc.native.simhip.handles import Handled

if TYPE_CHECKING:
    from ptxc.native.simhip.capture import Capture
    from ptxc.native.simhip.graphs import Node
    from ptxc.native.simhip.machine import Device

HIGHEST_PRIORITY, LOWEST_PRIORITY = -1, 1


class Stream(Handled):
    invalid = hip.hipErrorContextIsDestroyed

    def __init__(self, device: Device, flags: int = hip.hipStreamDefault, priority: int = 0) -> None:
        super().__init__()
        self.device, self.flags, self.priority = device, flags, priority
        self.last: Command | None = None
        self.capture: Capture | None = None
        self.frontier: list[Node] = []  # what the next captured node depends on
        device.streams.append(self)

    @property
    def is_null(self) -> bool:
        return self is self.device.null_stream

    @property
    def is_blocking(self) -> bool:
        return not self.flags & hip.hipStreamNonBlocking

    def predecessors(self) -> list[Command]:
        """What new work must follow: the null stream and the blocking ones wait for each other."""
        if self.is_null:
            return unfinished(stream for stream in self.device.streams if stream.is_blocking)
        return unfinished([self, self.device.null_stream] if self.is_blocking else [self])

    def outstanding(self) -> list[Command]:
        """What a wait or a query is about."""
        return self.predecessors() if self.is_null else unfinished([self])

    def enqueue(self, work: Work, after: Iterable[Command | None] = ()) -> Command:
        self.last = self.device.executor.submit(work, [*self.predecessors(), *after])
        return self.last

    def destroy(self) -> None:
        if self.exists:
            self.device.streams.remove(self)
        super().destroy()


def unfinished(streams: Iterable[Stream]) -> list[Command]:
    return [stream.last for stream in streams if stream.last and not stream.last.done]


class Event(Handled):
    invalid = hip.hipErrorInvalidHandle

    def __init__(self, device: Device, flags: int) -> None:
        super().__init__()
        self.device, self.flags = device, flags
        self.marker: Command | None = None
        self.stream: Stream | None = None  # where it was last recorded
        self.capture: Capture | None = None  # in which it was, and the nodes that it stands for there
        self.frontier: list[Node] = []
