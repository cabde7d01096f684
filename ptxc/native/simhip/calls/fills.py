"""Fills. One that starts at the start of device memory returns before the work is done, whatever its name."""

from __future__ import annotations

import functools

from ptxc.native.hip_abi import Struct, hip
from ptxc.native.simhip.calls.copies import implicit_stream
from ptxc.native.simhip.capture import capture, is_capturing
from ptxc.native.simhip.graphs import Operation
from ptxc.native.simhip.machine import Thread
from ptxc.native.simhip.status import present, require
from ptxc.native.simhip.streams import Stream
from ptxc.native.simhip.transfers import Box, Fill


def fill(thread: Thread, given: Struct, depth: int = 1, slice_rows: int = 0) -> Operation:
    """`given` is a hipMemsetParams. A graph's slices, and rows with no gaps, follow each other directly."""
    row_bytes = given.width * given.elementSize
    require(given.elementSize in (1, 2, 4) and row_bytes and given.height and depth)
    require(given.height * depth == 1 or given.pitch >= row_bytes)
    allocation = present(thread.allocations.find(given.dst))
    require(not allocation.pitch or given.pitch != allocation.pitch or given.height <= allocation.extent[1])
    slice_rows = slice_rows if slice_rows and given.pitch != row_bytes else given.height
    box = Box(given.dst, (row_bytes, given.height, depth), given.pitch, given.pitch * slice_rows)
    thread.machine.transfers.check(box)
    pattern = given.value.to_bytes(4, "little")[: given.elementSize]
    return Operation(hip.hipGraphNodeTypeMemset, Fill(thread.machine.transfers, box, pattern), given)


def _run(thread: Thread, given: Struct, stream: Stream | None, depth: int = 1, slice_rows: int = 0) -> None:
    if stream and is_capturing(stream):
        capture(stream, fill(thread, given, depth))
        return
    chosen = stream or implicit_stream(thread)
    if given.width and given.height and depth:
        command = chosen.enqueue(fill(thread, given, depth, slice_rows).work)
        allocation = present(thread.allocations.find(given.dst))
        if not stream and (allocation.on_host or allocation.address != given.dst):
            thread.wait_for([command])


def _linear(thread: Thread, target: int, value: int, count: int, stream: Stream | None = None, *, size: int) -> None:
    _run(thread, hip.hipMemsetParams(dst=target, elementSize=size, width=count, height=1, value=value), stream)


hipMemset = hipMemsetAsync = hipMemsetD8 = hipMemsetD8Async = functools.partial(_linear, size=1)
hipMemsetD16 = hipMemsetD16Async = functools.partial(_linear, size=2)
hipMemsetD32 = hipMemsetD32Async = functools.partial(_linear, size=4)


def hipMemset3D(thread: Thread, target: Struct, value: int, extent: Struct, stream: Stream | None = None) -> None:
    given = hip.hipMemsetParams(
        dst=target.ptr, pitch=target.pitch, elementSize=1, width=extent.width, height=extent.height, value=value
    )
    _run(thread, given, stream, extent.depth, target.ysize)


def hipMemset2D(
    thread: Thread, target: int, pitch: int, value: int, width: int, height: int, stream: Stream | None = None
) -> None:
    hipMemset3D(thread, hip.hipPitchedPtr(target, pitch, width, height), value, hip.hipExtent(width, height, 1), stream)


hipMemset2DAsync, hipMemset3DAsync = hipMemset2D, hipMemset3D
