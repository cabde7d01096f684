"""What is to be compiled: text, files and binaries, sorted by language."""

from __future__ import annotations

import os
import re

from ptxc.diagnostics import Diagnostic, Source
from ptxc.diagnostics.catalog import inputs as codes
from ptxc.errors import CompileError, UsageError
from ptxc.support.source_text import TimeLeft, check_size, decode, read_bytes

LANGUAGES = ("ptx", "cuda")
_SUFFIXES = {".ptx": "ptx", ".cu": "cuda", ".cuh": "cuda"}
_SNIFFED_CHARACTERS = 1 << 20
_COMMENTS_AND_SPACE = r"(?:\s+|//[^\n]*+|/\*.*?\*/)*+"
_SNIFFED_BYTES = 64


class Inputs:
    """The sources of one code object."""

    def __init__(self, lang: str | None = None) -> None:
        if lang is not None and lang not in LANGUAGES:
            raise UsageError(f"`lang` is one of {', '.join(map(repr, LANGUAGES))}, not {lang!r}")
        self._lang = lang
        self.ptx: list[Source] = []
        self.cuda: list[Source] = []
        self.files: list[str] = []
        self.warnings: list[Diagnostic] = []

    @property
    def sources(self) -> list[Source]:
        return [*self.cuda, *self.ptx]

    def add_file(self, path: str | os.PathLike[str], time_left: TimeLeft = lambda: None) -> None:
        if not isinstance(path, (str, os.PathLike)):
            raise UsageError(f"a path is a str or a Path, not {type(path).__name__}")
        name = os.fsdecode(path)
        if name not in self.files:
            self.files.append(name)
            self.add(read_bytes(name, time_left), name)

    def add(self, data: str | bytes, name: str) -> None:
        check_size(len(data), name)
        if isinstance(data, bytes) and _may_be_binary(data) and self._add_binary(data, name):
            return
        text = decode(data, name)
        if text.isspace():
            raise CompileError([Diagnostic.at(codes.EMPTY, "the input is empty", None)._replace(file=name)])
        language = self._lang or _SUFFIXES.get(os.path.splitext(name)[1].lower()) or _language_of(text)
        (self.ptx if language == "ptx" else self.cuda).append(Source(name, text))

    def _add_binary(self, data: bytes, name: str) -> bool:
        from ptxc.objects import fatbin

        if not fatbin.is_binary(data):
            return False
        self.ptx += fatbin.embedded_ptx(data, name, warnings=self.warnings)
        return True


def _may_be_binary(data: bytes) -> bool:
    return b"\0" in data[:_SNIFFED_BYTES] or data.startswith(b"!<arch>")


def _language_of(text: str) -> str:
    """PTX starts with a directive, and nothing in C++ does."""
    return "ptx" if re.match(rf"{_COMMENTS_AND_SPACE}(?:\.|\Z)", text[:_SNIFFED_CHARACTERS], re.DOTALL) else "cuda"
