"""Tokens of preprocessed text, and their places in the files that the user wrote."""

from __future__ import annotations

import bisect
import re
from typing import Literal

from ptxc.diagnostics import Source, Span

_TOKEN = re.compile(
    r"""(?:\s+|//[^\n]*|/\*.*?\*/)*+(?:
      (?P<string>(?:u8|[uUL])?(?:R"(?P<fence>[^\s()\\]{0,16})\(.*?\)(?P=fence)"|"(?:[^"\\\n]|\\.)*+"))
    | (?P<character>(?:u8|[uUL])?'(?:[^'\\\n]|\\.)++')
    | (?P<name>(?:[^\W\d]|\$)[\w$]*)
    | (?P<number>\.?\d(?:[eEpP][+-]|'?\w|\.)*+)
    | (?P<directive>\#[^\n]*)
    | (?P<stray>/\*.*)
    | (?P<symbol>->|\+\+|--|<<=?|>>=?|&&|\|\||::|\.\.\.|[-+*/%&|^<>=!]=?|[][(){};:,.?~])
    | (?P<other>.)
    | \Z)""",
    re.VERBOSE | re.DOTALL,
)
_LONGEST_ALIGNED_LINE = 2000

# What the parser has seen declared in one pair of braces. See `parser`.
KnownNames = dict[str, Literal["type", "template", "value"]]


class Token:
    """`kind` is a group of the pattern above. The parser sets `type`, the grammar's terminal, and `known`."""

    __slots__ = ("kind", "known", "offset", "page", "path", "text", "type")
    type: str
    known: KnownNames

    def __init__(self, kind: str, text: str, page: Page | None, offset: int, path: tuple[str, ...] = ()) -> None:
        self.kind = kind
        self.text = text
        self.page = page  # None in the library, whose lines mean nothing to the user
        self.offset = offset
        self.path = path  # the qualifiers of a name; a leading "" is the global namespace

    def respelled(self, kind: str, text: str, path: tuple[str, ...] = ()) -> Token:
        return Token(kind, text, self.page, self.offset, path)

    @property
    def span(self) -> Span | None:
        return self.page.span(self) if self.page else None

    def __str__(self) -> str:
        return "::".join((*self.path, self.text))


class Page:
    """Preprocessed text that came from consecutive lines of one file."""

    __slots__ = ("_columns", "_line_starts", "first_line", "source", "text")

    def __init__(self, text: str, source: Source, first_line: int) -> None:
        self.text = text
        self.source = source
        self.first_line = first_line
        self._line_starts: list[int] = []
        self._columns: dict[int, dict[int, tuple[int, int]]] = {}

    def span(self, token: Token) -> Span:
        if not self._line_starts:
            self._line_starts = [0, *(end.end() for end in re.finditer("\n", self.text)), len(self.text) + 1]
        index = bisect.bisect(self._line_starts, token.offset) - 1
        start, line = self._line_starts[index], self.first_line + index
        if index not in self._columns:
            expanded = self.text[start : self._line_starts[index + 1] - 1]
            self._columns[index] = _original_columns(expanded, self.source.line(line) or expanded)
        column = token.offset - start
        column, length = self._columns[index].get(column, (column, len(token.text)))
        return Span(self.source, line, column + 1, length)


def tokenize(text: str, page: Page | None = None) -> list[Token]:
    return [
        Token(kind, found[kind], page, found.start(kind))
        for found in _TOKEN.finditer(text)
        if (kind := found.lastgroup)
    ]


def _original_columns(expanded: str, original: str) -> dict[int, tuple[int, int]]:
    """The column and length in the user's line of each token that moved. What a macro made stands at its name."""
    if expanded == original or len(expanded) + len(original) > _LONGEST_ALIGNED_LINE:
        return {}
    ours, theirs = tokenize(expanded), tokenize(original)
    columns = {}
    # The two lines end alike after the last macro.
    while ours and theirs and ours[-1].text == theirs[-1].text:
        columns[ours.pop().offset] = (theirs[-1].offset, len(theirs.pop().text))
    position = 0
    for token in ours if theirs else ():
        here = theirs[min(position, len(theirs) - 1)]
        if here.text != token.text and position + 1 < len(theirs) and theirs[position + 1].text == token.text:
            position += 1
            here = theirs[position]
        columns[token.offset] = (here.offset, len(here.text))
        position += here.text == token.text
    return columns
