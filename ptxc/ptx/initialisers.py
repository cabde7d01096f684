"""A variable's initialiser, to bytes and relocations."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from ptxc.diagnostics import Code, Span
from ptxc.diagnostics.catalog import ptx as codes
from ptxc.errors import CompileError, refuse
from ptxc.ir import Global, Relocation, Symbol, limits
from ptxc.ptx import syntax
from ptxc.ptx.constants import ConstantError, describe, literal_bits, real
from ptxc.ptx.declarations import Shape
from ptxc.ptx.syntax import Operand

_ADDRESS_BYTES = 8


def sized(shape: Shape, initialiser: Operand | None) -> Shape:
    """With the size of `a[]` taken from its initialiser."""
    if shape.dimensions[:1] != (None,) or not isinstance(initialiser, syntax.Braces | syntax.Numbers):
        return shape
    count = len(initialiser.items) if isinstance(initialiser, syntax.Braces) else initialiser.text.count(",") + 1
    return shape._replace(dimensions=(count, *shape.dimensions[1:]))


class Initialiser:
    def __init__(self, variable: Global, shape: Shape, find_symbol: Callable[[str], Symbol]) -> None:
        self._variable = variable
        self._shape = shape
        self._find_symbol = find_symbol
        self._span: Span | None = variable.span
        self._data = bytearray()
        self._address_bytes: dict[Relocation, set[int]] = {}

    def fill(self, initialiser: Operand) -> None:
        extents = [extent or 0 for extent in self._shape.dimensions] + [self._shape.lanes] * (self._shape.lanes > 1)
        for offset, node in self._leaves(initialiser, extents, 0):
            self._place(offset, node)
        if any(len(seen) != _ADDRESS_BYTES for seen in self._address_bytes.values()):
            raise self._error("holds only part of an address", codes.UNSUPPORTED_DECLARATION)
        self._variable.relocations += self._address_bytes
        self._variable.data = bytes(self._data.rstrip(b"\0"))
        if self._variable.relocations:
            self._check_size()

    def _error(self, problem: str, code: Code = codes.BAD_DECLARATION) -> CompileError:
        return refuse(code, f"the initialiser of `{self._variable.name}` {problem}", self._span)

    def _check_size(self) -> None:
        if self._variable.size > limits.MAX_INITIALISED_BYTES:
            raise CompileError([limits.initialiser_too_large(self._variable.name, self._span)])

    def _leaves(self, node: Operand, extents: list[int], offset: int) -> Iterator[tuple[int, Operand]]:
        """It recurses once a dimension, and those are few."""
        if not isinstance(node, syntax.Braces | syntax.Numbers):
            if extents:
                raise self._error("needs braces for each dimension")
            yield offset, node
            return
        count = len(node.items) if isinstance(node, syntax.Braces) else node.text.count(",") + 1
        if not extents or count > extents[0]:
            raise self._error("has too many elements or braces")
        if isinstance(node, syntax.Numbers):
            if len(extents) > 1:
                raise self._error("needs braces for each dimension")
            yield offset, node
            return
        stride = math.prod(extents[1:]) * self._shape.type.ir.size
        for index, item in enumerate(node.items):
            yield from self._leaves(item, extents[1:], offset + index * stride)

    def _place(self, offset: int, node: Operand) -> None:
        type = self._shape.type
        if isinstance(node, syntax.Numbers):
            if type.kind != "f" and type.bits == 8:
                self._write(offset, bytes(int(text) & 0xFF for text in node.text.split(",")))
            else:
                self._write(offset, b"".join(self._encoded(syntax.Integer(int(t))) for t in node.text.split(",")))
        elif isinstance(node, syntax.Integer | syntax.Real):
            self._write(offset, self._encoded(node))
        elif isinstance(node, syntax.Masked):
            byte = (node.mask.bit_length() - 1) // 8
            if type.bits != 8 or byte < 0 or node.mask != 0xFF << 8 * byte or byte > offset:
                raise self._error("masks an address in an unsupported way", codes.UNSUPPORTED_DECLARATION)
            self._address_bytes.setdefault(self._relocation(offset - byte, node.operand), set()).add(byte)
        elif type.bits == 64 and type.kind != "f":
            self._variable.relocations.append(self._relocation(offset, node))
        else:
            raise self._error(f"puts `{describe(node)}` in a {type}, but an address needs 64 bits")

    def _encoded(self, node: syntax.Integer | syntax.Real) -> bytes:
        type = self._shape.type
        if isinstance(node, syntax.Integer) and type.kind == "f":
            node = real(float(node.value))
        try:
            return (literal_bits(node, type) % (1 << type.bits)).to_bytes(type.ir.size, "little")
        except ConstantError as error:
            raise self._error(f"does not fit: {error}") from None

    def _write(self, offset: int, data: bytes) -> None:
        if any(data):
            self._check_size()
            self._data += bytes(offset - len(self._data)) + data

    def _relocation(self, offset: int, node: Operand) -> Relocation:
        addend = 0
        while isinstance(node, syntax.Generic) or (isinstance(node, syntax.Offset) and not node.in_elements):
            addend += node.offset if isinstance(node, syntax.Offset) else 0
            node = node.base if isinstance(node, syntax.Offset) else node.operand
        if not isinstance(node, syntax.Name):
            raise self._error(f"holds `{describe(node)}`, which is neither a constant nor an address")
        return Relocation(offset, self._find_symbol(node.text), addend)
