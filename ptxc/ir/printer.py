"""The IR as text, for people and tests. `ptxc.ir.reader` reads it back. Functions must be in SSA form."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any

from ptxc.diagnostics import Span
from ptxc.ir.module import Function, Global, Module, Symbol
from ptxc.ir.types import VOID
from ptxc.ir.values import Block, Const, Inst, Value

FUNCTION_FIELDS = ("source_name", "inline", "max_threads", "required_block", "flushes_f32")
GLOBAL_FIELDS = ("source_name", "size", "align", "read_only", "is_managed", "data")


def print_module(module: Module) -> str:
    printer = _Printer()
    for variable in module.globals:
        printer.variable(variable)
    for function in module.functions:
        printer.function(function)
    return "\n".join(printer.lines) + "\n"


def _name(symbol: Symbol) -> str:
    return "@" + json.dumps(symbol.name)


def _fields(fields: Mapping[str, Any]) -> str:
    return " with " + ", ".join(f"{name}={value!r}" for name, value in fields.items()) if fields else ""


def _set_fields(owner: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(owner, name) for name in names if getattr(owner, name)}


def _attributes(attrs: Any) -> str:
    if attrs is None:
        return ""
    if not hasattr(attrs, "_asdict"):
        return f" with {attrs!r}"
    defaults = attrs._field_defaults
    return _fields({k: v for k, v in attrs._asdict().items() if k not in defaults or defaults[k] != v}) or " with"


class _Printer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._file: str | None = None
        self._names: dict[Value | Block, str] = {}

    def _line(self, text: str, span: Span | None) -> None:
        if span and span.source.name != self._file:
            self._file = span.source.name
            self.lines.append(f"source {json.dumps(self._file)}")
        self.lines.append(f"{text}  # {span.line}:{span.column}" if span else text)

    def variable(self, variable: Global) -> None:
        fields = _fields(_set_fields(variable, GLOBAL_FIELDS))
        self._line(f"variable {variable.type} {_name(variable)}{fields}", variable.span)
        for offset, symbol, addend, generic in variable.relocations:
            self.lines.append(
                f"  address {_name(symbol)}{_fields({'offset': offset, 'addend': addend, 'generic': generic})}"
            )

    def function(self, function: Function) -> None:
        values = [*function.arguments, *(inst for inst in function.insts() if inst.type is not VOID)]
        self._names = {value: f"%{index}" for index, value in enumerate(values)}
        self._names.update((block, f"^{index}") for index, block in enumerate(function.blocks))
        arguments = " ".join(f"{argument.type} {self._names[argument]}" for argument in function.arguments)
        head = f"{'kernel' if function.is_kernel else 'function'} {function.result} {_name(function)} {arguments}"
        self.lines.append("")
        self._line(head.rstrip() + _fields(_set_fields(function, FUNCTION_FIELDS)), function.span)
        self.lines += [f"  parameter{_attributes(parameter)}" for parameter in function.parameters]
        for block in function.blocks:
            self.lines.append(f"{self._names[block]}:")
            for inst in block.insts:
                self._line("  " + " ".join(self._words(inst)) + _attributes(inst.attrs), inst.span)

    def _words(self, inst: Inst) -> Iterator[str]:
        if inst.type is not VOID:
            yield f"{self._names[inst]} ="
        yield f"{inst.op.name} {inst.type}"
        yield from map(self._operand, inst.args)
        yield from (self._names[block] for block in inst.blocks)
        if inst.guard is not None:
            yield f"if {self._operand(inst.guard)}"

    def _operand(self, value: Value) -> str:
        return (
            repr(value)
            if isinstance(value, Const)
            else _name(value)
            if isinstance(value, Symbol)
            else self._names[value]
        )
