"""All memory that HIP knows of, and which GPUs may address it."""

from __future__ import annotations

import bisect
import enum
import os
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ptxc.native.hip_abi import hip
from ptxc.native.simhip.program import Mirror, Program
from ptxc.native.simhip.status import require
from ptxc.sim.arrays import Array
from ptxc.sim.memory import Addresses, GlobalMemory, Storage
from ptxc.targets import Dim3

_MOST_BYTES = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") // 2  # for a GPU, and for the host
_MIRROR_PERIOD = 30  # times the time that writing them back has taken


class Kind(enum.Enum):
    DEVICE = enum.auto()
    VARIABLE = enum.auto()  # part of a module
    PINNED = enum.auto()
    MANAGED = enum.auto()
    REGISTERED = enum.auto()


@dataclass(eq=False)
class Allocation:
    kind: Kind
    device: int
    address: int
    storage: Storage
    flags: int = 0
    extent: Dim3 = (0, 0, 0)  # of pitched memory
    pitch: int = 0
    guests: set[int] | None = None  # of a pool's memory: the other devices that the pool admits
    backed: bool = True  # a graph's allocation has only addresses, except between its nodes

    @property
    def size(self) -> int:
        return self.storage.size

    @property
    def on_host(self) -> bool:
        return self.kind not in (Kind.DEVICE, Kind.VARIABLE)

    def holds(self, address: int, size: int) -> bool:
        return address + size <= self.address + self.size


class Allocations:
    def __init__(self, program: Program, device_bytes: list[int]) -> None:
        self._program = program
        self._addresses = Addresses()
        self._capacity = {device: min(size, _MOST_BYTES) for device, size in enumerate(device_bytes)}
        self._used: Counter[int] = Counter()  # by device, and the host's under hipCpuDeviceId
        self._starts: list[int] = []
        self._by_start: dict[int, Allocation] = {}
        self._mirrors_in_use: list[Mirror] = []
        self._mirrors_due = 0.0
        self.views = [GlobalMemory(self._addresses) for _ in device_bytes]
        self.peers: set[tuple[int, int]] = set()  # the first device may address the memory of the second

    def __iter__(self) -> Iterator[Allocation]:
        return iter(list(self._by_start.values()))

    def find(self, address: int) -> Allocation | None:
        index = bisect.bisect_right(self._starts, address)
        found = self._by_start[self._starts[index - 1]] if index else None
        return found if found and found.holds(address, 1) else None

    def free_bytes(self, device: int) -> int:
        return self._capacity.get(device, _MOST_BYTES) - self._used[device]

    def on_device(self, device: int, size: int, *, guests: set[int] | None = None, backed: bool = True) -> Allocation:
        require(size <= self.free_bytes(device), hip.hipErrorOutOfMemory)
        storage = Storage(size)
        address = self._addresses.reserve(size)
        return self.add(Allocation(Kind.DEVICE, device, address, storage, guests=guests, backed=backed))

    def on_host(self, kind: Kind, device: int, size: int, flags: int) -> Allocation:
        require(size <= self.free_bytes(hip.hipCpuDeviceId), hip.hipErrorOutOfMemory)
        address, memory = self._program.arena.allocate(size)
        return self.add(Allocation(kind, device, address, Storage(size, within=memory), flags))

    def register(self, device: int, address: int, size: int, flags: int) -> None:
        if address not in self._by_start:
            mirror = Mirror(self._program, address, size, self._mirrors_in_use)
            self.add(Allocation(Kind.REGISTERED, device, address, mirror, flags))

    def add(self, allocation: Allocation) -> Allocation:
        bisect.insort(self._starts, allocation.address)
        self._by_start[allocation.address] = allocation
        self._count(allocation, allocation.size)
        self.remap(allocation)
        return allocation

    def release(self, allocation: Allocation) -> None:
        if self._by_start.get(allocation.address) is allocation:
            del self._by_start[allocation.address], self._starts[bisect.bisect_left(self._starts, allocation.address)]
            self._count(allocation, -allocation.size)
            self.remap(allocation)
            if allocation.kind in (Kind.PINNED, Kind.MANAGED):
                self._program.arena.free(allocation.address)

    def back(self, allocation: Allocation, backed: bool) -> None:
        allocation.backed = backed
        self.remap(allocation)

    def remap(self, allocation: Allocation) -> None:
        """Bring each GPU's view up to date. A variable is mapped with its module, for its own GPU."""
        for device, view in enumerate(self.views) if allocation.kind is not Kind.VARIABLE else ():
            admitted = device in (allocation.guests or ()) or (device, allocation.device) in self.peers
            exists = allocation.backed and allocation.address in self._by_start
            visible = exists and (allocation.on_host or device == allocation.device or admitted)
            if visible and allocation.address not in view:
                view.map(allocation.address, allocation.storage)
            elif not visible and allocation.address in view:
                view.free(allocation.address)

    def view(self, address: int, size: int) -> Array | None:
        """These bytes, or None where only the program has them."""
        found = self.find(address)
        if found is None or found.kind is Kind.REGISTERED:
            return None
        require(found.backed and found.holds(address, size))
        return found.storage.bytes[address - found.address :][:size]

    def write_back_mirrors(self, *, if_due: bool = False) -> None:
        """While a kernel runs it is due only now and then, since large mirrors would leave the kernel no time."""
        if self._mirrors_in_use and not (if_due and time.perf_counter() < self._mirrors_due):
            start = time.perf_counter()
            while self._mirrors_in_use:
                self._mirrors_in_use.pop().write_back()
            self._mirrors_due = start + _MIRROR_PERIOD * (time.perf_counter() - start)

    def _count(self, allocation: Allocation, change: int) -> None:
        self._used[hip.hipCpuDeviceId if allocation.on_host else allocation.device] += change
