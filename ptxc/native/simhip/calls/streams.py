"""Streams, events and calls back to the host."""

from __future__ import annotations

from ptxc.native.hip_abi import hip
from ptxc.native.simhip.capture import Capture, capture, capture_status, is_capturing
from ptxc.native.simhip.executor import HostCall
from ptxc.native.simhip.graphs import Operation
from ptxc.native.simhip.machine import Thread
from ptxc.native.simhip.program import Pointer
from ptxc.native.simhip.status import HipError, present, require
from ptxc.native.simhip.streams import HIGHEST_PRIORITY, LOWEST_PRIORITY, Event, Stream

_RELEASE_FLAGS = hip.hipEventDisableSystemFence | hip.hipEventReleaseToDevice | hip.hipEventReleaseToSystem
_EVENT_FLAGS = _RELEASE_FLAGS | hip.hipEventBlockingSync | hip.hipEventDisableTiming | hip.hipEventInterprocess


def hipStreamCreateWithPriority(thread: Thread, handle: Pointer, flags: int = 0, priority: int = 0) -> None:
    require(handle and flags in (hip.hipStreamDefault, hip.hipStreamNonBlocking))
    handle.set(Stream(thread.device, flags, max(HIGHEST_PRIORITY, min(priority, LOWEST_PRIORITY))).handle)


hipStreamCreate = hipStreamCreateWithFlags = hipStreamCreateWithPriority


def hipDeviceGetStreamPriorityRange(thread: Thread, lowest: Pointer, highest: Pointer) -> None:
    lowest.set_if_given(LOWEST_PRIORITY)
    highest.set_if_given(HIGHEST_PRIORITY)


def hipStreamDestroy(thread: Thread, stream: Stream) -> None:
    require(not stream.is_null and stream not in thread.own_streams.values(), hip.hipErrorInvalidHandle)
    if stream.capture and stream.capture.origin is stream:
        thread.machine.captures = [other for other in thread.machine.captures if other is not stream.capture]
        stream.capture.end()
    thread.wait_for(stream.outstanding(), stream.destroy)


def hipStreamGetFlags(thread: Thread, stream: Stream, flags: Pointer) -> None:
    require(not stream.is_null)
    flags.set(stream.flags)


def hipStreamGetPriority(thread: Thread, stream: Stream, priority: Pointer) -> None:
    priority.set(stream.priority)


def hipStreamGetDevice(thread: Thread, stream: Stream, index: Pointer) -> None:
    index.set(stream.device.index)


def _forbid_waiting(thread: Thread, stream: Stream | None) -> None:
    if stream and stream.capture:
        stream.capture.invalidated.add(stream)
        raise HipError(hip.hipErrorStreamCaptureUnsupported)
    if stream and not stream.is_null:
        thread.forbid_in_capture()


def hipStreamQuery(thread: Thread, stream: Stream) -> None:
    _forbid_waiting(thread, stream)
    thread.poll(stream.outstanding())


def hipStreamSynchronize(thread: Thread, stream: Stream) -> None:
    _forbid_waiting(thread, stream)
    thread.wait_for(stream.outstanding(), stream.device.trim_pools)


def _open_capture(event: Event) -> Capture | None:
    """The one that the event was recorded in, if that has not ended."""
    return event.capture if event.stream and event.stream.capture is event.capture else None


def _is_on_captured_stream(event: Event) -> bool:
    return bool(event.stream and capture_status(event.stream) == hip.hipStreamCaptureStatusActive)


def hipStreamWaitEvent(thread: Thread, stream: Stream, event: Event, flags: int) -> None:
    if joined := _open_capture(event):
        require(not stream.is_null, hip.hipErrorInvalidHandle)
        require(stream.capture in (None, joined), hip.hipErrorStreamCaptureMerge)
        joined.join(stream, event.frontier)
        return
    require(not flags)
    require(not _is_on_captured_stream(event), hip.hipErrorStreamCaptureIsolation)
    if event.marker and not event.marker.done:
        stream.enqueue(None, [event.marker])


def host_call(function: int, data: int) -> Operation:
    require(function)
    return Operation(hip.hipGraphNodeTypeHost, HostCall(function, data), hip.hipHostNodeParams(function, data))


def hipLaunchHostFunc(thread: Thread, stream: Stream, function: int, data: int) -> None:
    if is_capturing(stream):
        capture(stream, host_call(function, data))
    else:
        stream.enqueue(host_call(function, data).work)


def hipStreamAddCallback(thread: Thread, stream: Stream, function: int, data: int, flags: int) -> None:
    """HIP does not capture it."""
    require(function and not flags)
    is_own = stream in thread.own_streams.values()
    handle = 0 if stream.is_null else hip.hipStreamPerThread if is_own else stream.handle
    stream.enqueue(HostCall(function, data, handle, takes_stream=True))


def hipEventCreateWithFlags(thread: Thread, handle: Pointer, flags: int = 0) -> None:
    require(handle and not flags & ~_EVENT_FLAGS and (flags & _RELEASE_FLAGS).bit_count() <= 1)
    require(not flags & hip.hipEventInterprocess or flags & hip.hipEventDisableTiming)
    handle.set(Event(thread.device, flags).handle)


hipEventCreate = hipEventCreateWithFlags


def hipEventDestroy(thread: Thread, event: Event) -> None:
    event.destroy()


def hipEventRecord(thread: Thread, event: Event, stream: Stream) -> None:
    if capture_status(stream) == hip.hipStreamCaptureStatusActive:
        event.capture, event.frontier = stream.capture, list(stream.frontier)
    else:
        require(event.device is stream.device, hip.hipErrorInvalidHandle)
        event.capture, event.marker = None, stream.enqueue(None)
    event.stream = stream


def _forbid_captured(event: Event) -> None:
    if event.stream and event.stream.capture and _is_on_captured_stream(event):
        event.stream.capture.invalidated.add(event.stream)
        raise HipError(hip.hipErrorCapturedEvent)


def hipEventQuery(thread: Thread, event: Event) -> None:
    _forbid_captured(event)
    thread.poll(filter(None, [event.marker]))


def hipEventSynchronize(thread: Thread, event: Event) -> None:
    _forbid_captured(event)
    _forbid_waiting(thread, event.stream)
    thread.wait_for(filter(None, [event.marker]), event.device.trim_pools)


def hipEventElapsedTime(thread: Thread, milliseconds: Pointer, start: Event, stop: Event) -> None:
    require(milliseconds)
    is_timed = not (start.flags | stop.flags) & hip.hipEventDisableTiming
    require(is_timed and start.device is stop.device, hip.hipErrorInvalidHandle)
    first, last = (present(event.marker, hip.hipErrorInvalidHandle) for event in (start, stop))
    thread.poll([first, last])
    milliseconds.set(1000 * (last.time - first.time))
