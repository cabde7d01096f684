"""A preprocessed source: the tokens of the user's own files, the way from clang's places to them, and edits."""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ptxc.cuda.clang.messages import Place
from ptxc.support.source_text import encode

CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LINE_MARKER = re.compile(r'^# (\d+) "((?:[^"\\\n]|\\.)*)".*\n', re.MULTILINE)
_TOKEN = re.compile(
    r'(?P<directive>^[ \t]*#.*)|(?:u8|[uUL])?R"(?P<fence>[^\s(]*)\((?s:.*?)\)(?P=fence)"'
    r"""|(?:u8|[uUL])?(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\.?\d(?:[eEpP][+-]|[\w.'])*|[\w$\x80-\xff]+"""
    r"|::|->|<<<|<<|\.\.\.|[-+*/%&|^<>=!]=|\S",
    re.MULTILINE | re.ASCII,
)
_NAME = re.compile(r"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*", re.ASCII)
# What must outlast the text around it: the numbering of lines, and the packing of later structs.
_LASTING = re.compile(r'^(?:# \d+ "|[ \t]*#pragma pack\b).*$|\n', re.MULTILINE)


class Region(NamedTuple):
    """The text from one line marker to the next."""

    start: int
    end: int
    file: str
    line: int
    is_library: bool


class Unbalanced(Exception):
    """The brackets do not match, so nothing can be known of the text's structure."""


class Text:
    """It holds one character for each byte, since clang counts columns in bytes. A token is known by its index."""

    def __init__(self, preprocessed: str, is_library: Callable[[str], bool]) -> None:
        self.content = encode(preprocessed).decode("latin-1")
        self.regions = list(_regions(self.content, is_library))
        self.words: list[str] = []
        self.starts: list[int] = []
        self.directives: list[tuple[int, int]] = []  # where each starts and ends
        self._lines = [0, *itertools.accumulate(len(line) + 1 for line in self.content.split("\n"))]
        self._edits: dict[tuple[int, int, str], None] = {}
        for region in self.regions:
            for found in () if region.is_library else _TOKEN.finditer(self.content, region.start, region.end):
                if found["directive"]:
                    self.directives.append(found.span())
                else:
                    self.words.append(found[0])
                    self.starts.append(found.start())
        self.count = len(self.words)
        self.partner = _partners(self.words)
        self.words += ["", ""]  # so that a look past either end finds nothing

    def after(self, token: int) -> int:
        """The next token that is not inside this one's brackets."""
        return max(self.partner.get(token, token), token) + 1

    def level(self, start: int, end: int) -> Iterator[int]:
        """Without what stands in brackets, and without those that close."""
        while start < end:
            yield start
            start = self.after(start)

    def find(self, word: str, start: int, end: int) -> int | None:
        return next((token for token in self.level(start, end) if self.words[token] == word), None)

    def split(self, separator: str, start: int, end: int) -> list[range]:
        cuts = [token for token in self.level(start, end) if self.words[token] == separator]
        return [range(first + 1, last) for first, last in zip([start - 1, *cuts], [*cuts, end], strict=True)]

    def enclosing(self, token: int) -> Iterator[int]:
        """The opening brackets around it, from the innermost."""
        while (token := token - 1) >= 0:
            if self.words[token] in CLOSERS:
                yield token
            token = min(self.partner.get(token, token), token)

    def is_name(self, token: int) -> bool:
        return bool(_NAME.fullmatch(self.words[token]))

    def is_qualified(self, token: int) -> bool:
        return self.words[token - 1] in (".", "->", "::")

    def end_of(self, token: int) -> int:
        return self.starts[token] + len(self.words[token])

    def spelled(self, start: int, end: int) -> str:
        """On one line."""
        parts = (" " * (self.end_of(token - 1) < self.starts[token]) + self.words[token] for token in range(start, end))
        return "".join(parts).strip()

    def offset(self, place: Place) -> int:
        return self._lines[min(place.line, len(self._lines)) - 1] + place.column - 1

    def region_at(self, offset: int) -> Region:
        return self.regions[max(bisect.bisect(self.regions, offset, key=lambda region: region.start) - 1, 0)]

    def token_at(self, place: Place | None) -> int | None:
        """None for a place in a library."""
        if place is None or not self.count or self.region_at(offset := self.offset(place)).is_library:
            return None
        return max(bisect.bisect(self.starts, offset) - 1, 0)

    def file_and_line(self, offset: int) -> tuple[str, int]:
        region = self.region_at(offset)
        return region.file, region.line + self.content.count("\n", region.start, offset)

    def insert(self, token: int, text: str) -> None:
        self._edits[self.starts[token], self.starts[token], f" {text} "] = None

    def append(self, token: int, text: str) -> None:
        self._edits[self.end_of(token), self.end_of(token), f" {text} "] = None

    def replace(self, start: int, end: int, text: str) -> None:
        self.overwrite(self.starts[start], self.end_of(end - 1), f" {text} ")

    def overwrite(self, start: int, end: int, text: str) -> None:
        """Between offsets. Every line keeps its number."""
        self._edits[start, end, text + "".join(_LASTING.findall(self.content, start, end))] = None

    @property
    def is_edited(self) -> bool:
        return bool(self._edits)

    def edited(self) -> str:
        """An edit inside another is void."""
        parts, done = [], 0
        for start, end, text in sorted(self._edits, key=lambda edit: (edit[0], edit[1] > edit[0], -edit[1])):
            if start >= done:
                parts += [self.content[done:start], text]
                done = end
        return from_bytes("".join((*parts, self.content[done:])))


def from_bytes(text: str) -> str:
    return text.encode("latin-1").decode(errors="surrogateescape")


def _regions(content: str, is_library: Callable[[str], bool]) -> Iterator[Region]:
    markers = list(_LINE_MARKER.finditer(content))
    files = {name: from_bytes(name.encode("latin-1").decode("unicode_escape")) for name in {one[2] for one in markers}}
    libraries = {name for name, file in files.items() if is_library(file)}
    for marker, end in zip(markers, [*(one.start() for one in markers[1:]), len(content)], strict=True):
        yield Region(marker.end(), end, files[marker[2]], int(marker[1]), marker[2] in libraries)


def _partners(words: list[str]) -> dict[int, int]:
    partners: dict[int, int] = {}
    pending: list[int] = []
    for token, word in enumerate(words):
        if word in CLOSERS:
            pending.append(token)
        elif word in (")", "]", "}"):
            if not pending or CLOSERS[words[pending[-1]]] != word:
                raise Unbalanced
            partners[token] = opener = pending.pop()
            partners[opener] = token
    if pending:
        raise Unbalanced
    return partners
