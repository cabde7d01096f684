"""Allocating, registering, freeing and describing memory."""

from __future__ import annotations

import functools

from ptxc.native.hip_abi import Struct, hip
from ptxc.native.simhip.allocations import Allocation, Kind
from ptxc.native.simhip.machine import Thread
from ptxc.native.simhip.program import Pointer
from ptxc.native.simhip.properties import PITCH_ALIGNMENT
from ptxc.native.simhip.status import present, require
from ptxc.native.simhip.streams import Stream
from ptxc.native.simhip.transfers import Box
from ptxc.targets import Dim3

_REGISTER_FLAGS = 0xF


def hipMalloc(thread: Thread, address: Pointer, size: int) -> None:
    thread.forbid_in_capture()
    address.set(0)
    if size:
        address.set(thread.allocations.on_device(thread.device_index, size).address)


def _allocate_pitched(thread: Thread, extent: Dim3) -> tuple[int, int]:
    thread.forbid_in_capture()
    width, height, depth = extent
    if not all(extent):
        return 0, 0
    pitch = width + -width % PITCH_ALIGNMENT
    allocation = thread.allocations.on_device(thread.device_index, pitch * height * depth)
    allocation.extent, allocation.pitch = extent, pitch
    return allocation.address, pitch


def hipMallocPitch(thread: Thread, address: Pointer, pitch: Pointer, width: int, height: int) -> None:
    require(address and pitch)
    start, row_bytes = _allocate_pitched(thread, (width, height, 1))
    address.set(start)
    if start:
        pitch.set(row_bytes)


def hipMalloc3D(thread: Thread, pitched: Pointer, extent: Struct) -> None:
    require(pitched)
    start, pitch = _allocate_pitched(thread, (extent.width, extent.height, extent.depth))
    pitched.set(hip.hipPitchedPtr(start, pitch, extent.width, extent.height))


def hipMallocManaged(thread: Thread, address: Pointer, size: int, flags: int) -> None:
    thread.forbid_in_capture()
    require(address and size and flags in (hip.hipMemAttachGlobal, hip.hipMemAttachHost))
    address.set(thread.allocations.on_host(Kind.MANAGED, thread.device_index, size, 0).address)


def hipHostMalloc(thread: Thread, address: Pointer, size: int, flags: int) -> None:
    thread.forbid_in_capture()
    address.set(0)
    if size:
        require(not (flags & hip.hipHostMallocCoherent and flags & hip.hipHostMallocNonCoherent))
        address.set(thread.allocations.on_host(Kind.PINNED, thread.device_index, size, flags).address)


def free(thread: Thread, address: int, stream: Stream | None) -> None:
    """Memory of a pool or a graph goes in the stream's order, and any other after a wait for its device."""
    allocation = present(thread.allocations.find(address))  # HIP takes any address inside it
    require(allocation.kind not in (Kind.VARIABLE, Kind.REGISTERED))
    device = thread.machine.devices[allocation.device]
    waited = [] if stream else device.outstanding()
    if pool := next((pool for pool in device.pools if pool.owns(allocation)), None):
        require(allocation in pool.busy)
        if stream:
            pool.free(allocation, stream)
        else:
            thread.wait_for(waited, functools.partial(pool.free, allocation, None))
    elif memory := device.graph_memory.get(allocation):
        require(memory.live)
        if stream:
            stream.enqueue(memory.set_live(False))
        else:
            thread.wait_for([device.executor.submit(memory.set_live(False), waited)])
    else:
        _release_after_work(thread, allocation)


def _release_after_work(thread: Thread, allocation: Allocation) -> None:
    outstanding = thread.machine.devices[allocation.device].outstanding()
    thread.wait_for(outstanding, functools.partial(thread.allocations.release, allocation))


def hipFree(thread: Thread, address: int) -> None:
    thread.forbid_in_capture()
    if address:
        free(thread, address, None)


hipHostFree = hipFree


def hipHostRegister(thread: Thread, address: int, size: int, flags: int) -> None:
    """ROCm 6 takes a range that is registered already."""
    thread.forbid_in_capture()
    known = thread.allocations.find(address)
    require(size and flags <= _REGISTER_FLAGS and (not known or known.kind is Kind.REGISTERED))
    if not known:
        thread.machine.transfers.check(Box(address, (size, 1, 1)))
    thread.allocations.register(thread.device_index, address, size, flags)


def hipHostUnregister(thread: Thread, address: int) -> None:
    thread.forbid_in_capture()
    require(address)
    allocation = present(thread.allocations.find(address), hip.hipErrorHostMemoryNotRegistered)
    require(allocation.kind is Kind.REGISTERED, hip.hipErrorHostMemoryNotRegistered)
    _release_after_work(thread, allocation)


def hipHostGetDevicePointer(thread: Thread, on_device: Pointer, address: int, flags: int) -> None:
    require(not flags and thread.allocations.find(address))
    on_device.set(address)


def hipHostGetFlags(thread: Thread, flags: Pointer, address: int) -> None:
    allocation = present(thread.allocations.find(address))
    require(allocation.kind in (Kind.PINNED, Kind.MANAGED))
    flags.set(allocation.flags)


def hipMemGetInfo(thread: Thread, free_bytes: Pointer, total_bytes: Pointer) -> None:
    free_bytes.set_if_given(thread.allocations.free_bytes(thread.device_index))
    total_bytes.set_if_given(thread.device.properties.totalGlobalMem)


def hipMemGetAddressRange(thread: Thread, start: Pointer, size: Pointer, address: int) -> None:
    allocation = present(thread.allocations.find(address), hip.hipErrorNotFound)
    start.set(allocation.address)
    size.set(allocation.size)


def hipPointerGetAttributes(thread: Thread, attributes: Pointer, address: int) -> None:
    require(address)
    found = thread.allocations.find(address)
    if not found:
        attributes.set(hip.hipPointerAttribute_t(hip.hipMemoryTypeUnregistered, hip.hipInvalidDeviceId))
        return
    is_managed, on_host = found.kind is Kind.MANAGED, address if found.on_host else 0
    kind = hip.hipMemoryTypeManaged if is_managed else hip.hipMemoryTypeHost if on_host else hip.hipMemoryTypeDevice
    attributes.set(hip.hipPointerAttribute_t(kind, found.device, address, on_host, is_managed, found.flags))
