"""What a compilation saw of the file system, so that a later one can tell whether it would see the same.

The files that it read are not enough: a new file can shadow one of them, or change what `__has_include` says. So every
place where an `#include` might have looked is recorded too, with or without a file in it. Our own headers include
others by names that the user's text does not show, so for an include folder the list of its headers counts as well.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence

from ptxc.diagnostics import Source
from ptxc.driver.cache.digest import digest

Seen = tuple[dict[str, bytes | None], dict[str, list[str]]]  # digests by path, and header names by folder

_NAMED_HEADER = r'(?:include|import|embed)\w*(?:[\s(\\]|/\*.*?\*/)*+[<"]([^>"\n\0]+)[>"]'
_COMPUTED_HEADER = r"(?:#\s*include\s|__has_include\s*\()\s*[A-Za-z_]"
_ANY_NAME = r'[<"]([\w./+-]+)[>"]'
_CLOCK_MACRO = r"__(?:DATE|TIME|TIMESTAMP)__"
_HEADER_SUFFIXES = ("", ".h", ".cuh", ".hpp")  # "" for <cmath>, and for a folder such as cub/
_SECOND = 10**9


def record(
    sources: Sequence[Source], dependencies: Iterable[str], include_dirs: Sequence[str], started: int
) -> Seen | None:
    """None where the result must not be kept: it depends on the time, or on a file that changed after `started`."""
    if not sources:
        return {}, {}
    contents = {path: _read(path) for path in dependencies if path not in (source.name for source in sources)}
    texts = {source.name: source.text for source in sources}
    for path, content in contents.items():
        if content is None:
            return None
        texts[path] = content.decode(errors="surrogateescape")
    if any(re.search(_CLOCK_MACRO, text) for text in texts.values()):
        return None
    digests = {path: _digest(content) for path, content in contents.items()}
    digests |= {path: _digest(_read(path)) for path in set(_places(texts, include_dirs)).difference(digests)}
    listings = {folder: _headers_in(folder) for folder in include_dirs}
    if any(_changed_since(path, started) for path in digests if digests[path]):
        return None
    return digests, listings


def are_unchanged(seen: Seen) -> bool:
    digests, listings = seen
    same_files = all(_digest(_read(path)) == recorded for path, recorded in digests.items())
    return same_files and all(_headers_in(folder) == names for folder, names in listings.items())


def _places(texts: dict[str, str], include_dirs: Sequence[str]) -> Iterator[str]:
    computed = {path for path, text in texts.items() if re.search(_COMPUTED_HEADER, text)}
    guesses = _guess_computed_names(texts, include_dirs) if computed else set()
    for path, text in texts.items():
        folder = os.path.dirname(path)
        names = {*re.findall(_NAMED_HEADER, text), *(guesses if path in computed else ())}
        searched = (folder if os.path.isdir(folder) else "", *include_dirs)
        yield from (os.path.join(place, name) for place in searched for name in names)


def _guess_computed_names(texts: dict[str, str], include_dirs: Sequence[str]) -> set[str]:
    """`#include MACRO` may stand for any file that was read from an include folder, or any name in the text."""
    prefixes = [os.path.join(os.path.abspath(folder), "") for folder in include_dirs]
    read = [os.path.abspath(path) for path in texts]
    found = {path.removeprefix(prefix) for path in read for prefix in prefixes if path.startswith(prefix)}
    return found | {name for text in texts.values() for name in re.findall(_ANY_NAME, text) if "." in name}


def _read(path: str) -> bytes | None:
    if not os.path.isfile(path):  # a pipe would block
        return None
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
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
    try:
        status = os.stat(path)
    except OSError:
        return True
    # A rename keeps the time of modification, but not that of change. A time in whole seconds may be up to two early.
    return any(
        moment <= stamp + (0 if stamp % _SECOND else 2 * _SECOND) and stamp <= time.time_ns() + 2 * _SECOND
        for stamp in (status.st_mtime_ns, status.st_ctime_ns)
    )
