"""Which writes a wave must see: those before a barrier of its block, and those before a flag that it has read.

A flag is any word that one wave writes and another then reads past its inner cache, with an atomic, or in shared
memory. The counter of a work queue is used like that too, and orders nothing. So a flag counts only with a sign that it
was meant to: the writer fenced before it, the reader fenced after it, or the reader's instruction has spun.

Every error here is on the side of finding no order.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ptxc.sim.arrays import Array, Selection
from ptxc.sim.caches.history import Event, History, Records
from ptxc.sim.memory import Piece, Storage
from ptxc.sim.waves import Group, Waves

BLOCK, DEVICE = 0, 1  # scopes
# The rows of `Ordering.known`, each a time. INFORMED and FENCED have a row for each scope.
STARTED = 0  # of the wave's block
PASSED = 1  # its block's last barrier
INFORMED = 2  # its block can have learnt of no write that is later than this
FENCED = 4  # the last fence by the wave, or by its block before a barrier
DRAINED = 6  # the wave's last wait for its stores
_ROWS = 7

_WAITED = 1  # the trait of an observation


class Ordering:
    def __init__(self, waves: Waves) -> None:
        self._lanes, self._per_block, self._count = waves.lanes, waves.per_block, waves.count
        self._shared = waves.shared.storage
        self._now = 0
        self.known: Array = np.zeros((_ROWS, waves.count), np.int64)  # replaced on a change, since events keep it
        self.writes: dict[Storage, History] = defaultdict(History)
        self._observations: dict[Storage, History] = defaultdict(History)

    def tick(self) -> int:
        self._now += self._count
        return self._now

    def event(self, piece: Piece, size: int, traits: int) -> Event:
        return Event(piece, size, self._lanes, self.tick(), traits, self.known)

    def forget(self) -> None:
        self.writes.clear()
        self._observations.clear()

    def start(self, slots: Array) -> None:
        known = self._by_block()
        known[:FENCED, slots] = 0
        known[STARTED, slots] = self.tick()

    def pass_barrier(self, slots: Array) -> None:
        known = self._by_block()
        known[PASSED : INFORMED + DEVICE, slots] = self.tick()
        known[FENCED:DRAINED, slots] = known[FENCED:DRAINED, slots].max(axis=2, keepdims=True)

    def drain(self, waves: Selection) -> None:
        self.known = self.known.copy()
        self.known[DRAINED, waves] = self.tick()

    def fence(self, waves: Array, scope: int) -> None:
        self.known = self.known.copy()
        self.known[FENCED : FENCED + scope + 1, waves] = self.tick()

    def access(self, group: Group, read: Piece, written: Piece | None, size: int, traits: int, *, waited: bool) -> None:
        """A read that may see a flag, and for an atomic the write that is part of it."""
        event = self.event(read, size, _WAITED * waited)
        self._observations[read.storage].add(event)
        if written:
            self.writes[written.storage].add(Event(written, size, self._lanes, event.time, traits, self.known))
        scope = BLOCK if read.storage is self._shared else DEVICE
        self._by_block()[INFORMED : INFORMED + scope + 1, group.indices // self._per_block] = self.tick()

    def through_flag(self, readers: Array, writes: Records, scope: int, *, needs_release: bool) -> Array:
        """Whether a flag orders each write before the present of its reader, a wave."""
        ordered = np.zeros(len(readers), np.bool_)
        for reader, flags, seen in self._flags_and_reads(readers, writes, scope):
            own, acquired = readers == reader, seen.traits == _WAITED
            if not needs_release:
                acquired |= seen.time < self.known[FENCED + scope, reader]
            chosen = writes.where(own)
            ordered[own] |= self._precede(chosen, _observed(flags, seen), FENCED + scope)
            ordered[own] |= self._precede(chosen, _observed(flags, seen.where(acquired)), None)
        return ordered

    def overtaken_by_flag(self, readers: Array, writes: Records, scope: int) -> Array:
        """Whether each reader has spun on a flag and fenced, though the writer set every flag before waiting."""
        awaited, released = np.zeros((2, len(readers)), np.bool_)
        for reader, flags, seen in self._flags_and_reads(readers, writes, scope):
            own = readers == reader
            acquired = (seen.traits == _WAITED) & (seen.time < self.known[FENCED + scope, reader])
            chosen, observed = writes.where(own), _observed(flags, seen)
            awaited[own] |= self._precede(chosen, _observed(flags, seen.where(acquired)), None)
            for row in (DRAINED, PASSED):  # a barrier has its own rule
                released[own] |= self._precede(chosen, observed, row)
        return np.asarray(awaited & ~released)

    def slots(self, records: Records) -> Array:
        return records.thread // (self._lanes * self._per_block)

    def _flags_and_reads(self, readers: Array, writes: Records, scope: int) -> Iterator[tuple[int, Records, Records]]:
        """For each allocation and reader: what the writers' blocks wrote there since, and the reader's looks at it."""
        earliest = int(writes.time.min())
        for storage, history in self._observations.items():
            if storage not in self.writes or (storage is self._shared and scope == DEVICE):
                continue
            seen, flags = history.since(earliest), self.writes[storage].since(earliest)
            if seen is None or flags is None:
                continue
            flags = flags.where(np.isin(self.slots(flags), self.slots(writes)))
            seen = seen.where(np.isin(seen.offset, flags.offset))
            for reader in set(readers.tolist()):
                yield reader, flags, self._seen_by(reader, seen)

    def _seen_by(self, reader: int, seen: Records) -> Records:
        started, passed = self.known[[STARTED, PASSED], reader]
        through_barrier = (self.slots(seen) == reader // self._per_block) & (seen.time < passed)
        return seen.where((seen.time > started) & (through_barrier | (seen.thread // self._lanes == reader)))

    def _precede(self, writes: Records, flags: Records, fence_row: int | None) -> Array:
        """Whether each write comes before one of the flags, in its wave or by a barrier, and before its fence."""
        time = writes.time[:, None]
        same_block = (self.slots(writes)[:, None] == self.slots(flags)) & (flags.known[STARTED] < time)
        same_wave = writes.thread[:, None] // self._lanes == flags.thread // self._lanes
        before = same_block & (time < np.where(same_wave, flags.time, flags.known[PASSED]))
        if fence_row is not None:
            before &= time < flags.known[fence_row]
        return np.asarray(before.any(axis=1))

    def _by_block(self) -> Array:
        self.known = self.known.copy()
        return self.known.reshape(_ROWS, -1, self._per_block)


def _observed(flags: Records, seen: Records) -> Records:
    """The flags whose word was read after they were written: one for each wave's instruction."""
    offsets, places = np.unique(np.concatenate((seen.offset, flags.offset)), return_inverse=True)
    latest = np.zeros(len(offsets), np.int64)
    np.maximum.at(latest, places[: len(seen.offset)], seen.time)
    flags = flags.where(flags.time < latest[places[len(seen.offset) :]])
    return flags.where(np.unique(flags.time, return_index=True)[1])
