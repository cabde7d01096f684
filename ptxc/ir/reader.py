"""The text of `ptxc.ir.printer`, back to a module. It serves tests, so bad text raises a plain ValueError."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Callable
from typing import Any

from ptxc.diagnostics import Source, Span
from ptxc.ir import ops
from ptxc.ir.module import Function, Global, Module, Parameter, Relocation, Symbol
from ptxc.ir.types import NAMED_TYPES, Type, array, integer, struct, vector
from ptxc.ir.values import Block, Const, Inst, Value

_WORD = re.compile(r'@?"(?:[^"\\]|\\.)*"|\S+')
_PLACE = re.compile(r"  # (\d+):(\d+)$")
_SEQUENCE = re.compile(r"([<\[])(\d+)x(.*)[>\]]")


def read_module(text: str) -> Module:
    reader = _Reader()
    for number, line in enumerate(text.splitlines(), 1):
        try:
            reader.read_line(line)
        except (KeyError, IndexError, SyntaxError, TypeError, ValueError) as error:
            raise ValueError(f"line {number}: cannot read `{line.strip()}`: {error!r}") from None
    try:
        return reader.finish()
    except KeyError as error:
        raise ValueError(f"{error} is not defined") from None


def read_type(text: str) -> Type:
    if text in NAMED_TYPES:
        return NAMED_TYPES[text]
    if found := _SEQUENCE.fullmatch(text):
        return (vector if found[1] == "<" else array)(read_type(found[3]), int(found[2]))
    if not text.startswith("{"):
        return integer(int(text.removeprefix("i")))
    fields = [""]
    for piece in text[1:-1].split(";"):
        fields[-1] += piece
        if fields[-1].count("{") == fields[-1].count("}"):
            fields.append("")
        else:
            fields[-1] += ";"
    return struct(*map(read_type, fields[:-1]))


def _arguments(text: str) -> tuple[list[Any], dict[str, Any]]:
    call = ast.parse(f"f({text})", mode="eval").body
    assert isinstance(call, ast.Call)
    return list(map(ast.literal_eval, call.args)), {str(k.arg): ast.literal_eval(k.value) for k in call.keywords}


class _Reader:
    def __init__(self) -> None:
        self._module = Module()
        self._source = Source("<ir>", "")
        self._symbols: dict[str, Symbol] = {}
        self._values: dict[str, Value] = {}
        self._blocks: dict[str, Block] = {}
        self._later: list[Callable[[], None]] = []  # names may be used before they are defined

    def finish(self) -> Module:
        for resolve in self._later:
            resolve()
        return self._module

    def read_line(self, line: str) -> None:
        if line.startswith(";"):  # a comment
            return
        place = _PLACE.search(line)
        span = Span(self._source, int(place[1]), int(place[2])) if place else None
        line = line[: place.start()] if place else line
        words: list[str] = []
        attributes = None
        for word in _WORD.finditer(line):
            if word[0] == "with":
                attributes = _arguments(line[word.end() :])
                break
            words.append(word[0])
        fields = attributes[1] if attributes else {}
        match words:
            case []:
                pass
            case ["source", name]:
                self._source = Source(json.loads(name), "")
            case ["variable", type, name]:
                variable = Global(json.loads(name[1:]), read_type(type).space, 0, 1, span)
                self._module.globals.append(variable)
                self._define(name, variable, fields)
            case ["address", name]:
                relocations = self._module.globals[-1].relocations
                self._later.append(lambda: relocations.append(Relocation(symbol=self._symbols[name], **fields)))
            case ["kernel" | "function" as kind, result, name, *arguments]:
                types = list(map(read_type, arguments[::2]))
                function = Function(json.loads(name[1:]), types, read_type(result), kernel=kind == "kernel", span=span)
                self._module.functions.append(function)
                self._define(name, function, fields)
                self._values, self._blocks = dict(zip(arguments[1::2], function.arguments, strict=True)), {}
            case ["parameter"]:
                self._module.functions[-1].parameters.append(Parameter(**fields))
            case [label] if label.endswith(":"):
                block = self._blocks[label[:-1]] = Block()
                self._module.functions[-1].blocks.append(block)
            case [name, "=", *rest]:
                self._values[name] = self._instruction(rest, attributes, span)
            case _:
                self._instruction(words, attributes, span)

    def _define(self, name: str, symbol: Symbol, fields: dict[str, Any]) -> None:
        self._symbols[name] = symbol
        for field, value in fields.items():
            setattr(symbol, field, value)

    def _instruction(
        self, words: list[str], attributes: tuple[list[Any], dict[str, Any]] | None, span: Span | None
    ) -> Inst:
        name, type, *operands = words
        inst = Inst(ops.OPS[name], read_type(type), [], None, span)
        if attributes:
            assert inst.op.attrs is not None
            inst.attrs = attributes[0][0] if attributes[0] else inst.op.attrs(**attributes[1])
        self._module.functions[-1].blocks[-1].insts.append(inst)
        values, blocks = self._values, self._blocks

        def operand(word: str) -> Value:
            if word[0] in "%@":
                return values[word] if word[0] == "%" else self._symbols[word]
            type, _, bits = word.rpartition(":")
            return Const(read_type(type), int(bits, 0))

        def resolve() -> None:
            if operands[-2:-1] == ["if"]:
                inst.guard = operand(operands.pop())
                operands.pop()
            inst.args = [operand(word) for word in operands if word[0] != "^"]
            inst.blocks = tuple(blocks[word] for word in operands if word[0] == "^")

        self._later.append(resolve)
        return inst
