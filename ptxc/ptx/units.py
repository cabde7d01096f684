"""One parsed PTX file: its header checked, and its module-level names indexed."""

from __future__ import annotations

import re

from ptxc.diagnostics import Diagnostic, Source, Span
from ptxc.diagnostics.catalog import inputs
from ptxc.diagnostics.catalog import ptx as codes
from ptxc.errors import CompileError, refuse
from ptxc.ptx import syntax
from ptxc.ptx.parser import parse_module
from ptxc.ptx.routines import span_of
from ptxc.support.source_text import encode

NEWEST_MAJOR_VERSION = 9
Named = syntax.Routine | syntax.Declaration
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")


def is_definition(item: Named) -> bool:
    if isinstance(item, syntax.Routine):
        return item.body is not None
    return "extern" not in item.qualifiers or ("shared" in item.qualifiers and item.dimensions[:1] in ((None,), (0,)))


class Unit:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.items: dict[str, Named] = {}  # the definition, or else a declaration
        self.files: dict[int, str] = {}
        self.aliases: dict[str, str] = {}
        items = parse_module(source)
        self._check_header(items)
        for item in items:
            if isinstance(item, syntax.Directive):
                self._note(item)
            else:
                self._add(item)

    def span(self, item: syntax.Item) -> Span:
        return span_of(self.source, item)

    def _check_header(self, items: list[syntax.Item]) -> None:
        if not items:
            raise CompileError(
                [Diagnostic.at(inputs.EMPTY, "the input is empty", None)._replace(file=self.source.name)]
            )
        header = {item.name: item for item in items if isinstance(item, syntax.Directive)}
        for wanted in ("version", "target"):
            if wanted not in header:
                raise refuse(codes.BAD_HEADER, f"the module has no `.{wanted}` directive", self.span(items[0]))
        version = re.fullmatch(r"(\d{1,3})\.\d+", header["version"].arguments[0])
        if version is None:
            raise refuse(codes.BAD_HEADER, "a version reads like `8.0`", self.span(header["version"]))
        if int(version[1]) > NEWEST_MAJOR_VERSION:
            raise refuse(codes.VERSION, f"PTX {version[0]} is newer than ptxc knows", self.span(header["version"]))
        target = header["target"]
        if "map_f64_to_f32" in target.arguments:
            raise refuse(codes.UNSUPPORTED_DECLARATION, "`map_f64_to_f32` is not supported", self.span(target))
        size = header.get("address_size")
        if size is None or size.arguments != ("64",):
            message = "32-bit addressing is not supported"
            cause = "write `.address_size 64`" if size else "without `.address_size 64`, addresses have 32 bits"
            raise refuse(codes.ADDRESS_SIZE, message, self.span(size or target), help=cause)

    def _note(self, directive: syntax.Directive) -> None:
        if directive.name == "file" and directive.arguments[0].isdigit() and len(directive.arguments[0]) < 10:
            parts = [_unescaped(text[1:-1]) for text in directive.arguments if text.startswith('"')]
            self.files[int(directive.arguments[0])] = "/".join(parts)
        elif directive.name == "alias":
            self.aliases[directive.arguments[0]] = directive.arguments[1]

    def _add(self, item: Named) -> None:
        earlier = self.items.get(item.name)
        if earlier and is_definition(earlier) and is_definition(item) and "extern" not in item.qualifiers:
            help = f"the first definition is on line {earlier.line}"
            raise refuse(codes.DUPLICATE, f"`{item.name}` is defined twice", self.span(item), help=help)
        if "." in item.name or (isinstance(item, syntax.Declaration) and item.registers is not None):
            raise refuse(codes.BAD_DECLARATION, f"`{item.name}` cannot be declared like this here", self.span(item))
        if not earlier or is_definition(item):
            self.items[item.name] = item


def _unescaped(text: str) -> str:
    raw = _ESCAPE.sub(lambda m: bytes([int(m[1], 8)]) if len(m[1]) == 3 else m[1], encode(text))
    return raw.decode(errors="surrogateescape")
