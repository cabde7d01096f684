"""Streams whose work goes into a graph, and the calls that such a capture forbids."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable

from ptxc.native.hip_abi import hip
from ptxc.native.simhip.graphs import Graph, Node, Operation
from ptxc.native.simhip.status import require
from ptxc.native.simhip.streams import Stream

_numbers = itertools.count(1)


class Capture:
    def __init__(self, origin: Stream, graph: Graph, mode: int, thread: object) -> None:
        self.origin, self.graph, self.mode, self.thread = origin, graph, mode, thread
        self.number = next(_numbers)
        self.streams = [origin]
        self.invalidated: set[Stream] = set()  # HIP keeps this for each stream
        self.captured: set[Node] = set()  # less those that the program has taken out of a frontier
        origin.capture, origin.frontier = self, []

    def join(self, stream: Stream, nodes: Iterable[Node]) -> None:
        if stream.capture is not self:
            stream.capture, stream.frontier = self, []
            self.streams.append(stream)
        stream.frontier = list(dict.fromkeys([*stream.frontier, *nodes]))

    def is_joined(self) -> bool:
        return self.graph.leaves() & self.captured <= set(self.origin.frontier)

    def end(self) -> None:
        for stream in self.streams:
            if stream.capture is self:
                stream.capture, stream.frontier = None, []


def capture_status(stream: Stream) -> int:
    status: int = hip.hipStreamCaptureStatusNone
    if stream.capture:
        is_invalid = stream in stream.capture.invalidated
        status = hip.hipStreamCaptureStatusInvalidated if is_invalid else hip.hipStreamCaptureStatusActive
    return status


def is_capturing(stream: Stream) -> bool:
    """For a call that can be captured, which fails in a capture that has gone wrong."""
    require(capture_status(stream) != hip.hipStreamCaptureStatusInvalidated, hip.hipErrorStreamCaptureInvalidated)
    return stream.capture is not None


def capture(stream: Stream, operation: Operation) -> None:
    assert stream.capture
    node = Node(stream.capture.graph, operation, stream.frontier)
    stream.capture.captured.add(node)
    stream.frontier = [node]


def forbid(captures: Collection[Capture], status: int = hip.hipErrorStreamCaptureUnsupported) -> None:
    """The call fails if there is any of these captures, and spoils them."""
    for spoiled in captures:
        spoiled.invalidated.add(spoiled.origin)
    require(not captures, status)
