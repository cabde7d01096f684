"""Pools of stream-ordered memory."""

from __future__ import annotations

from typing import NamedTuple

from ptxc.native.hip_abi import hip
from ptxc.native.simhip.allocations import Allocation, Allocations
from ptxc.native.simhip.executor import Command
from ptxc.native.simhip.handles import Handled
from ptxc.native.simhip.status import HipError, require
from ptxc.native.simhip.streams import Stream


class _Freed(NamedTuple):
    stream: Stream | None  # may use it again at once; the others only after `marker`
    marker: Command | None

    @property
    def is_idle(self) -> bool:
        return not self.marker or self.marker.done


class Pool(Handled):
    def __init__(self, allocations: Allocations, device: int, limit: int = 0) -> None:
        super().__init__()
        self.device = device
        self.access: dict[int, int] = {device: hip.hipMemAccessFlagsProtReadWrite}
        self.busy: set[Allocation] = set()
        self.attributes: dict[int, int] = {
            hip.hipMemPoolReuseFollowEventDependencies: 1,
            hip.hipMemPoolReuseAllowOpportunistic: 1,
            hip.hipMemPoolReuseAllowInternalDependencies: 1,
            hip.hipMemPoolAttrReleaseThreshold: 0,
            hip.hipMemPoolAttrReservedMemCurrent: 0,
            hip.hipMemPoolAttrReservedMemHigh: 0,
            hip.hipMemPoolAttrUsedMemCurrent: 0,
            hip.hipMemPoolAttrUsedMemHigh: 0,
        }
        self._allocations, self._limit = allocations, limit
        self._guests: set[int] = set()
        self._freed: dict[Allocation, _Freed] = {}

    def allocate(self, size: int, stream: Stream) -> Allocation:
        allocation = self._reusable(size, stream)
        if allocation:
            del self._freed[allocation]
        else:
            reserved = self.attributes[hip.hipMemPoolAttrReservedMemCurrent]
            require(not self._limit or reserved + size <= self._limit, hip.hipErrorOutOfMemory)
            allocation = self._allocations.on_device(self.device, size, guests=self._guests)
            self._count(hip.hipMemPoolAttrReservedMemCurrent, size)
        self.busy.add(allocation)
        self._count(hip.hipMemPoolAttrUsedMemCurrent, allocation.size)
        return allocation

    def owns(self, allocation: Allocation) -> bool:
        return allocation in self.busy or allocation in self._freed

    def free(self, allocation: Allocation, stream: Stream | None) -> None:
        if allocation not in self.busy:
            raise HipError
        self.busy.remove(allocation)
        self._freed[allocation] = _Freed(stream, stream.enqueue(None) if stream else None)
        self._count(hip.hipMemPoolAttrUsedMemCurrent, -allocation.size)

    def trim(self, kept_bytes: int) -> None:
        for allocation, freed in list(self._freed.items()):
            if freed.is_idle and self.attributes[hip.hipMemPoolAttrReservedMemCurrent] > kept_bytes:
                del self._freed[allocation]
                self._allocations.release(allocation)
                self._count(hip.hipMemPoolAttrReservedMemCurrent, -allocation.size)

    def admit(self, device: int, flags: int) -> None:
        if device != self.device:
            self.access[device] = flags
            self._guests.add(device)
            for allocation in (*self.busy, *self._freed):
                self._allocations.remap(allocation)

    def record_graph_use(self, change: int) -> None:
        """A graph's nodes own their memory, and the pool only keeps the count."""
        self._count(hip.hipMemPoolAttrUsedMemCurrent, change)
        used, reserved = (
            self.attributes[name] for name in (hip.hipMemPoolAttrUsedMemCurrent, hip.hipMemPoolAttrReservedMemCurrent)
        )
        self._count(hip.hipMemPoolAttrReservedMemCurrent, max(0, used - reserved))

    def _reusable(self, size: int, stream: Stream) -> Allocation | None:
        opportunistic = self.attributes[hip.hipMemPoolReuseAllowOpportunistic]
        for allocation, freed in self._freed.items():
            is_safe = freed.stream is stream or (opportunistic and freed.is_idle)
            if is_safe and size <= allocation.size <= size + size // 8:
                return allocation
        return None

    def _count(self, current: int, change: int) -> None:
        high = current + 1  # each count's high-water mark is the next attribute
        self.attributes[current] += change
        self.attributes[high] = max(self.attributes[high], self.attributes[current])
