"""PTX text to `syntax` nodes. Lark calls the transformer as it reduces, so no tree is built, and nothing recurses."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Sequence
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken

from ptxc.diagnostics import Code, Source, Span
from ptxc.diagnostics.catalog import ptx as codes
from ptxc.errors import CompileError, refuse
from ptxc.grammar import load_parser
from ptxc.job import check_time
from ptxc.ptx import constants, syntax
from ptxc.ptx.syntax import Declaration, Directive, Integer, Name, Operand, Signature

_PLAIN_PARTS = re.compile(r"((?:@(\S+)\s+)?)([^\s;]+)([^;]*;)(\s*)")
_PLAIN_OPERANDS = re.compile(r"\{[^}]*\}|\[[^\]]*\]|[^\s,;]+")
_LOCATION = re.compile(r"\s(\d+)\s+(\d+)\s+(\d+)")
_TERMINAL_NAMES = {
    "NAME": "a name",
    "NUMBER": "a number",
    "WORD": "a directive",
    "TUNING": "a directive",
    "STRING": "a string",
    "PLAIN_INSTRUCTIONS": "an instruction",
    "$END": "the end of the file",
}
_MOST_EXPECTED_SHOWN = 5


class _BadConstant(Exception):
    def __init__(self, message: str, token: Token, code: Code = codes.BAD_CONSTANT) -> None:
        self.message, self.token, self.code = message, token, code


def _folded(token: Token, fold: Callable[..., Operand], *args: Any) -> Operand:
    try:
        return fold(*args)
    except constants.ConstantError as error:
        raise _BadConstant(str(error), token) from None


def _count(token: Token) -> int:
    number = _folded(token, constants.parse_number, token)
    if not isinstance(number, Integer):
        raise _BadConstant("expected an integer", token)
    return number.value


def _name(text: str) -> Name:
    base, _, suffix = str(text).partition(".")
    return Name(base, suffix)


def _ungrouped(node: Operand) -> Operand:
    return node.items[0] if isinstance(node, syntax.Group) and len(node.items) == 1 else node


def _place(token: Token) -> tuple[int, int]:
    return token.line or 1, token.column or 1


@functools.lru_cache(maxsize=1 << 14)
def _plain_operand(text: str) -> Operand:
    """An operand or a guard in the PLAIN_INSTRUCTIONS token, which bounds its length."""
    first = text[0]
    if first == "[":
        base, _, offset = text[1:-1].replace(" ", "").partition("+")
        return syntax.Address((syntax.Offset(Name(base), int(offset)) if offset else Name(base),))
    if first == "{":
        return syntax.Braces(tuple(Name(item.strip()) for item in text[1:-1].split(",")))
    if first == "!":
        return syntax.Negated("!", Name(text[1:]))
    if first == "-":
        return Integer(int(text))
    if first.isdigit():
        return constants.parse_number(text)
    return syntax.Pair(*map(Name, text.split("|"))) if "|" in text else _name(text)


def _flattened(children: Sequence[Any]) -> list[Any]:
    """A declaration of several names arrives as a list, and so do plain instructions."""
    return [item for child in children for item in (child if type(child) is list else (child,))]


def _directive(tokens: Sequence[Token]) -> Directive:
    return Directive(*_place(tokens[0]), tokens[0][1:], tuple(str(t) for t in tokens[1:] if t not in (",", ";")))


def _declared(qualifiers: Sequence[str | int], name: Token, **fields: Any) -> Declaration:
    # After `.ptr`, an alignment is that of the data pointed at.
    own = qualifiers[: qualifiers.index("ptr")] if "ptr" in qualifiers else qualifiers
    align = next((item for item in own if isinstance(item, int)), None)
    words = tuple(item for item in qualifiers if isinstance(item, str))
    return Declaration(*_place(name), str(name), words, align, **fields)


class _Nodes(Transformer[Token, Any]):
    """One method a grammar rule. It keeps no state, so threads share it."""

    module = staticmethod(_flattened)
    header = pragma = tuning = targets = staticmethod(_directive)
    dimensions = parameters = tunings = operands = modifiers = staticmethod(tuple)

    def scope(self, children: list[Any]) -> syntax.Scope:
        return syntax.Scope(_flattened(children))

    fragment = scope

    def qualifiers(self, children: list[Any]) -> tuple[str | int, ...]:
        return tuple(child[1:].removesuffix("[0]") if isinstance(child, Token) else child for child in children)

    def alignment(self, children: list[Token]) -> int:
        return _count(children[0])

    def attribute(self, children: list[Token]) -> str:
        return "managed" if ".managed" in children else "attribute"

    def declarator(self, children: list[Any]) -> tuple[Token, dict[str, Any]]:
        name, registers, dimensions, initialiser = children
        count = None if registers is None else _count(registers)
        return name, {"registers": count, "dimensions": self._extents(name, dimensions), "initialiser": initialiser}

    def fields(self, children: list[Any]) -> Operand:
        """Of a texture or a sampler, which is refused where it is used."""
        return syntax.Group(())

    def semicolon(self, children: list[Any]) -> None:
        return None

    def dimension(self, children: list[Any]) -> Any:
        return children[0]

    def _extents(self, name: Token, dimensions: Sequence[Operand | None]) -> tuple[int | None, ...]:
        if not all(extent is None or (isinstance(extent, Integer) and extent.value >= 0) for extent in dimensions):
            raise _BadConstant("an array's size must be an integer constant, and not negative", name)
        return tuple(extent.value if isinstance(extent, Integer) else None for extent in dimensions)

    def declaration(self, children: list[Any]) -> list[Declaration]:
        return [_declared(children[0], name, **fields) for name, fields in children[1:]]

    def parameter(self, children: list[Any]) -> Declaration:
        qualifiers, name, dimensions = children
        return _declared(qualifiers, name, dimensions=self._extents(name, dimensions))

    def routine(self, children: list[Any]) -> syntax.Routine:
        qualifiers, kind, _, results, name, parameters, directives, *body = children
        if kind == ".entry" and not body:
            raise _BadConstant(f"the kernel `{name}` has no body", name, codes.SYNTAX)
        signature = Signature(results or (), parameters or (), directives)
        return syntax.Routine(
            *_place(name), str(name), kind == ".entry", qualifiers or (), signature, body[0] if body else None
        )

    def prototype(self, children: list[Any]) -> Signature:
        results, _, parameters, directives = children
        return Signature(results or (), parameters or (), directives)

    def label(self, children: list[Any]) -> syntax.Label:
        return syntax.Label(*_place(children[0]), str(children[0]), children[1])

    def location(self, children: list[Token]) -> syntax.Location:
        own, *outer = ((int(file), int(line), int(column)) for file, line, column in _LOCATION.findall(children[0]))
        return syntax.Location(own, outer[0] if outer else None)

    def plain_instructions(self, children: list[Token]) -> list[syntax.Instruction]:
        check_time()
        (line, column), found = _place(children[0]), []
        for before, guard, spelling, rest, gap in _PLAIN_PARTS.findall(children[0]):
            column += len(before)
            operands = tuple(map(_plain_operand, _PLAIN_OPERANDS.findall(rest)))
            found.append(syntax.Instruction(line, column, spelling, operands, _plain_operand(guard) if guard else None))
            if "\n" in gap:
                line, column = line + gap.count("\n"), len(gap) - gap.rindex("\n")
            else:
                column += len(spelling) + len(rest) + len(gap)
        return found

    def instruction(self, children: list[Any]) -> syntax.Instruction:
        check_time()
        guard, opcode, modifiers, operands = children
        return syntax.Instruction(*_place(opcode), "".join((opcode, *modifiers)), operands, guard)

    def guard(self, children: list[Token]) -> Operand:
        return syntax.Negated("!", _name(children[2])) if children[1] == "!" else _name(children[1])

    def name(self, children: list[Token]) -> Operand:
        return _name(children[0])

    def number(self, children: list[Token]) -> Operand:
        return _folded(children[0], constants.parse_number, children[0])

    def numbers(self, children: list[Token]) -> syntax.Numbers:
        return syntax.Numbers(children[0][1:-1])

    def unary(self, children: list[Any]) -> Operand:
        return _folded(children[0], constants.unary, children[0].strip("() \t\n"), _ungrouped(children[1]))

    def binary(self, children: list[Any]) -> Operand:
        left, symbol, right = children
        return _folded(symbol, constants.binary, str(symbol), _ungrouped(left), _ungrouped(right))

    def conditional(self, children: list[Any]) -> Operand:
        condition, mark, if_true, if_false = children
        return _folded(mark, constants.conditional, condition, if_true, if_false)

    def element(self, children: list[Any]) -> Operand:
        name, index = children
        match index:
            case Integer(offset):
                return syntax.Offset(_name(name), offset, in_elements=True)
            case Name():
                return syntax.Element(_name(name), index, 0)
            case syntax.Offset(Name() as register, offset, False):
                return syntax.Element(_name(name), register, offset)
        raise _BadConstant("an index is an integer, a register, or their sum", name, codes.BAD_OPERAND)

    def applied(self, children: list[Any]) -> Operand:
        function, operand = children
        if function.type == "NUMBER":
            mask = _count(function)
            if isinstance(operand, Integer) and mask:
                return Integer((operand.value & mask) // (mask & -mask))
            return syntax.Masked(mask, operand)
        if function != "generic":
            raise _BadConstant(f"`{function}` is not a function; only `generic(...)` is", function)
        return syntax.Generic(operand)

    def address(self, children: list[Any]) -> Operand:
        return syntax.Address(tuple(map(_ungrouped, children[0])))

    def braces(self, children: list[Any]) -> Operand:
        return syntax.Braces(children[0])

    def group(self, children: list[Any]) -> Operand:
        items: tuple[Operand, ...] = children[0]
        return items[0] if len(items) == 1 and not isinstance(items[0], Name) else syntax.Group(items)


@functools.cache
def _parser() -> Lark:
    return load_parser("ptx", start=["module", "fragment"], g_regex_flags=int(re.ASCII), transformer=_Nodes())


def parse_module(source: Source) -> list[syntax.Item]:
    items: list[syntax.Item] = _parse(source, "module")
    return items


def parse_fragment(source: Source) -> syntax.Scope:
    """Statements, as inside a function."""
    scope: syntax.Scope = _parse(source, "fragment")
    return scope


def _parse(source: Source, start: str) -> Any:
    try:
        return _parser().parse(source.text, start=start)
    except _BadConstant as error:
        raise refuse(error.code, error.message, Span(source, *_place(error.token), len(error.token))) from None
    except UnexpectedInput as error:
        raise _syntax_error(source, error) from None


def _syntax_error(source: Source, error: UnexpectedInput) -> CompileError:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        before = source.text[: error.token.end_pos or 0].rstrip()
        span = Span(source, before.count("\n") + 1, len(before) - before.rfind("\n"))
        return refuse(codes.SYNTAX, "the file ends in the middle of a statement or a function", span)
    position = error.pos_in_stream or 0
    word = re.compile(r"/\*|[\w$%.]{1,40}|.", re.DOTALL).match(source.text, position)
    found = word.group() if word else ""
    span = Span(source, error.line, error.column, len(found))
    if found == "/*":
        return refuse(codes.SYNTAX, "this comment is never closed", span)
    if found == "#":
        return refuse(codes.SYNTAX, "unexpected `#`", span, help="run the C preprocessor on PTX that uses macros")
    return refuse(codes.SYNTAX, f"unexpected `{found}`", span, help=_expectation(error))


def _expectation(error: UnexpectedInput) -> str | None:
    accepted = (error.accepts if isinstance(error, UnexpectedToken) else getattr(error, "allowed", None)) or ()
    if "SEMICOLON" in accepted and len(accepted) > _MOST_EXPECTED_SHOWN:
        return "is a `;` or a `,` missing before this?"
    literals = {terminal.name: terminal.pattern for terminal in _parser().terminals if terminal.pattern.type == "str"}
    names = sorted(
        {
            _TERMINAL_NAMES.get(name) or f"`{literals[name].value}`"
            for name in accepted
            if name in _TERMINAL_NAMES or name in literals
        }
    )
    return f"expected {' or '.join(names)}" if 0 < len(names) <= _MOST_EXPECTED_SHOWN else None
