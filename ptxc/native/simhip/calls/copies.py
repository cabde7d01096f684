"""Copies. Which of them return before the work is done depends more on the memory than on the function's name."""

from __future__ import annotations

import functools

from ptxc.native.hip_abi import ENUMS, Struct, hip
from ptxc.native.simhip.capture import capture, forbid, is_capturing
from ptxc.native.simhip.graphs import Operation
from ptxc.native.simhip.machine import Thread
from ptxc.native.simhip.program import Pointer
from ptxc.native.simhip.properties import INT_MAX
from ptxc.native.simhip.status import require
from ptxc.native.simhip.streams import Stream
from ptxc.native.simhip.transfers import Box, Copy

_STAGED_BYTES = 1 << 20  # of pageable memory, which HIP copies aside so that the call can return
_BETWEEN_DEVICES = (hip.hipMemcpyDeviceToDevice, hip.hipMemcpyDeviceToDeviceNoCU)
_TO_DEVICE = (hip.hipMemcpyHostToDevice, *_BETWEEN_DEVICES)
_FROM_DEVICE = (hip.hipMemcpyDeviceToHost, *_BETWEEN_DEVICES)


def _check_kind(kind: int) -> None:
    require(kind in ENUMS["hipMemcpyKind"].values(), hip.hipErrorInvalidMemcpyDirection)


def _checked_copy(thread: Thread, target: Box, source: Box) -> Copy:
    transfers = thread.machine.transfers
    transfers.check(target)
    transfers.check(source)
    return Copy(transfers, target, source)


def linear_copy(thread: Thread, target: int, source: int, size: int, kind: int) -> Operation:
    """HIP goes by the addresses, and looks at `kind` only if it knows neither."""
    require(target and source)
    _check_kind(kind)
    is_known = thread.allocations.find(target) or thread.allocations.find(source)
    require(is_known or kind in (hip.hipMemcpyHostToHost, hip.hipMemcpyDefault))
    work = _checked_copy(thread, Box(target, (size, 1, 1)), Box(source, (size, 1, 1))) if size else None
    return Operation(hip.hipGraphNodeTypeMemcpy, work, hip.hipMemcpy3DParms(kind=kind), is_linear=True)


def pitched_copy(thread: Thread, given: Struct) -> Operation:
    extent = (given.extent.width, given.extent.height, given.extent.depth)
    require(not given.srcArray and not given.dstArray)
    boxes = []
    for pitched, place, on_device in (
        (given.dstPtr, given.dstPos, given.kind in _TO_DEVICE),
        (given.srcPtr, given.srcPos, given.kind in _FROM_DEVICE),
    ):
        require(pitched.ptr)
        require(pitched.pitch >= pitched.xsize, hip.hipErrorInvalidPitchValue)
        require(place.x + extent[0] <= pitched.pitch < INT_MAX)
        require(not on_device or thread.allocations.find(pitched.ptr))
        slice_pitch = pitched.pitch * (pitched.ysize or extent[1])
        address = pitched.ptr + place.z * slice_pitch + place.y * pitched.pitch + place.x
        boxes.append(Box(address, extent, pitched.pitch, slice_pitch))
    _check_kind(given.kind)
    return Operation(hip.hipGraphNodeTypeMemcpy, _checked_copy(thread, *boxes) if all(extent) else None, given)


def _enqueue(thread: Thread, stream: Stream, copy: Copy, *, waits: bool) -> None:
    if not waits and not thread.allocations.find(copy.source.address):
        staged = copy.transfers.read(copy.source)
        stream.enqueue(functools.partial(copy.transfers.write, copy.target, staged))
    elif not waits:
        stream.enqueue(copy)
    else:
        thread.wait_for([stream.enqueue(copy)])


def _run_linear(thread: Thread, target: int, source: int, size: int, kind: int, stream: Stream, waits: bool) -> None:
    copy = linear_copy(thread, target, source, size, kind).work if size else None
    if isinstance(copy, Copy):
        to, origin = thread.allocations.find(target), thread.allocations.find(source)
        if not to or (not origin and size > _STAGED_BYTES):
            waits = True
        elif origin and not to.on_host and not origin.on_host and to.device == origin.device:
            waits = False
        _enqueue(thread, stream, copy, waits=waits)


def _run_pitched(thread: Thread, given: Struct, stream: Stream, waits: bool) -> None:
    copy = pitched_copy(thread, given).work
    if isinstance(copy, Copy):
        if not thread.allocations.find(copy.target.address) or given.kind == hip.hipMemcpyHostToHost:
            waits = True
        elif given.kind in _BETWEEN_DEVICES:
            waits = False
        _enqueue(thread, stream, copy, waits=waits)


def implicit_stream(thread: Thread) -> Stream:
    """For a call that names none, and which any capture forbids."""
    forbid(thread.machine.captures, hip.hipErrorStreamCaptureImplicit)
    return thread.device.null_stream


def hipMemcpy(thread: Thread, target: int, source: int, size: int, kind: int) -> None:
    _run_linear(thread, target, source, size, kind, implicit_stream(thread), True)


def hipMemcpyAsync(
    thread: Thread, target: int, source: int, size: int, kind: int, stream: Stream, waits: bool = False
) -> None:
    if is_capturing(stream):
        capture(stream, linear_copy(thread, target, source, size, kind))
    else:
        _check_kind(kind)
        _run_linear(thread, target, source, size, kind, stream, waits)


def _copy_async(thread: Thread, target: int, source: int, size: int, stream: Stream, *, kind: int) -> None:
    hipMemcpyAsync(thread, target, source, size, kind, stream)


hipMemcpyWithStream = functools.partial(hipMemcpyAsync, waits=True)
hipMemcpyHtoD = functools.partial(hipMemcpy, kind=hip.hipMemcpyHostToDevice)
hipMemcpyDtoH = functools.partial(hipMemcpy, kind=hip.hipMemcpyDeviceToHost)
hipMemcpyDtoD = functools.partial(hipMemcpy, kind=hip.hipMemcpyDeviceToDevice)
hipMemcpyHtoDAsync = functools.partial(_copy_async, kind=hip.hipMemcpyHostToDevice)
hipMemcpyDtoHAsync = functools.partial(_copy_async, kind=hip.hipMemcpyDeviceToHost)
hipMemcpyDtoDAsync = functools.partial(_copy_async, kind=hip.hipMemcpyDeviceToDevice)


def hipMemcpyPeerAsync(
    thread: Thread, target: int, target_device: int, source: int, source_device: int, size: int, stream: Stream
) -> None:
    """HIP does not capture it."""
    thread.machine.device(target_device)
    thread.machine.device(source_device)
    _run_linear(thread, target, source, size, hip.hipMemcpyDeviceToDevice, stream, False)


def hipMemcpyPeer(thread: Thread, target: int, target_device: int, source: int, source_device: int, size: int) -> None:
    stream = thread.device.null_stream
    hipMemcpyPeerAsync(thread, target, target_device, source, source_device, size, stream)
    if allocation := thread.allocations.find(
        target
    ):  # the receiver's later work waits for it, though the host does not
        thread.machine.devices[allocation.device].null_stream.enqueue(None, [stream.last])


def _as_3d(target: int, to_pitch: int, source: int, from_pitch: int, width: int, height: int, kind: int) -> Struct:
    _check_kind(kind)
    require(not height or width <= min(to_pitch, from_pitch), hip.hipErrorInvalidPitchValue)
    return hip.hipMemcpy3DParms(
        dstPtr=hip.hipPitchedPtr(target, to_pitch),
        srcPtr=hip.hipPitchedPtr(source, from_pitch),
        extent=hip.hipExtent(width, height, 1),
        kind=kind,
    )


def hipMemcpy2D(
    thread: Thread, target: int, to_pitch: int, source: int, from_pitch: int, width: int, height: int, kind: int
) -> None:
    stream = implicit_stream(thread)
    given = _as_3d(target, to_pitch, source, from_pitch, width, height, kind)
    if width and height:
        _run_pitched(thread, given, stream, True)


def hipMemcpy2DAsync(
    thread: Thread,
    target: int,
    to_pitch: int,
    source: int,
    from_pitch: int,
    width: int,
    height: int,
    kind: int,
    stream: Stream,
) -> None:
    given = _as_3d(target, to_pitch, source, from_pitch, width, height, kind)
    if is_capturing(stream):
        capture(stream, pitched_copy(thread, given))
    elif width and height:
        _run_pitched(thread, given, stream, False)


def hipMemcpy3D(thread: Thread, given: Pointer) -> None:
    _run_pitched(thread, given.get(), implicit_stream(thread), True)


def hipMemcpy3DAsync(thread: Thread, given: Pointer, stream: Stream) -> None:
    if is_capturing(stream):
        capture(stream, pitched_copy(thread, given.get()))
    else:
        _run_pitched(thread, given.get(), stream, False)
