"""Finds races on shared memory between the waves of a block.

Two accesses to a byte race when they come from different waves, one of them writes, and nothing orders them. Barriers
order accesses, and so do atomics, which hand-made locks and barriers are built from. Each wave has a vector clock, as
in Flanagan and Freund's FastTrack. The lanes of one wave run in lockstep, so they are never reported.
"""

from __future__ import annotations

import numpy as np

from ptxc.sim.arrays import Array
from ptxc.sim.faults import Fault
from ptxc.sim.memory import Access, Piece, thread_numbers
from ptxc.sim.waves import Waves


def shadow_bytes(shared_bytes: int, waves_per_block: int) -> int:
    """The memory that watching one block takes."""
    return shared_bytes * (7 + 4 * waves_per_block)


class RaceDetector:
    def __init__(self, waves: Waves) -> None:
        self._lanes, self._per_block, self._stride = waves.lanes, waves.per_block, waves.shared.stride
        size = waves.slots * self._stride + 16
        # clocks[w, n]: the latest time of its block's wave n that wave w knows to be past
        self._clocks = np.zeros((waves.count, waves.per_block), np.int32)
        self._write_time = np.zeros(size, np.int32)
        self._writer = np.zeros(size, np.int16)  # the thread, within its block
        self._read_time = np.zeros((waves.per_block, size), np.int32)
        self._is_atomic = np.zeros(size, np.bool_)
        self._released = np.zeros((waves.slots, waves.per_block), np.int32)  # what atomics have published
        self._clocks[np.arange(waves.count), np.arange(waves.count) % waves.per_block] = 1
        waves.barriers.on_completion.append(self.order_all)

    def order_all(self, slots: Array) -> None:
        """All that these blocks have done comes before all that they will do."""
        by_block = self._clocks.reshape(-1, self._per_block, self._per_block)
        by_block[slots] = by_block[slots].max(axis=1, keepdims=True) + np.eye(self._per_block, dtype=np.int32)

    def forget(self, slots: Array) -> None:
        self.order_all(slots)
        self._is_atomic[:-16].reshape(len(self._released), -1)[slots] = False

    def observe(self, piece: Piece, access: Access) -> None:
        threads = np.repeat(thread_numbers(piece.threads), access.size)
        places = (piece.offsets[:, None] + np.arange(access.size)).reshape(-1)
        synchronises = self._is_atomic[places]
        if access.verb == "atomic":
            first = ~synchronises
            self._check_writes(places[first], threads[first], access)
            self._is_atomic[places] = synchronises[:] = True
        if synchronises.any():
            self._synchronise(np.unique(threads[synchronises] // self._lanes), access)
            places, threads = places[~synchronises], threads[~synchronises]
        self._check_writes(places, threads, access)
        waves = threads // self._lanes
        in_block = waves % self._per_block
        now = self._clocks[waves, in_block]
        if access.verb == "load":
            self._read_time[in_block, places] = now
            return
        self._check_reads(places, threads, access)
        self._write_time[places], self._writer[places] = now, threads % (self._per_block * self._lanes)
        self._check_writes(places, threads, access)  # against the other waves of this same instruction

    def _synchronise(self, waves: Array, access: Access) -> None:
        """Any access to a location that atomics use acquires what they have published, and a write publishes."""
        slots = waves // self._per_block
        if access.verb != "load":
            np.maximum.at(self._released, slots, self._clocks[waves])
            self._clocks[waves, waves % self._per_block] += 1
        self._clocks[waves] = np.maximum(self._clocks[waves], self._released[slots])

    def _check_writes(self, places: Array, threads: Array, access: Access) -> None:
        writers = self._writer[places]
        unordered = self._write_time[places] > self._clocks[threads // self._lanes, writers // self._lanes]
        if unordered.any():
            first = unordered.argmax()
            raise self._race(places[first], threads[first], access, f"a store by thread {writers[first]}")

    def _check_reads(self, places: Array, threads: Array, access: Access) -> None:
        unordered = self._clocks[threads // self._lanes] < self._read_time[:, places].T
        if unordered.any():
            first, wave = divmod(int(unordered.argmax()), self._per_block)
            readers = f"a load by one of threads {wave * self._lanes} to {(wave + 1) * self._lanes - 1}"
            raise self._race(places[first], threads[first], access, readers)

    def _race(self, place: int, thread: int, access: Access, other: str) -> Fault:
        reason = (
            f"shared-memory race at offset {place % self._stride}: "
            f"no barrier separates this {access.verb} from {other} of the block"
        )
        return Fault("race", reason, int(thread))
