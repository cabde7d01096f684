"""The state of the resident waves, and the group of them that is running.

A vector register is an array of [wave, lane] and a scalar register one of [wave, 1], so the two broadcast together.
Resident thread `n` is lane `n % lanes` of wave `n // lanes`.
"""

from __future__ import annotations

import enum
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ptxc.sim.arrays import Array, Selection, garbage, join_words, unpack_lanes
from ptxc.sim.barriers import Barriers
from ptxc.sim.memory import GlobalMemory, Window

if TYPE_CHECKING:
    from ptxc.sim.caches.stale_reads import Caches
    from ptxc.sim.loader import Descriptor
    from ptxc.sim.races import RaceDetector

# Rows of the scalar register file, after s0 to s105.
VCC, TTMP, M0, EXEC, SCC, FLAT_SCRATCH, SCALAR_ROWS = 106, 108, 124, 126, 128, 130, 132

# Fields of the MODE register.
MODE_FLOAT_FIELDS, MODE_DEFAULT_FLOAT = 0xFF, 0xF0  # round to nearest, keep denormals
MODE_DX10_CLAMP, MODE_IEEE, MODE_FP16_OVERFLOW, MODE_INDEXING = 1 << 8, 1 << 9, 1 << 23, 1 << 27


class Clock:
    """A device's cycle counter, which advances with every instruction."""

    def __init__(self) -> None:
        self.cycles = 1 << 20


class Waves:
    """Registers, shared memory and stacks for `slots` blocks. A finished block's slot is given to the next."""

    caches: Caches

    def __init__(
        self, descriptor: Descriptor, slots: int, per_block: int, shared_bytes: int, memory: GlobalMemory, clock: Clock
    ) -> None:
        self.lanes = descriptor.lanes
        self.slots = slots
        self.per_block = per_block
        self.count = slots * per_block
        self.vgprs: Array = np.empty((descriptor.vector_registers, self.count, self.lanes), np.uint32)
        self.sgprs: Array = np.empty((SCALAR_ROWS, self.count, 1), np.uint32)
        self.files = tuple(np.split(self.vgprs, [descriptor.accumulator_offset]))
        self.by_thread = tuple(file.reshape(len(file), self.count * self.lanes) for file in self.files)
        self.thread_numbers = np.arange(self.count * self.lanes).reshape(self.count, self.lanes)
        self.memory = memory
        self.shared = Window("shared", shared_bytes, slots, per_block * self.lanes)
        self.private = Window("local", descriptor.stack_bytes, self.count * self.lanes, 1)
        self.barriers = Barriers(slots, per_block)
        self.clock = clock
        self.races: RaceDetector | None = None
        self.strict_alignment = False
        self.aligns_shared = False  # an access of several words to shared memory must be aligned to its size
        self.changes = 0  # counts whatever could end another wave's spinning: stores, and reads of the clock

    def scramble(self, rows: Selection) -> None:
        """Fill these waves' registers with garbage."""
        by_thread = garbage(self.count * self.lanes).reshape(self.count, self.lanes)[rows]
        self.vgprs[:, rows] = by_thread ^ garbage(len(self.vgprs), 4099)[:, None, None]
        self.sgprs[:, rows] = garbage(SCALAR_ROWS, 5003)[:, None, None]
        self.sgprs[SCC, rows] &= 1


class Stop(enum.Enum):
    """Why a group cannot simply go on at its new address."""

    ENDED = enum.auto()
    BARRIER = enum.auto()
    SLEEP = enum.auto()


class Group:
    """Waves that are at the same address in the same mode, and so execute each instruction together."""

    __slots__ = ("_threads", "count", "files", "indices", "mask", "mode", "pc", "rows", "sgprs", "stop", "waves")

    def __init__(self, waves: Waves, indices: Array, mode: int) -> None:
        self.waves = waves
        self.files = waves.files
        self.sgprs = waves.sgprs
        self.indices = indices  # sorted
        self.count = len(indices)
        self.rows = select(indices)
        self.mode = mode
        self.pc: int | Array = 0  # of the next instruction; one for each wave where a branch has parted them
        self.stop: Stop | None = None
        self.mask: Array | None = None  # EXEC as booleans, or None where every lane is active
        self._threads: Selection | None = None
        self.refresh_mask()

    def refresh_mask(self) -> None:
        bits = self.sgprs[EXEC, self.rows]
        if self.waves.lanes == 64:
            bits = join_words(bits, self.sgprs[EXEC + 1, self.rows])
        self.mask = unpack_lanes(bits) if np.count_nonzero(~bits) else None
        self._threads = None

    @property
    def shape(self) -> tuple[int, int]:
        return self.count, self.waves.lanes

    def active_lanes(self) -> Array:
        return np.ones(self.shape, np.bool_) if self.mask is None else self.mask

    def spread(self, values: Array) -> Array:
        """A value for every lane, where `values` may have one a wave or one for all."""
        if values.shape == self.shape:
            return values
        spread = np.empty(self.shape, values.dtype)
        spread[...] = values
        return spread

    def of_active(self, values: Array) -> Array:
        """The active lanes' values, in the order of `threads`."""
        values = self.spread(values)
        return values.reshape(-1) if self.mask is None else values[self.mask]

    def threads(self) -> Selection:
        """The resident threads that are active."""
        if self._threads is None:
            if self.mask is None and isinstance(self.rows, slice):
                self._threads = slice(self.rows.start * self.waves.lanes, self.rows.stop * self.waves.lanes)
            else:
                self._threads = self.of_active(self.waves.thread_numbers[self.rows])
        return self._threads

    def write_vector(self, file: int, register: int, words: Array) -> None:
        """Write the active lanes."""
        registers = self.files[file]
        if self.mask is None:
            registers[register, self.rows] = words
        elif isinstance(self.rows, slice):
            np.copyto(registers[register, self.rows], words, where=self.mask)
        else:
            registers[register, self.rows] = np.where(self.mask, words, registers[register, self.rows])


def select(indices: Array) -> Selection:
    """The quickest way to index by these sorted numbers."""
    first, last = int(indices[0]), int(indices[-1])
    return slice(first, last + 1) if last - first + 1 == len(indices) else indices


Step = Callable[[Group], None]  # executes one instruction
