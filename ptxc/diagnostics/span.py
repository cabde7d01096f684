"""Places in source text."""

from collections.abc import Callable
from typing import NamedTuple


class Source:
    """A named text. A function in its place gets the name, and is called only if the text is ever needed."""

    __slots__ = ("_line_starts", "_text", "name")

    def __init__(self, name: str, text: str | Callable[[str], str]) -> None:
        self.name = name
        self._text = text
        self._line_starts = [0]

    @property
    def text(self) -> str:
        if not isinstance(self._text, str):
            self._text = self._text(self.name)
        return self._text

    def line(self, number: int) -> str | None:
        """The line with this 1-based number, or None where there is none."""
        text, starts = self.text, self._line_starts
        while len(starts) <= number and (end := text.find("\n", starts[-1])) >= 0:
            starts.append(end + 1)
        if not text or not 1 <= number <= len(starts):
            return None
        return text[starts[number - 1] : starts[number] - 1 if number < len(starts) else None].rstrip("\r")


class Origin(NamedTuple):
    """The place that generated code was made from, as PTX's `.loc` gives it."""

    file: str
    line: int
    column: int


class Span(NamedTuple):
    """`length` characters from a 1-based line and column."""

    source: Source
    line: int
    column: int
    length: int = 1
    origin: Origin | None = None

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"
