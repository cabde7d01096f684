"""The program's memory, as the server reaches it."""

from __future__ import annotations

import bisect
import ctypes
import mmap
import os
import weakref
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ptxc.native.hip_abi import CType, hip
from ptxc.native.simhip.status import HipError, require
from ptxc.sim.arrays import Array
from ptxc.sim.memory import Storage

MOST_ITEMS = 1 << 24  # in an array that a call takes; a larger count is garbage
_PAGE = mmap.PAGESIZE
_GUARD_BYTES = 1 << 16
_WIDEST_ACCESS = 64
_BRIDGED_BYTES = 64  # changes this close together are written back as one


class Arena:
    """Memory that the program and the server have both mapped."""

    def __init__(self, file: int, address: int) -> None:
        self._mapping = mmap.mmap(file, 0)
        self._mapping.madvise(mmap.MADV_DONTDUMP)
        self._address = address
        self._taken = [(0, 0), (len(self._mapping), 0)]  # offsets and lengths, between two sentinels
        self._cursor = 0  # moves on, so that an address is used again as late as possible

    def allocate(self, size: int) -> tuple[int, Array]:
        """The address in the program, and the bytes, which are zero and have some padding."""
        length = size + -size % _PAGE + _GUARD_BYTES
        for cursor in (self._cursor, 0):
            for index in range(bisect.bisect_left(self._taken, (max(cursor, 1), 0)), len(self._taken)):
                offset = max(cursor, sum(self._taken[index - 1]))
                if offset + length <= self._taken[index][0]:
                    self._taken.insert(index, (offset, length))
                    self._cursor = offset + length
                    return self._address + offset, np.frombuffer(self._mapping, np.uint8, length, offset)
        raise HipError(hip.hipErrorOutOfMemory)

    def free(self, address: int) -> None:
        offset, length = self._taken.pop(bisect.bisect_left(self._taken, (address - self._address, 1)))
        self._mapping.madvise(mmap.MADV_REMOVE, offset, length)


class Program:
    """An address that the program has not mapped is an invalid value, where HIP would crash."""

    def __init__(self, process: int, memory_file: int, arena: Arena) -> None:
        self._process = process
        self._file = memory_file
        self.arena = arena

    def read(self, address: int, size: int) -> bytes:
        try:
            data = os.pread(self._file, size, address) if size else b""
        except (OSError, OverflowError, MemoryError):
            raise HipError from None
        require(len(data) == size)
        return data

    def read_into(self, address: int, target: Array) -> None:
        self._transfer(os.preadv, address, target.data)

    def write(self, address: int, data: bytes | Array) -> None:
        self._transfer(os.pwritev, address, memoryview(data))  # type: ignore[arg-type]

    def _transfer(self, operation: Any, address: int, rest: memoryview) -> None:
        try:
            while rest:
                count = operation(self._file, [rest], address)
                require(count)
                address, rest = address + count, rest[count:]
        except (OSError, OverflowError):
            raise HipError from None

    def text(self, address: int) -> str:
        data = b""
        while b"\0" not in data:
            data += self.read(address + len(data), _PAGE - (address + len(data)) % _PAGE)
        return os.fsdecode(data.partition(b"\0")[0])

    def path(self, address: int) -> str:
        """A file's name, which may be relative to the program's folder."""
        return os.path.join(f"/proc/{self._process}/cwd", self.text(address))

    def lend(self, data: bytes, owner: object) -> int:
        """The address of a copy that the program may read for as long as `owner` lives."""
        address, memory = self.arena.allocate(len(data))
        memory.data[: len(data)] = data
        weakref.finalize(owner, self.arena.free, address)
        return address


class Pointer:
    """A typed pointer of the program's. Following a null one is an invalid value."""

    __slots__ = ("_program", "_type", "address")

    def __init__(self, program: Program, address: int, target: CType) -> None:
        self._program, self.address, self._type = program, address, target

    def __bool__(self) -> bool:
        return bool(self.address)

    def get(self) -> Any:
        return self.items(1)[0]

    def items(self, count: int) -> list[Any]:
        require(count <= MOST_ITEMS)
        data = self._program.read(self.address, count * ctypes.sizeof(self._type))
        return list((self._type * count).from_buffer_copy(data))

    def set(self, value: object) -> None:
        self.set_items([value])

    def set_if_given(self, value: object) -> None:
        if self:
            self.set(value)

    def set_items(self, values: Sequence[object]) -> None:
        self._program.write(self.address, bytes((self._type * len(values))(*values)))


class Mirror(Storage):
    """Registered memory, which may lie anywhere in the program and so cannot be shared.

    A kernel works on a copy, which is read as far as it is used and whose changes go back from time to time.
    """

    def __init__(self, program: Program, address: int, size: int, in_use: list[Mirror]) -> None:
        super().__init__(size, zeroed=True)
        self._program, self._address, self._in_use = program, address, in_use
        self._as_read = np.empty(size, np.uint8)
        self._start = self._end = 0  # of the part that has been read

    def elements(self, dtype: Any, offsets: Array) -> tuple[Array, Array, int]:
        start, end = int(offsets.min()), min(self.size, int(offsets.max()) + _WIDEST_ACCESS)
        if self._start == self._end:
            self._start = self._end = start
            self._in_use.append(self)
        for first, last in ((start, self._start), (self._end, end)):
            if first < last:
                self._program.read_into(self._address + first, self.bytes[first:last])
                self._as_read[first:last] = self.bytes[first:last]
        self._start, self._end = min(start, self._start), max(end, self._end)
        return super().elements(dtype, offsets)

    def write_back(self) -> None:
        """Only what the kernel changed, since the host may be writing other parts."""
        used, address = self.bytes[self._start : self._end], self._address + self._start
        changed = used != self._as_read[self._start : self._end]
        self._start = self._end = 0
        for run in _runs(changed):
            merged = np.empty_like(used[run])
            self._program.read_into(address + run.start, merged)
            np.copyto(merged, used[run], where=changed[run])
            self._program.write(address + run.start, merged)


def _runs(flags: Array) -> Iterator[slice]:
    """From a set flag to a set flag, across short gaps."""
    if flags.any():
        chunks = np.flatnonzero(np.logical_or.reduceat(flags, np.arange(0, len(flags), _BRIDGED_BYTES)))
        for run in np.split(chunks, np.flatnonzero(np.diff(chunks) > 1) + 1):
            start, end = int(run[0]) * _BRIDGED_BYTES, min(len(flags), (int(run[-1]) + 1) * _BRIDGED_BYTES)
            yield slice(start + int(flags[start:end].argmax()), end - int(flags[start:end][::-1].argmax()))
