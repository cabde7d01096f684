"""PTX that a compiler made from CUDA source, and the way back from each of its lines to the user's own."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from ptxc.cuda.clang.messages import USE_NVCC, user_path
from ptxc.diagnostics import Diagnostic, Source, Span
from ptxc.diagnostics.catalog import cuda
from ptxc.diagnostics.catalog import ptx as ptx_codes
from ptxc.errors import CompileError
from ptxc.ir import Module
from ptxc.job import Job
from ptxc.ptx import frontend
from ptxc.support.source_text import encode, read_quietly

_FILE = re.compile(r'^\s*\.file\s+(\d+)\s+"((?:[^"\\]|\\.)*)"', re.MULTILINE)
_PLACE = re.compile(r"(?:\.loc|inlined_at)\s+(\d+)\s+(\d+)\s+(\d+)")
_FUNCTION = re.compile(r"(?:\.\w+\s+)?\.(?:entry|func)\b")
_LACKING = re.compile(r"__ptxc_lacks_(\w+)")  # see unsupported.h
_NOISE = ("//", ".file", "$L__tmp", "$L__func_begin", "$L__func_end")


class GeneratedPtx:
    """Comments and line directives are taken out here, which is much quicker than parsing them."""

    def __init__(self, ptx: str, source: Source, is_library: Callable[[str], bool]) -> None:
        paths = {number: user_path(_unescaped(name), source) for number, name in _FILE.findall(ptx)}
        self._files = {
            number: source if path == source.name else Source(path, read_quietly)
            for number, path in paths.items()
            if not is_library(path)
        }
        self._top = Span(source, 1, 1)
        self._places: list[Span | None] = []  # by line of `self.ptx`
        self.ptx = Source(f"<PTX of {source.name}>", "\n".join(self._statements(ptx)) + "\n")

    def _statements(self, ptx: str) -> list[str]:
        lines: list[str] = []
        place: Span | None = None
        unplaced = 0  # a function's heading takes the place of its first statement
        for line in map(str.strip, ptx.split("\n")):
            if line.startswith((".loc\t", ".loc ")):
                found = self._user_place(line)
                if found and not place:
                    self._places[unplaced:] = [found] * (len(lines) - unplaced)
                place = found or place
            elif line and not line.startswith(_NOISE):
                if line[0] == "." and _FUNCTION.match(line):
                    place, unplaced = None, len(lines)
                lines.append(line)
                self._places.append(place)
        return lines

    def _user_place(self, directive: str) -> Span | None:
        for file, line, column in _PLACE.findall(directive):
            if file in self._files and line != "0":
                return Span(self._files[file], int(line), int(column) or 1)
        return None

    def place(self, line: int) -> Span:
        return (self._places[line - 1] if 0 < line <= len(self._places) else None) or self._top


def _unescaped(text: str) -> str:
    """LLVM writes each byte beyond ASCII in octal, and nvcc writes it as it is."""
    return encode(text).decode("unicode_escape").encode("latin-1", errors="replace").decode(errors="surrogateescape")


def lower_generated(
    generated: Sequence[GeneratedPtx], written: Sequence[Source], kernels: Sequence[str], job: Job
) -> Module:
    """Link generated PTX with PTX that the user wrote. Every place in the result is one in the user's files."""
    by_name = {unit.ptx.name: unit for unit in generated}

    def moved(span: Span | None) -> Span | None:
        unit = span and by_name.get(span.source.name)
        return unit.place(span.line) if span and unit else span

    def relocated(diagnostic: Diagnostic) -> Diagnostic:
        unit = by_name.get(diagnostic.file or "")
        if unit is None:
            return diagnostic
        if diagnostic.code == ptx_codes.UNRESOLVED.id and (lacking := _LACKING.fullmatch(diagnostic.subject or "")):
            message = f"`{lacking[1]}` is not supported"
            return Diagnostic.at(cuda.UNSUPPORTED_FEATURE, message, unit.place(diagnostic.line or 0), help=USE_NVCC)
        statement = " ".join((diagnostic.excerpt or "").split())
        notes = (*diagnostic.notes, f"in PTX: {statement}") if statement else diagnostic.notes
        return diagnostic.moved_to(unit.place(diagnostic.line or 0))._replace(notes=notes)

    try:
        module = frontend.translate([*(unit.ptx for unit in generated), *written], kernels, job)
    except CompileError as error:
        raise CompileError(map(relocated, error.diagnostics)) from None
    module.diagnostics = [(symbol, relocated(diagnostic)) for symbol, diagnostic in module.diagnostics]
    for symbol in (*module.functions, *module.globals):
        symbol.span = moved(symbol.span)
    for function in module.functions:
        for inst in function.insts():
            inst.span = moved(inst.span)
    return module
