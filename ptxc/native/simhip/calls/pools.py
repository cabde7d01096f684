"""Stream-ordered memory, and the memory of graphs."""

from __future__ import annotations

from ptxc.native.hip_abi import TYPES, Struct, hip
from ptxc.native.simhip.calls.memory import free
from ptxc.native.simhip.capture import capture, is_capturing
from ptxc.native.simhip.graphs import GraphMemory, Operation
from ptxc.native.simhip.machine import Device, Thread
from ptxc.native.simhip.pools import Pool
from ptxc.native.simhip.program import Pointer
from ptxc.native.simhip.status import present, require
from ptxc.native.simhip.streams import Stream

_COUNTS = (hip.hipMemPoolAttrReservedMemCurrent, hip.hipMemPoolAttrUsedMemCurrent)
_HIGH_MARKS = (hip.hipMemPoolAttrReservedMemHigh, hip.hipMemPoolAttrUsedMemHigh)
_GRAPH_ATTRIBUTES = {
    hip.hipGraphMemAttrUsedMemCurrent: hip.hipMemPoolAttrUsedMemCurrent,
    hip.hipGraphMemAttrUsedMemHigh: hip.hipMemPoolAttrUsedMemHigh,
    hip.hipGraphMemAttrReservedMemCurrent: hip.hipMemPoolAttrReservedMemCurrent,
    hip.hipGraphMemAttrReservedMemHigh: hip.hipMemPoolAttrReservedMemHigh,
}


def _device_at(thread: Thread, location: Struct, status: int = hip.hipErrorInvalidValue) -> Device:
    require(location.type == hip.hipMemLocationTypeDevice)
    return thread.machine.device(location.id, status)


def graph_allocation(thread: Thread, given: Struct) -> Operation:
    """Sets the address in `given`, a hipMemAllocNodeParams."""
    require(given.bytesize and given.poolProps.allocType == hip.hipMemAllocationTypePinned)
    device = _device_at(thread, given.poolProps.location)
    descriptions = Pointer(thread.program, given.accessDescs, hip.hipMemAccessDesc).items(given.accessDescCount)
    guests = {description.location.id for description in descriptions if description.flags}
    allocation = thread.allocations.on_device(device.index, given.bytesize, guests=guests, backed=False)
    given.dptr = allocation.address
    return Operation(hip.hipGraphNodeTypeMemAlloc, parameters=given, memory=GraphMemory(device, allocation))


def graph_free(thread: Thread, address: int) -> Operation:
    allocation = present(thread.allocations.find(address))
    memory = present(thread.machine.devices[allocation.device].graph_memory.get(allocation))
    require(not memory.has_free_node)
    memory.has_free_node = True
    return Operation(hip.hipGraphNodeTypeMemFree, parameters=hip.hipMemFreeNodeParams(address), memory=memory)


def hipMallocFromPoolAsync(thread: Thread, address: Pointer, size: int, pool: Pool, stream: Stream) -> None:
    address.set(0)
    if size and is_capturing(stream):
        location = hip.hipMemLocation(hip.hipMemLocationTypeDevice, pool.device)
        properties = hip.hipMemPoolProps(allocType=hip.hipMemAllocationTypePinned, location=location)
        given = hip.hipMemAllocNodeParams(poolProps=properties, bytesize=size)
        capture(stream, graph_allocation(thread, given))
        address.set(given.dptr)
    elif size:
        address.set(pool.allocate(size, stream).address)


def hipMallocAsync(thread: Thread, address: Pointer, size: int, stream: Stream) -> None:
    hipMallocFromPoolAsync(thread, address, size, stream.device.current_pool, stream)


def hipFreeAsync(thread: Thread, address: int, stream: Stream) -> None:
    if is_capturing(stream):
        capture(stream, graph_free(thread, address))
    else:
        free(thread, address, stream)


def hipDeviceGetDefaultMemPool(thread: Thread, pool: Pointer, index: int) -> None:
    pool.set(thread.machine.device(index).default_pool.handle)


def hipDeviceGetMemPool(thread: Thread, pool: Pointer, index: int) -> None:
    pool.set(thread.machine.device(index, hip.hipErrorInvalidValue).current_pool.handle)


def hipDeviceSetMemPool(thread: Thread, index: int, pool: Pool) -> None:
    device = thread.machine.device(index, hip.hipErrorInvalidValue)
    require(pool.device == index, hip.hipErrorInvalidDevice)
    device.current_pool = pool


def hipMemPoolCreate(thread: Thread, handle: Pointer, properties: Pointer) -> None:
    given = properties.get()
    require(handle and given.allocType == hip.hipMemAllocationTypePinned)
    device = _device_at(thread, given.location)
    device.pools.append(Pool(thread.allocations, device.index, given.maxSize))
    handle.set(device.pools[-1].handle)


def hipMemPoolDestroy(thread: Thread, pool: Pool) -> None:
    """What the program still holds of it stays, until it is freed."""
    device = thread.machine.devices[pool.device]
    require(pool is not device.default_pool)
    if pool is device.current_pool:
        device.current_pool = device.default_pool
    pool.destroy()
    pool.trim(0)


def hipMemPoolTrimTo(thread: Thread, pool: Pool, kept_bytes: int) -> None:
    pool.trim(kept_bytes)


def _attribute_value(thread: Thread, pool: Pool, attribute: int, address: int) -> Pointer:
    require(attribute in pool.attributes)
    is_switch = attribute < hip.hipMemPoolAttrReleaseThreshold
    return Pointer(thread.program, address, TYPES["int" if is_switch else "uint64_t"])


def hipMemPoolGetAttribute(thread: Thread, pool: Pool, attribute: int, address: int) -> None:
    _attribute_value(thread, pool, attribute, address).set(pool.attributes[attribute])


def hipMemPoolSetAttribute(thread: Thread, pool: Pool, attribute: int, address: int) -> None:
    value = _attribute_value(thread, pool, attribute, address).get()
    require(attribute not in _COUNTS and not (attribute in _HIGH_MARKS and value))
    pool.attributes[attribute] = value


def hipMemPoolSetAccess(thread: Thread, pool: Pool, descriptions: Pointer, count: int) -> None:
    require(descriptions)
    require(count <= len(thread.machine.devices), hip.hipErrorInvalidDevice)
    for description in descriptions.items(count):
        device = _device_at(thread, description.location, hip.hipErrorInvalidDevice)
        require(description.flags, hip.hipErrorInvalidDevice)  # HIP cannot take access away
        require(description.flags <= hip.hipMemAccessFlagsProtReadWrite)
        pool.admit(device.index, description.flags)


def hipMemPoolGetAccess(thread: Thread, flags: Pointer, pool: Pool, location: Pointer) -> None:
    flags.set(pool.access.get(_device_at(thread, location.get()).index, hip.hipMemAccessFlagsProtNone))


def hipDeviceGetGraphMemAttribute(thread: Thread, index: int, attribute: int, address: int) -> None:
    pool = thread.machine.device(index).graph_pool
    hipMemPoolGetAttribute(thread, pool, present(_GRAPH_ATTRIBUTES.get(attribute)), address)


def hipDeviceSetGraphMemAttribute(thread: Thread, index: int, attribute: int, address: int) -> None:
    pool = thread.machine.device(index).graph_pool
    hipMemPoolSetAttribute(thread, pool, present(_GRAPH_ATTRIBUTES.get(attribute)), address)


def hipDeviceGraphMemTrim(thread: Thread, index: int) -> None:
    counts = thread.machine.device(index).graph_pool.attributes
    counts[hip.hipMemPoolAttrReservedMemCurrent] = counts[hip.hipMemPoolAttrUsedMemCurrent]
