"""What a program has advised about ranges of managed memory. It changes no result, but can be asked for."""

from __future__ import annotations

import mmap
from collections import defaultdict
from collections.abc import Hashable


class Advice:
    def __init__(self) -> None:
        self._given: defaultdict[Hashable, list[tuple[range, int]]] = defaultdict(list)  # pages and value, oldest first

    def give(self, subject: Hashable, address: int, size: int, value: int) -> None:
        pages = _pages(address, size)
        kept = [old for old in self._given[subject] if old[0].start < pages.start or old[0].stop > pages.stop]
        self._given[subject] = [*kept, (pages, value)]

    def ask(self, subject: Hashable, address: int, size: int, default: int) -> int:
        """The value that all of the range has, or else the default."""
        pages, given = _pages(address, size), self._given[subject]
        borders = {pages.start, *(page for old, _ in given for page in (old.start, old.stop) if page in pages)}
        values = {next((value for old, value in reversed(given) if page in old), default) for page in borders}
        return values.pop() if len(values) == 1 else default


def _pages(address: int, size: int) -> range:
    return range(address // mmap.PAGESIZE, (address + size - 1) // mmap.PAGESIZE + 1)
