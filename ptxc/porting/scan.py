"""What reading one file gives, and the text helpers that the readers share."""

from __future__ import annotations

import bisect
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ptxc.porting.findings import Edit, Finding, Rule, Severity, Skipped
from ptxc.porting.units import Declared, Part, Unit

ENVIRONMENT_KINDS = ("dockerfile", "script", "yaml", "makefile", "cmake")


class Include(NamedTuple):
    name: str
    quoted: bool


class OtherList(NamedTuple):
    """What pip's `-r` or `-c` names."""

    name: str
    line: int


@dataclass(eq=False)
class Scan:
    path: str
    kind: str | None  # None for a file that has nothing to do with a GPU
    findings: list[Finding] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    units: list[Unit] = field(default_factory=list)  # those that need nothing from other files
    exporters: list[Part] = field(default_factory=list)  # device code that other files may link with
    requirements: int = 0
    other_lists: list[OtherList] = field(default_factory=list)
    # Of C, C++ and CUDA source, from which `planning` makes units:
    includes: list[Include] = field(default_factory=list)
    declared: list[Declared] = field(default_factory=list)
    has_kernels: bool = False  # true also where a macro hides their names


class Text:
    """A file's text, in which findings are placed by offset."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset)

    def offset(self, line: int) -> int:
        return self._line_starts[min(line, len(self._line_starts)) - 1]

    def finding(
        self, rule: Rule, severity: Severity, message: str, fix: str, span: tuple[int, int], new: str | None = None
    ) -> Finding:
        """A finding about the text in `span`. With `new`, a patch may put that in its place."""
        start, end = span
        line, old = self.line(start), self.text[start:end]
        edit = None if new is None or "\n" in old else Edit(start - self.offset(line), old, new)
        return Finding(rule, severity, message, fix, self.path, line, subject=old, edit=edit)


def blanked(text: str) -> str:
    """Spaces in place of the text, so that whatever follows keeps its line and column."""
    return "\n".join(" " * len(line) for line in text.split("\n"))
