"""What the parser gives: the shape of a PTX module, with constant expressions already folded."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from ptxc.diagnostics import Source, Span


class Name(NamedTuple):
    text: str
    suffix: str = ""  # after the first dot: "x" of `%tid.x`, "b0" of `r1.b0`


class Integer(NamedTuple):
    value: int
    unsigned: bool = False


class Real(NamedTuple):
    bits: int
    width: int  # 32 for a `0f` literal, which keeps its bits; 64 for every other


class Offset(NamedTuple):
    """`name + 4`; with `in_elements`, `name[4]`."""

    base: Operand
    offset: int
    in_elements: bool = False


class Element(NamedTuple):
    """`name[register + 4]`. Both count in elements."""

    base: Name
    register: Name
    offset: int


class Negated(NamedTuple):
    operator: str  # "!" or "-"
    operand: Operand


class Pair(NamedTuple):
    """`d|p`."""

    first: Operand
    second: Operand


class Address(NamedTuple):
    """`[a]`. Textures put more operands in the brackets."""

    items: tuple[Operand, ...]


class Braces(NamedTuple):
    items: tuple[Operand, ...]


class Group(NamedTuple):
    """The parenthesised results or arguments of a call."""

    items: tuple[Operand, ...]


class Generic(NamedTuple):
    """`generic(name)` in an initialiser."""

    operand: Operand


class Masked(NamedTuple):
    """`0xff00(name)` in an initialiser: one byte of an address."""

    mask: int
    operand: Operand


class Numbers(NamedTuple):
    """A long braced list of plain decimal integers, left as text until it is needed."""

    text: str


Operand: TypeAlias = (
    Name | Integer | Real | Offset | Element | Negated | Pair | Address | Braces | Group | Generic | Masked | Numbers
)


class Instruction(NamedTuple):
    line: int
    column: int
    spelling: str  # "ld.global.f32"
    operands: tuple[Operand, ...]
    guard: Operand | None


class Declaration(NamedTuple):
    """One variable, parameter or range of registers."""

    line: int
    column: int
    name: str
    qualifiers: tuple[str, ...]  # without their dots, in the order written
    align: int | None = None
    dimensions: tuple[int | None, ...] = ()
    registers: int | None = None  # the N of `%r<N>`
    initialiser: Operand | None = None


class Directive(NamedTuple):
    """`.maxntid 256, 1, 1`, `.version 8.0`, `.pragma "nounroll"` and the like."""

    line: int
    column: int
    name: str
    arguments: tuple[str, ...]


class Location(NamedTuple):
    """`.loc`. Each place is a file number, a line and a column."""

    place: tuple[int, int, int]
    inlined_at: tuple[int, int, int] | None


class Signature(NamedTuple):
    results: tuple[Declaration, ...]
    parameters: tuple[Declaration, ...]
    directives: tuple[Directive, ...]


class Label(NamedTuple):
    """A place to branch to, or the name of a `.callprototype`, `.branchtargets` or `.calltargets`."""

    line: int
    column: int
    name: str
    names: Signature | Directive | None = None


class Scope(NamedTuple):
    statements: list[Statement]


Statement: TypeAlias = Instruction | Declaration | Directive | Location | Label | Scope


class Routine(NamedTuple):
    """An `.entry` or a `.func`."""

    line: int
    column: int
    name: str
    is_kernel: bool
    qualifiers: tuple[str, ...]
    signature: Signature
    body: Scope | None


Item: TypeAlias = Routine | Declaration | Directive


def instructions_in(scope: Scope) -> Iterator[Instruction]:
    """Those of its inner scopes too, in order."""
    pending = scope.statements[::-1]
    while pending:
        statement = pending.pop()
        if type(statement) is Instruction:
            yield statement
        elif type(statement) is Scope:
            pending += statement.statements[::-1]


def span_of(source: Source, item: Item) -> Span:
    return Span(source, item.line, item.column, len(item.name) + isinstance(item, Directive))
