"""Copies and fills, as work for the executor."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ptxc.native.simhip.allocations import Allocations
from ptxc.native.simhip.program import Program
from ptxc.native.simhip.status import require
from ptxc.sim.arrays import Array
from ptxc.targets import Dim3


class Box(NamedTuple):
    """Rows of bytes in memory."""

    address: int
    extent: Dim3  # bytes in a row, rows in a slice, slices
    pitch: int = 0
    slice_pitch: int = 0

    @property
    def span(self) -> int:
        width, height, depth = self.extent
        return (depth - 1) * self.slice_pitch + (height - 1) * self.pitch + width


class Transfers:
    def __init__(self, program: Program, allocations: Allocations) -> None:
        self._program, self._allocations = program, allocations

    def check(self, box: Box) -> None:
        """It lies in one allocation, or else in the program's own memory."""
        if found := self._allocations.find(box.address):
            require(found.holds(box.address, box.span))
        else:
            self._program.read(box.address, 1)
            self._program.read(box.address + box.span - 1, 1)

    def read(self, box: Box, into: Array | None = None) -> Array:
        """The rows, in `into` if it is given."""
        rows = self._view(box)
        if into is None and rows is not None:
            return rows
        into = np.empty(box.extent[::-1], np.uint8) if into is None else into
        if rows is not None:
            into[...] = rows
        else:
            for address, piece in _pieces(box, into):
                self._program.read_into(address, piece)
        return into

    def write(self, box: Box, rows: Array) -> None:
        if (target := self._view(box)) is not None:
            target[...] = rows
        else:
            for address, piece in _pieces(box, np.broadcast_to(rows, box.extent[::-1])):
                self._program.write(address, piece)

    def copy(self, target: Box, source: Box) -> None:
        if (rows := self._view(target)) is not None:
            self.read(source, rows)
        else:
            self.write(target, self.read(source))

    def fill(self, target: Box, pattern: bytes) -> None:
        if len(set(pattern)) == 1 and (rows := self._view(target)) is not None:
            rows.fill(pattern[0])
        else:
            self.write(target, np.frombuffer(pattern * (target.extent[0] // len(pattern)), np.uint8))

    def _view(self, box: Box) -> Array | None:
        memory = self._allocations.view(box.address, box.span)
        strides = (min(box.slice_pitch, box.span), min(box.pitch, box.span), 1)  # a lone row's pitch may be anything
        return None if memory is None else np.ndarray(box.extent[::-1], np.uint8, memory.data, strides=strides)


def _pieces(box: Box, rows: Array) -> Iterator[tuple[int, Array]]:
    """The parts that are contiguous both in the program and in `rows`."""
    if box.span == rows.size and rows.flags.c_contiguous:
        yield box.address, rows.reshape(-1)
    else:
        for z, y in np.ndindex(rows.shape[:2]):
            yield box.address + z * box.slice_pitch + y * box.pitch, rows[z, y]


@dataclass(frozen=True)
class Copy:
    transfers: Transfers
    target: Box
    source: Box

    def __call__(self) -> None:
        self.transfers.copy(self.target, self.source)


@dataclass(frozen=True)
class Fill:
    transfers: Transfers
    target: Box
    pattern: bytes

    def __call__(self) -> None:
        self.transfers.fill(self.target, self.pattern)
