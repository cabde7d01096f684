"""DWARF line tables for `-g`. PTX that has `.loc` directives is described by them, other input by its own lines."""

from __future__ import annotations

from ptxc.amdgpu.llvm_syntax import Metadata, quoted
from ptxc.diagnostics import Origin, Span
from ptxc.ir import Function

_LARGEST_COLUMN = 0xFFFF


def _origin(span: Span | None) -> Origin:
    if span is None:
        return Origin("<generated>", 0, 0)
    return span.origin or Origin(span.source.name, span.line, span.column)


class LineTables:
    def __init__(self, metadata: Metadata, first_span: Span | None) -> None:
        self._metadata = metadata
        self.unit = metadata.distinct(
            f"distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: {self._file(_origin(first_span))}, "
            'producer: "ptxc", isOptimized: true, emissionKind: LineTablesOnly)'
        )

    def _file(self, origin: Origin) -> str:
        return self._metadata.node(f'!DIFile(filename: {quoted(origin.file)}, directory: "")')

    def subprogram(self, function: Function) -> str:
        origin, no_types = _origin(function.span), self._metadata.node("!DISubroutineType(types: !{})")
        return self._metadata.distinct(
            f"distinct !DISubprogram(name: {quoted(function.name)}, file: {self._file(origin)}, line: {origin.line}, "
            f"type: {no_types}, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: {self.unit})"
        )

    def location(self, subprogram: str, span: Span | None) -> str:
        origin, node = _origin(span), self._metadata.node
        scope = node(f"!DILexicalBlockFile(scope: {subprogram}, file: {self._file(origin)}, discriminator: 0)")
        return node(f"!DILocation(line: {origin.line}, column: {min(origin.column, _LARGEST_COLUMN)}, scope: {scope})")
