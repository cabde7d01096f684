"""What a compilation saw of the file system, so that a later one can tell whether it would see the same.

The files that it read are not enough: a new file can shadow one of them, or change what `__has_include` says. So every
place where an `#include` might have looked is recorded too, with or without a file in it. Our own headers include
others by names that the user's text does not show, so for an include folder the list of its headers counts as well.
"""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Iterable, Sequence

from ptxc.diagnostics import Source
from ptxc.driver.cache.digest import digest
from ptxc.errors import CompileError
from ptxc.options import Options
from ptxc.support.source_text import decode, read_bytes
from ptxc.support.stamps import stamp

# Digests by path, header names by folder, and which of the paths are one file.
Seen = tuple[dict[str, bytes | None], dict[str, list[str]], list[int]]

_HEADER_SUFFIXES = ("", ".h", ".cuh", ".hpp")  # "" for <cmath>, and for a folder such as cub/
_SECOND = 10**9
_LARGE_BYTES, _LARGE = 1 << 20, b"large"


def record(sources: Sequence[Source], dependencies: Iterable[str], options: Options, started: int) -> Seen | None:
    """None where the result must not be kept: it cannot be checked, or a file changed after `started`."""
    if not sources:
        return {}, {}, []
    from ptxc.driver.cache.search import Search, Text  # a hit does without it

    digests: dict[str, bytes | None] = {}
    headers = []
    for path in dict.fromkeys(dependencies):
        if (content := _read(path)) is None:
            return None
        digests[path] = digest(content)
        with contextlib.suppress(CompileError):  # data for `#embed`
            headers.append(Text(path, decode(content, path)))
    search = Search([Text(source.name, source.text) for source in sources], headers, options)
    if not search.is_predictable():
        return None
    digests |= {path: _state_of_unread(path) for path in set(search.places()).difference(digests)}
    seen = digests, {folder: _headers_in(folder) for folder in search.folders}, _identities(digests)
    found = [path for path in digests if digests[path]]
    links = filter(os.path.islink, {path[:end] for path in found for end, char in enumerate(path) if char == os.sep})
    return None if any(_changed_since(path, started) for path in (*found, *links)) else seen


def are_unchanged(seen: Seen) -> bool:
    digests, listings, identities = seen
    return (
        all(_is_as_recorded(path, recorded) for path, recorded in digests.items())
        and all(_headers_in(folder) == names for folder, names in listings.items())
        and _identities(digests) == identities
    )


def _state_of_unread(path: str) -> bytes | None:
    """The text may name a file of data, of any size. A small one may be the source that a diagnostic quotes."""
    return _LARGE if stamp(path)[1] > _LARGE_BYTES else _digest(_read(path))


def _is_as_recorded(path: str, recorded: bytes | None) -> bool:
    if recorded in (None, _LARGE):
        return _state_of_unread(path) == recorded
    return _digest(_read(path)) == recorded


def _identities(digests: dict[str, bytes | None]) -> list[int]:
    """A number for each path, the same for a link and its file. `#pragma once` tells those from a copy."""
    numbers: dict[object, int] = {}
    return [numbers.setdefault(_inode(path), len(numbers)) for path, content in digests.items() if content]


def _inode(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _read(path: str) -> bytes | None:
    if not os.path.isfile(path):  # a pipe would block
        return None
    try:
        return read_bytes(path)
    except CompileError:
        return None


def _digest(content: bytes | None) -> bytes | None:
    return None if content is None else digest(content)


def _headers_in(folder: str) -> list[str]:
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    return sorted(name for name in names if os.path.splitext(name)[1] in _HEADER_SUFFIXES)


def _changed_since(path: str, moment: int) -> bool:
    """A file or a link. A linked folder's own time does not count: any new file in it changes that."""
    try:
        statuses = [os.lstat(path)] if os.path.isdir(path) else [os.lstat(path), os.stat(path)]
    except OSError:
        return True
    # A rename keeps the time of modification, but not that of change. A time in whole seconds may be up to two early.
    return any(
        moment <= when + (0 if when % _SECOND else 2 * _SECOND) and when <= time.time_ns() + 2 * _SECOND
        for status in statuses
        for when in (status.st_mtime_ns, status.st_ctime_ns)
    )
