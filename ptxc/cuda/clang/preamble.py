"""The start of a source that only defines macros and includes library headers, and so can be precompiled."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ptxc.cuda import cccl
from ptxc.diagnostics import Source
from ptxc.support.source_text import read_quietly

_OPTIONAL_HEADERS = ("dlpack", "dlpack.h", "tbb")  # the libraries use these if they find them
_GAP = re.compile(r"(?:\s|//[^\n\\]*(?=\n)|/\*(?s:.*?)\*/)*+")
_END = r"[ \t\r]*(?://[^\n\\]*)?\n"
_INCLUDE = re.compile(rf'#[ \t]*include[ \t]*(?:<(?P<name>[\w./+-]+)>|"(?P<quoted>[\w./+-]+)"){_END}')
# A comment that opens in a definition may go on for lines.
_DEFINE = re.compile(r"#[ \t]*(?:define|undef)[ \t](?:(?!/\*)[^\n\\]|\\\r?\n)*\n")
_ONCE = re.compile(rf"#[ \t]*pragma[ \t]+once{_END}")
_GUARD = re.compile(rf"#[ \t]*ifndef[ \t]+(?P<name>\w+){_END}\s*#[ \t]*define[ \t]+(?P=name)(?:[ \t]+1)?{_END}")
_MOST_NESTED = 8


class Preamble(NamedTuple):
    text: str
    rest: Source  # what to compile after it, with every line in its place

    @property
    def has_macros(self) -> bool:
        return any(not line.startswith("#include <") for line in self.text.splitlines())


class SearchPath(NamedTuple):
    users: Sequence[str]
    libraries: Sequence[str]

    def users_header(self, include: re.Match[str], includer: str) -> str | None:
        folders = [os.path.dirname(includer), *self.users] if include["quoted"] else self.users
        return _find(_name(include), folders)

    def hides_libraries(self) -> bool:
        """Whether a file of the user's might take the place of one that a library includes."""
        names = {name for folder in self.libraries for name in _listing(folder)}.union(_OPTIONAL_HEADERS)
        return any(not names.isdisjoint(_listing(folder)) for folder in self.users)


def split(source: Source, path: SearchPath) -> Preamble | None:
    """None unless the source starts with CCCL, which takes seconds. The two parts in turn mean what the whole does."""
    lines, end = [], 0
    for found in _directives(source.text, (_INCLUDE, _DEFINE, _ONCE)):
        if found.re is _INCLUDE and (header := path.users_header(found, source.name)):
            lines += _start_of_header(header, path, _MOST_NESTED)
            break
        if found.re is _INCLUDE and not _find(_name(found), path.libraries):
            break
        lines.append(_line(found))
        end = found.end()
    if not any(line.removeprefix("#include <").startswith(cccl.HEADERS) for line in lines) or path.hides_libraries():
        return None
    rest = "\n" * source.text.count("\n", 0, end) + source.text[end:]
    return Preamble("".join(lines), Source(source.name, rest))


def _start_of_header(header: str, path: SearchPath, depth: int) -> list[str]:
    """The user's header is still read whole. Its includes then do nothing, but a definition would be made twice."""
    lines: list[str] = []
    undoing: list[str] = []
    for found in _directives(read_quietly(header), (_INCLUDE, _GUARD, _ONCE)):
        if found.re is _GUARD:
            lines.append(_line(found))
            undoing.insert(0, f"#undef {found['name']}\n#endif\n")
        elif found.re is _INCLUDE and (nested := path.users_header(found, header)):
            lines += _start_of_header(nested, path, depth - 1) if depth else []
            break
        elif found.re is _INCLUDE and not _find(_name(found), path.libraries):
            break
        else:
            lines.append(_line(found))
    return [*lines, *undoing]


def _directives(text: str, kinds: Sequence[re.Pattern[str]]) -> Iterator[re.Match[str]]:
    """Up to the first thing that is not of these kinds."""
    position = 0
    while gap := _GAP.match(text, position):
        found = next(filter(None, (kind.match(text, gap.end()) for kind in kinds)), None)
        if not found:
            return
        yield found
        position = found.end()


def _line(directive: re.Match[str]) -> str:
    if directive.re is _INCLUDE:
        return f"#include <{_name(directive)}>\n"
    return "" if directive.re is _ONCE else directive[0]


def _name(include: re.Match[str]) -> str:
    return include["name"] or include["quoted"]


def _find(name: str, folders: Sequence[str]) -> str | None:
    return next(filter(os.path.isfile, (os.path.join(folder, name) for folder in folders)), None)


def _listing(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
