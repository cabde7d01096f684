"""The recent accesses to one allocation. Adding one only keeps its arrays; the work is done if somebody asks."""

from __future__ import annotations

import functools
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ptxc.sim.arrays import Array
from ptxc.sim.memory import Piece, thread_numbers

_MOST_INSTRUCTIONS = 512
_MOST_ACCESSES = 1 << 17
_MOST_PLACES = 1 << 18  # in the table of last writes


class Records(NamedTuple):
    """Columns, with an entry for each word or smaller element that a thread has accessed."""

    offset: Array
    thread: Array  # among the resident threads
    time: Array
    traits: Array  # bits, whose meaning is the caller's
    known: Array  # rows: what `Ordering` knew of the thread's wave at that time

    def where(self, chosen: Array) -> Records:
        return Records(*(column[..., chosen] for column in self))


def words(piece: Piece, count: int) -> tuple[Array, Array]:
    """The offsets of each thread's first `count` words, and the thread of each."""
    threads = thread_numbers(piece.threads)
    if count <= 1:
        return piece.offsets, threads
    return (piece.offsets[:, None] + np.arange(0, 4 * count, 4)).reshape(-1), np.repeat(threads, count)


@dataclass
class Event:
    """One instruction's accesses. Waves take their turns within it, so wave `n` has the time `time + n`."""

    piece: Piece
    size: int
    lanes: int
    time: int
    traits: int
    known: Array  # a column for each resident wave

    def columns(self) -> tuple[Array, Array, Array, Array]:
        offsets, threads = words(self.piece, self.size // 4)
        return offsets, threads, self.time + threads // self.lanes, np.full(len(offsets), self.traits)

    @functools.cached_property
    def matrix(self) -> Array:
        columns = self.columns()
        return np.vstack((*columns, self.known[:, columns[1] // self.lanes]))


class History:
    def __init__(self) -> None:
        self._events: deque[Event] = deque()
        self._accesses = 0
        self._last: Array | None = None  # hashed by offset; a collision forgets the older access
        self._hashed_until = 0

    def add(self, event: Event) -> None:
        self._events.append(event)
        self._accesses += len(event.piece.offsets)
        while self._accesses > _MOST_ACCESSES or len(self._events) > _MOST_INSTRUCTIONS:
            self._accesses -= len(self._events.popleft().piece.offsets)

    def since(self, time: int) -> Records | None:
        """The accesses by instructions after this time."""
        matrices = [event.matrix for event in self._after(time)]
        return _records(np.concatenate(matrices, axis=1)) if matrices else None

    def last_at(self, offsets: Array) -> Records:
        """The last access that started at each offset, without `known`. Its time is 0 where there is none."""
        if self._last is None:
            size = self._events[-1].piece.storage.size
            self._last = np.zeros((4, min(_MOST_PLACES, 4 << size.bit_length())), np.int64)
        for event in self._after(self._hashed_until):
            columns = event.columns()
            places = _hash(columns[0], self._last.shape[1])
            for row, column in zip(self._last, columns, strict=True):
                row[places] = column
            self._hashed_until = event.time
        found = _records(self._last.take(_hash(offsets, self._last.shape[1]), axis=1))
        found.time[found.offset != offsets] = 0
        return found

    def _after(self, time: int) -> list[Event]:
        events = []
        for event in reversed(self._events):
            if event.time <= time:
                break
            events.append(event)
        return events[::-1]


def _records(matrix: Array) -> Records:
    return Records(matrix[0], matrix[1], matrix[2], matrix[3], matrix[4:])


def _hash(offsets: Array, size: int) -> Array:
    places: Array = ((offsets >> 2) + (offsets & 3) * (size // 4)) & (size - 1)
    return places
