"""Beginning, ending and asking about captures."""

from __future__ import annotations

import struct

from ptxc.native.hip_abi import ENUMS, hip
from ptxc.native.simhip.calls.graphs import nodes_of
from ptxc.native.simhip.capture import Capture, capture_status
from ptxc.native.simhip.graphs import Graph
from ptxc.native.simhip.machine import Thread
from ptxc.native.simhip.program import Pointer
from ptxc.native.simhip.status import present, require
from ptxc.native.simhip.streams import Stream

_MODES = ENUMS["hipStreamCaptureMode"].values()


def hipStreamBeginCapture(thread: Thread, stream: Stream, mode: int, graph: Graph | None = None) -> None:
    require(not stream.is_null, hip.hipErrorStreamCaptureUnsupported)
    require(mode in _MODES)
    require(capture_status(stream) != hip.hipStreamCaptureStatusActive, hip.hipErrorIllegalState)
    if stream.capture and stream.capture.origin is stream:
        stream.capture.end()
    others = [other for other in thread.machine.captures if other.origin is not stream]
    thread.machine.captures = [*others, Capture(stream, graph or Graph(), mode, thread)]


def hipStreamBeginCaptureToGraph(
    thread: Thread, stream: Stream, graph: Graph, dependencies: Pointer, edge_data: Pointer, count: int, mode: int
) -> None:
    require(not edge_data, hip.hipErrorNotSupported)
    require(bool(dependencies) == bool(count))
    frontier = nodes_of(graph, dependencies, count)
    hipStreamBeginCapture(thread, stream, mode, graph)
    stream.frontier = frontier


def hipStreamEndCapture(thread: Thread, stream: Stream, graph: Pointer) -> None:
    """After a failure HIP leaves the streams as they are: invalidated, or still capturing."""
    graph.set(0)
    ended, captures = present(stream.capture, hip.hipErrorIllegalState), thread.machine.captures
    require(ended.origin is stream, hip.hipErrorStreamCaptureUnmatched)
    is_own = ended.thread is thread and ended in captures
    require(is_own or ended.mode == hip.hipStreamCaptureModeRelaxed, hip.hipErrorStreamCaptureWrongThread)
    thread.machine.captures = [other for other in captures if other is not ended]
    require(stream not in ended.invalidated, hip.hipErrorStreamCaptureInvalidated)
    require(ended.is_joined(), hip.hipErrorStreamCaptureUnjoined)
    ended.end()
    graph.set(ended.graph.handle)


def hipStreamIsCapturing(thread: Thread, stream: Stream, status: Pointer) -> None:
    if stream.is_null:
        streams = (other for device in thread.machine.devices for other in device.streams if other.is_blocking)
        statuses = map(capture_status, streams)
        require(hip.hipStreamCaptureStatusActive not in statuses, hip.hipErrorStreamCaptureImplicit)
    status.set(capture_status(stream))


def hipStreamGetCaptureInfo(thread: Thread, stream: Stream, status: Pointer, number: Pointer) -> None:
    hipStreamIsCapturing(thread, stream, status)
    if stream.capture and stream not in stream.capture.invalidated:
        number.set_if_given(stream.capture.number)


def hipStreamGetCaptureInfo_v2(
    thread: Thread, stream: Stream, status: Pointer, number: Pointer, graph: Pointer, frontier: Pointer, count: Pointer
) -> None:
    hipStreamGetCaptureInfo(thread, stream, status, number)
    if stream.capture and stream not in stream.capture.invalidated:
        handles = [node.handle for node in stream.frontier]
        graph.set_if_given(stream.capture.graph.handle)
        count.set_if_given(len(handles))
        if frontier:
            frontier.set(thread.program.lend(struct.pack(f"{len(handles)}Q", *handles), stream.capture))


def hipStreamUpdateCaptureDependencies(thread: Thread, stream: Stream, given: Pointer, count: int, flags: int) -> None:
    capture = present(stream.capture, hip.hipErrorIllegalState)
    require(flags in (hip.hipStreamAddCaptureDependencies, hip.hipStreamSetCaptureDependencies))
    nodes = nodes_of(capture.graph, given, count)
    if flags == hip.hipStreamSetCaptureDependencies:
        capture.captured.difference_update(stream.frontier)
        stream.frontier = []
    capture.join(stream, nodes)


def hipThreadExchangeStreamCaptureMode(thread: Thread, mode: Pointer) -> None:
    wanted = mode.get()
    require(wanted in _MODES)
    mode.set(thread.capture_mode)
    thread.capture_mode = wanted
