"""Hints about managed memory."""

from __future__ import annotations

from ptxc.native.hip_abi import TYPES, hip
from ptxc.native.simhip.allocations import Kind
from ptxc.native.simhip.machine import Thread
from ptxc.native.simhip.program import MOST_ITEMS, Pointer
from ptxc.native.simhip.status import HipError, present, require
from ptxc.native.simhip.streams import Stream
from ptxc.native.simhip.transfers import Box

_DEFAULTS = {
    hip.hipMemRangeAttributeReadMostly: 0,
    hip.hipMemRangeAttributePreferredLocation: hip.hipInvalidDeviceId,
    hip.hipMemRangeAttributeLastPrefetchLocation: hip.hipInvalidDeviceId,
    hip.hipMemRangeAttributeCoherencyMode: 0,  # fine-grained
}


def _check_range(thread: Thread, address: int, size: int) -> None:
    require(address and size)
    thread.machine.transfers.check(Box(address, (size, 1, 1)))


def _check_location(thread: Thread, location: int) -> None:
    if location != hip.hipCpuDeviceId:
        thread.machine.device(location)


def hipMemPrefetchAsync(thread: Thread, address: int, size: int, location: int, stream: Stream) -> None:
    _check_range(thread, address, size)
    _check_location(thread, location)
    require(location == hip.hipCpuDeviceId or thread.allocations.find(address), hip.hipErrorNotSupported)
    thread.machine.advice.give(hip.hipMemRangeAttributeLastPrefetchLocation, address, size, location)
    stream.enqueue(None)


def hipMemAdvise(thread: Thread, address: int, size: int, advice: int, location: int) -> None:
    effects = {
        hip.hipMemAdviseSetReadMostly: (hip.hipMemRangeAttributeReadMostly, 1),
        hip.hipMemAdviseUnsetReadMostly: (hip.hipMemRangeAttributeReadMostly, 0),
        hip.hipMemAdviseSetPreferredLocation: (hip.hipMemRangeAttributePreferredLocation, location),
        hip.hipMemAdviseUnsetPreferredLocation: (hip.hipMemRangeAttributePreferredLocation, hip.hipInvalidDeviceId),
        hip.hipMemAdviseSetAccessedBy: ((hip.hipMemRangeAttributeAccessedBy, location), 1),
        hip.hipMemAdviseUnsetAccessedBy: ((hip.hipMemRangeAttributeAccessedBy, location), 0),
        hip.hipMemAdviseSetCoarseGrain: (hip.hipMemRangeAttributeCoherencyMode, 1),
        hip.hipMemAdviseUnsetCoarseGrain: (hip.hipMemRangeAttributeCoherencyMode, 0),
    }
    subject, value = present(effects.get(advice))
    if subject != hip.hipMemRangeAttributeReadMostly:
        _check_location(thread, location)
    _check_range(thread, address, size)
    thread.machine.advice.give(subject, address, size, value)


def hipMemRangeGetAttribute(thread: Thread, data: int, length: int, attribute: int, address: int, size: int) -> None:
    _check_range(thread, address, size)
    advice, count = thread.machine.advice, length // 4
    require(0 < count <= MOST_ITEMS and length % 4 == 0)
    if attribute == hip.hipMemRangeAttributeAccessedBy:
        locations = [*range(len(thread.machine.devices)), hip.hipCpuDeviceId]
        values = [location for location in locations if advice.ask((attribute, location), address, size, 0)]
        values = (values + [hip.hipInvalidDeviceId] * count)[:count]
    elif attribute in _DEFAULTS and count == 1:
        values = [advice.ask(attribute, address, size, _DEFAULTS[attribute])]
    else:
        raise HipError
    Pointer(thread.program, data, TYPES["int"]).set_items(values)


def hipMemRangeGetAttributes(
    thread: Thread, data: Pointer, lengths: Pointer, attributes: Pointer, count: int, address: int, size: int
) -> None:
    require(count and present(thread.allocations.find(address)).kind in (Kind.MANAGED, Kind.PINNED))
    for answer, length, attribute in zip(data.items(count), lengths.items(count), attributes.items(count), strict=True):
        hipMemRangeGetAttribute(thread, answer, length, attribute, address, size)


def hipStreamAttachMemAsync(thread: Thread, stream: Stream, address: int, size: int, flags: int) -> None:
    """HIP only checks the arguments."""
    allocation = present(thread.allocations.find(address))
    require(flags in (hip.hipMemAttachGlobal, hip.hipMemAttachHost, hip.hipMemAttachSingle))
    require(flags != hip.hipMemAttachSingle or not stream.is_null)
    require(size in (0, allocation.size) or not allocation.on_host)
