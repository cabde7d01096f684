"""A stack frame, as the separate objects that the source program had.

nvcc and clang put all of a function's local objects in one array, `__local_depotN`, and take each object's address
with `add.u64 d, %SP, start` (generic) or `%SPL` (local). Their source languages let no pointer pass from one object to
another, so each can be a variable of its own, and those that are small can live in registers. A frame that is used in
any other way stays whole.
"""

from __future__ import annotations

import bisect

from ptxc.ptx.syntax import (
    Address,
    Declaration,
    Instruction,
    Integer,
    Name,
    Offset,
    Operand,
    Scope,
    Statement,
    instructions_in,
)

_GENERIC, _LOCAL = Name("%SP"), Name("%SPL")
_WIDTHS = {"v2": 2, "v4": 4, "v8": 8}


class _IrregularFrame(Exception):
    pass


def split_frame(body: Scope) -> Scope:
    depot = next((statement for statement in body.statements if _is_depot(statement)), None)
    if not isinstance(depot, Declaration):
        return body
    try:
        return _Frame(depot, body).rewritten(body)
    except (_IrregularFrame, RecursionError):
        return body


def _is_depot(statement: Statement) -> bool:
    return (
        type(statement) is Declaration
        and statement.name.startswith("__local_depot")
        and statement.qualifiers == ("local", "b8")
        and len(statement.dimensions) == 1
    )


def _object_start(instruction: Instruction) -> int | None:
    match instruction.operands if instruction.spelling == "add.u64" else ():
        case (Name(), base, Integer(start)) if base in (_GENERIC, _LOCAL):
            return start
    return None


def _access_size(spelling: str) -> int:
    *_, before, type = "", *spelling.split(".")
    return _WIDTHS.get(before, 1) * (int(type[1:]) // 8 if type[1:].isdecimal() else 16)


class _Frame:
    def __init__(self, depot: Declaration, body: Scope) -> None:
        self._depot = depot
        self._own_names = {depot.name, _GENERIC.text, _LOCAL.text}
        self._pointers = {
            instruction.operands[0]: start
            for instruction in instructions_in(body)
            if (start := _object_start(instruction)) is not None
        }
        size = depot.dimensions[0] or 0
        self._starts = sorted({0, *(start for start in map(_object_start, instructions_in(body)) if start)})
        if len(self._starts) == 1 or self._starts[0] < 0 or self._starts[-1] >= size:
            raise _IrregularFrame
        self._ends = dict(zip(self._starts, (*self._starts[1:], size), strict=True))

    def rewritten(self, scope: Scope) -> Scope:
        statements: list[Statement] = []
        for statement in scope.statements:
            if statement is self._depot:
                statements += map(self._declaration, self._starts)
            elif type(statement) is Instruction:
                if not self._sets_frame_pointer(statement):
                    statements.append(self._instruction(statement))
            else:
                statements.append(self.rewritten(statement) if type(statement) is Scope else statement)
        return Scope(statements)

    def _name(self, start: int) -> str:
        return f"{self._depot.name}+{start}"

    def _declaration(self, start: int) -> Declaration:
        alignments = start | (self._depot.align or 1)
        size = self._ends[start] - start
        return self._depot._replace(name=self._name(start), align=alignments & -alignments, dimensions=(size,))

    def _sets_frame_pointer(self, instruction: Instruction) -> bool:
        if instruction.spelling == "cvta.local.u64":
            return instruction.operands == (_GENERIC, _LOCAL)
        return instruction.spelling in ("mov.u64", "mov.b64") and instruction.operands == (
            _LOCAL,
            Name(self._depot.name),
        )

    def _instruction(self, instruction: Instruction) -> Instruction:
        if (start := _object_start(instruction)) is not None:
            result, base, _ = instruction.operands
            spelling = "cvta.local.u64" if base == _GENERIC else "mov.u64"
            return instruction._replace(spelling=spelling, operands=(result, Name(self._name(start))))
        return instruction._replace(operands=tuple(self._operand(item, instruction) for item in instruction.operands))

    def _operand(self, operand: Operand, instruction: Instruction) -> Operand:
        if type(operand) is Address and len(operand.items) == 1:
            place = operand.items[0]
            base, offset = place[:2] if type(place) is Offset else (place, 0)
            if base in (_GENERIC, _LOCAL) and ("local" in instruction.spelling) == (base == _LOCAL):
                start = self._starts[bisect.bisect(self._starts, offset) - 1]
                self._check_inside(start, offset - start, instruction)
                return Address((Offset(Name(self._name(start)), offset - start),))
            if base in self._pointers:
                self._check_inside(self._pointers[base], offset, instruction)
        if self._mentions_frame(operand):
            raise _IrregularFrame
        return operand

    def _check_inside(self, start: int, offset: int, access: Instruction) -> None:
        if not 0 <= offset <= self._ends[start] - start - _access_size(access.spelling):
            raise _IrregularFrame

    def _mentions_frame(self, node: object) -> bool:
        if type(node) is Name:
            return node.text in self._own_names
        return isinstance(node, tuple) and any(map(self._mentions_frame, node))
