"""GitHub-flavoured Markdown in which the user's text stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ptxc.diagnostics.render import printable

# Punctuation that means something anywhere in a line, what starts a bare link, and what starts a block.
_MEANINGFUL = re.compile(r"[\\`*_\[\]<>|&~#@$!]|:(?=//)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= )")


class Markdown(str):
    """Markdown that is safe to include as it is. Joining or formatting it gives plain text again."""

    __slots__ = ()


def text(*parts: object) -> Markdown:
    """The parts on one line, with everything that is not `Markdown` escaped."""
    escaped = (part if isinstance(part, Markdown) else _MEANINGFUL.sub(r"\\\g<0>", _one_line(part)) for part in parts)
    return Markdown("".join(escaped))


def _one_line(value: object) -> str:
    return printable(re.sub(r"[\t\r\n]", " ", str(value)))


def _fence(content: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", content))])


def code(value: object) -> Markdown:
    content = _one_line(value) or " "
    fence = _fence(content, 1)
    padding = " " if len(fence) > 1 else ""
    return Markdown(f"{fence}{padding}{content}{padding}{fence}")


def prose(message: str) -> Markdown:
    """A message, with its `quoted` parts set as code."""
    pieces = message.split("`")
    if len(pieces) % 2 == 0 or "``" in message:
        return text(message)
    return text(*(code(piece) if index % 2 else piece for index, piece in enumerate(pieces)))


def code_block(content: str) -> Markdown:
    fence = _fence(content, 3)
    return Markdown(f"{fence}text\n{printable(content.expandtabs(4))}\n{fence}")


def table(headings: Sequence[object], rows: Iterable[Sequence[object]]) -> Markdown:
    return Markdown("\n".join([_row(headings), "|" + " --- |" * len(headings), *map(_row, rows)]))


def _row(cells: Sequence[object]) -> str:
    # A table is cut at its bars before code spans are read, so a bar needs its backslash in those too.
    return "| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", text(cell)) for cell in cells) + " |"
