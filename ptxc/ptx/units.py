"""One parsed PTX file: its header checked, and its module-level names indexed."""

from __future__ import annotations

import re

from ptxc.diagnostics import Diagnostic, Source, Span
from ptxc.diagnostics.catalog import inputs
from ptxc.diagnostics.catalog import ptx as codes
from ptxc.errors import CompileError, refuse
from ptxc.ptx import syntax
from ptxc.ptx.header import read_header
from ptxc.ptx.parser import parse_module
from ptxc.support.source_text import encode

_MOST_MODULE_REGISTERS = 4096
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
        self.registers: list[syntax.Declaration] = []  # outside any function
        self.files: dict[int, str] = {}
        self.aliases: dict[str, str] = {}
        items = parse_module(source)
        if not items:
            raise CompileError([Diagnostic.at(inputs.EMPTY, "the input is empty", None)._replace(file=source.name)])
        self.header = read_header(items, source)
        for item in items:
            if isinstance(item, syntax.Directive):
                self._note(item)
            elif isinstance(item, syntax.Declaration) and "reg" in item.qualifiers:
                self._add_registers(item)
            else:
                self._add(_with_parameters_from_body(item) if self.header.version < (1, 4) else item)

    def span(self, item: syntax.Item) -> Span:
        return syntax.span_of(self.source, item)

    def _note(self, directive: syntax.Directive) -> None:
        if directive.name == "file" and directive.arguments[0].isdigit() and len(directive.arguments[0]) < 10:
            parts = [_unescaped(text[1:-1]) for text in directive.arguments if text.startswith('"')]
            self.files[int(directive.arguments[0])] = "/".join(parts)
        elif directive.name == "alias":
            self.aliases[directive.arguments[0]] = directive.arguments[1]

    def _add_registers(self, item: syntax.Declaration) -> None:
        if len(self.registers) + (item.registers or 1) > _MOST_MODULE_REGISTERS:
            message = f"a module may have {_MOST_MODULE_REGISTERS} registers outside its functions"
            raise refuse(inputs.TOO_LARGE, message, self.span(item))
        names = [item.name] if item.registers is None else [f"{item.name}{n}" for n in range(item.registers)]
        self.registers += [item._replace(name=name, registers=None) for name in names]

    def _add(self, item: Named) -> None:
        earlier = self.items.get(item.name)
        if earlier and is_definition(earlier) and is_definition(item) and "extern" not in item.qualifiers:
            help = f"the first definition is on line {earlier.line}"
            raise refuse(codes.DUPLICATE, f"`{item.name}` is defined twice", self.span(item), help=help)
        if "." in item.name or (isinstance(item, syntax.Declaration) and item.registers is not None):
            raise refuse(codes.BAD_DECLARATION, f"`{item.name}` cannot be declared like this here", self.span(item))
        if not earlier or is_definition(item):
            self.items[item.name] = item


def _with_parameters_from_body(item: Named) -> Named:
    """Before PTX 1.4, a kernel declared them there."""
    if not (isinstance(item, syntax.Routine) and item.is_kernel and item.body):
        return item
    statements = item.body.statements
    found = [one for one in statements if isinstance(one, syntax.Declaration) and "param" in one.qualifiers]
    signature = item.signature._replace(parameters=(*item.signature.parameters, *found))
    return item._replace(signature=signature, body=syntax.Scope([one for one in statements if one not in found]))


def _unescaped(text: str) -> str:
    raw = _ESCAPE.sub(lambda m: bytes([int(m[1], 8)]) if len(m[1]) == 3 else m[1], encode(text))
    return raw.decode(errors="surrogateescape")
