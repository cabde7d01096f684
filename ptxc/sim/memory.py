"""The three kinds of memory, and the bounds checks on each.

An access by many threads is located first, which gives one `Piece` for each array that it touches.
"""

from __future__ import annotations

import bisect
from typing import Any, NamedTuple

import numpy as np

from ptxc.errors import DeviceError
from ptxc.sim.arrays import Array, Selection, fill_with_garbage, garbage
from ptxc.sim.faults import Fault

# The high words of generic addresses that mean shared and private memory.
SHARED_APERTURE = 0x0001_0000
PRIVATE_APERTURE = 0x0002_0000

_FIRST_ADDRESS = 1 << 44
_LAST_STRADDLING_ADDRESS = 1 << 46
_GUARD_BYTES = 1 << 24
_MOST_GARBAGE = 1 << 26
_PADDING = 64  # so that a widened load stays inside the array


class Access(NamedTuple):
    verb: str  # "load", "store" or "atomic"
    size: int
    alignment: int = 1  # that the address must have
    needed: int = 0  # of a load that LLVM may have widened: the bytes that must exist if it is aligned to its size

    def describe(self, space: str) -> str:
        return f"{self.size}-byte {space} {self.verb}"


def padded(size: int) -> int:
    return (size + _PADDING + 7) // 8 * 8


class Storage:
    """Bytes that many threads read and write at any alignment."""

    def __init__(self, size: int, *, zeroed: bool = False, within: Array | None = None) -> None:
        """`within` is memory that exists already, with at least `padded(size)` bytes."""
        self.size = size
        self.bytes: Array = np.zeros(padded(size), np.uint8) if within is None else within[: padded(size)]
        if not zeroed and within is None:
            # Only the start of a huge buffer, whose other pages then cost nothing until they are used.
            fill_with_garbage(self.bytes[:_MOST_GARBAGE].view(np.uint32), size)

    def elements(self, dtype: Any, offsets: Array) -> tuple[Array, Array, int]:
        """A typed view, the indices in it of these byte offsets, and how many indices apart neighbours lie."""
        size = np.dtype(dtype).itemsize
        if size == 1:
            return self.bytes.view(dtype), offsets, 1
        if np.bitwise_or.reduce(offsets) % size == 0:
            return self.bytes.view(dtype), offsets >> (size.bit_length() - 1), 1
        return np.ndarray(len(self.bytes) - size + 1, dtype, self.bytes.data, strides=(1,)), offsets, size


class Piece(NamedTuple):
    storage: Storage
    offsets: Array
    threads: Selection  # among the resident threads


def thread_numbers(threads: Selection) -> Array:
    return np.arange(threads.start, threads.stop) if isinstance(threads, slice) else threads


def _check_alignment(addresses: Array, threads: Selection, access: Access, space: str) -> None:
    if access.alignment > 1 and np.bitwise_or.reduce(addresses) % access.alignment:
        first = np.flatnonzero(addresses % access.alignment)[0]
        reason = f"misaligned {access.describe(space)} at address {int(addresses[first]):#x}"
        raise Fault("misaligned", reason, int(thread_numbers(threads)[first]))


def _first_outside(offsets: Array, limit: int, access: Access) -> int | None:
    outside = offsets > limit - access.size
    if access.needed:
        outside &= (offsets % access.size != 0) | (offsets > limit - access.needed)
    return int(outside.argmax()) if outside.any() else None


class Addresses:
    """Allocations lie far apart, so that an overrun reaches none of the others, and no address is used twice."""

    def __init__(self) -> None:
        self._next = _FIRST_ADDRESS

    def reserve(self, size: int, alignment: int = 256) -> int:
        # While addresses last, each allocation straddles a multiple of 4 GiB, which exposes a lost carry.
        step = 1 << 32 if self._next < _LAST_STRADDLING_ADDRESS else _GUARD_BYTES
        start = (self._next // step + 2) * step - alignment
        self._next = start + size
        return start


class GlobalMemory:
    """What one GPU can address. Several GPUs share their `addresses`, and may then map each other's storage."""

    def __init__(self, addresses: Addresses | None = None) -> None:
        self._addresses = addresses or Addresses()
        self._starts: list[int] = []
        self._storages: dict[int, Storage] = {}

    def __contains__(self, start: int) -> bool:
        return start in self._storages

    def allocate(self, size: int, alignment: int = 256, *, zeroed: bool = False) -> int:
        try:
            storage = Storage(size, zeroed=zeroed)
        except (MemoryError, ValueError, OverflowError):
            raise DeviceError(f"out of memory: the simulator cannot allocate {size} bytes") from None
        start = self._addresses.reserve(size, alignment)
        self.map(start, storage)
        return start

    def map(self, start: int, storage: Storage) -> None:
        bisect.insort(self._starts, start)
        self._storages[start] = storage

    def free(self, address: int) -> None:
        if self._storages.pop(address, None) is None:
            raise DeviceError(f"{address:#x} is not the start of an allocation")
        del self._starts[bisect.bisect_left(self._starts, address)]

    def view(self, address: int, size: int) -> Array:
        """The bytes at an address, for the host."""
        start = self._start_below(address)
        if start is None or address + size > start + self._storages[start].size:
            raise DeviceError(f"{size} bytes at {address:#x} are not inside one allocation")
        return self._storages[start].bytes[address - start : address - start + size]

    def locate(self, addresses: Array, threads: Selection, access: Access) -> list[Piece]:
        """`addresses` is a non-empty uint64 array with one entry for each of `threads`."""
        _check_alignment(addresses, threads, access, "global")
        start = self._start_below(int(addresses.min()))
        if start is not None and int(addresses.max()) + access.size <= start + self._storages[start].size:
            return [Piece(self._storages[start], (addresses - start).view(np.int64), threads)]
        numbers = thread_numbers(threads)
        owners = np.searchsorted(np.array(self._starts, np.uint64), addresses, side="right") - 1
        return [
            self._locate_in(owner, addresses[owners == owner], numbers[owners == owner], access)
            for owner in (np.flatnonzero(np.bincount(owners + 1)) - 1).tolist()
        ]

    def _locate_in(self, owner: int, addresses: Array, threads: Array, access: Access) -> Piece:
        first: int | None = 0
        if owner >= 0:
            start = self._starts[owner]
            storage = self._storages[start]
            offsets = np.minimum(addresses - start, 1 << 62).view(np.int64)
            if (first := _first_outside(offsets, storage.size, access)) is None:
                return Piece(storage, offsets, threads)
        address = int(addresses[first])
        reason = f"out-of-bounds {access.describe('global')} at address {address:#x}, {self._whereabouts(address)}"
        raise Fault("out-of-bounds", reason, int(threads[first]))

    def _start_below(self, address: int) -> int | None:
        index = bisect.bisect_right(self._starts, address)
        return self._starts[index - 1] if index else None

    def _whereabouts(self, address: int) -> str:
        start = min(self._starts, key=lambda start: abs(address - start), default=None)
        if start is None or not -_GUARD_BYTES < address - start < self._storages[start].size + _GUARD_BYTES:
            return "a null pointer" if address < 4096 else "which is in no allocation"
        return f"offset {address - start} of a buffer of {self._storages[start].size} bytes"


class Window:
    """Shared or private memory: each block or thread sees `size` bytes of its own, starting at address zero."""

    def __init__(self, space: str, size: int, owners: int, threads_per_owner: int) -> None:
        self.space = space
        self.size = size
        self.stride = size + -size % 16
        self.storage = Storage(self.stride * owners)
        self._owners = owners
        self._bases = np.repeat(np.arange(owners) * self.stride, threads_per_owner) if size else np.zeros(0, np.int64)

    def scramble(self, owners: Selection) -> None:
        """Forget what the last user of these parts left."""
        if self.size:
            parts = self.storage.bytes[: self._owners * self.stride].view(np.uint32).reshape(self._owners, -1)
            parts[owners] ^= garbage(self.stride // 4)

    def locate(self, addresses: Array, threads: Selection, access: Access) -> Piece:
        """`addresses` is a non-empty uint32 array with one entry for each of `threads`."""
        _check_alignment(addresses, threads, access, self.space)
        if int(addresses.max()) + access.size > self.size:
            first = _first_outside(addresses.astype(np.int64), self.size, access)
            if first is not None:
                owner = "the block" if self.space == "shared" else "the thread's stack"
                reason = (
                    f"out-of-bounds {access.describe(self.space)} at offset {addresses.view(np.int32)[first]}; "
                    f"{owner} has {self.size} bytes"
                )
                raise Fault("out-of-bounds", reason, int(thread_numbers(threads)[first]))
        return Piece(self.storage, self._bases[threads] + addresses, threads)
