"""Sizes and times of files, which tell that an installation has changed without reading it."""

from __future__ import annotations

import os
from collections.abc import Container, Iterator

Stamp = tuple[str, int, int]


def stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return path, -1, 0
    return path, status.st_size, status.st_mtime_ns


def stamps_below(top: str, skipped: Container[str] = ()) -> Iterator[Stamp]:
    """In no particular order."""
    folders = [top]
    for folder in folders:  # it grows
        with os.scandir(folder) as found:
            for entry in found:
                if not entry.is_dir():
                    yield stamp(entry.path)
                elif entry.name != "__pycache__" and entry.path not in skipped:
                    folders.append(entry.path)
