"""Values, instructions and blocks. There are no use lists: a pass collects replacements and applies them at once."""

from __future__ import annotations

import math
import struct
from typing import TYPE_CHECKING, Any

from ptxc.diagnostics import Span
from ptxc.ir.types import BF16, Type

if TYPE_CHECKING:
    from ptxc.ir.ops import Op

_FLOAT_FORMATS = {16: "<e", 32: "<f", 64: "<d"}


class Value:
    __slots__ = ("type",)

    def __init__(self, type: Type) -> None:
        self.type = type


class Const(Value):
    """A bit pattern. A vector's first element is in the lowest bits; an array or a struct can only be zero."""

    __slots__ = ("bits",)

    def __init__(self, type: Type, bits: int) -> None:
        self.type = type
        self.bits = bits & ((1 << type.bits) - 1)

    @property
    def signed(self) -> int:
        return self.bits - ((self.bits >> (self.type.bits - 1)) << self.type.bits)

    def __repr__(self) -> str:
        return f"{self.type}:{self.bits:#x}"


def float_bits(type: Type, number: float) -> int:
    """The nearest value of a float type, ties to even."""
    if type is BF16:
        if math.isfinite(number):
            step = max(math.frexp(number)[1] - 8, -133)
            number = math.copysign(round(math.ldexp(number, -step)) * 2.0**step, number)
        return _packed(32, number) >> 16
    return _packed(type.bits, number)


def _packed(bits: int, number: float) -> int:
    try:
        return int.from_bytes(struct.pack(_FLOAT_FORMATS[bits], number), "little")
    except OverflowError:
        return _packed(bits, math.copysign(math.inf, number))


def float_value(constant: Const) -> float:
    bits, width = (constant.bits << 16, 32) if constant.type is BF16 else (constant.bits, constant.type.bits)
    number: float = struct.unpack(_FLOAT_FORMATS[width], bits.to_bytes(width // 8, "little"))[0]
    return number


class Argument(Value):
    __slots__ = ()


class Variable(Value):
    """A PTX register or a C local, before SSA construction. It reads as zero until it is written."""

    __slots__ = ("name",)

    def __init__(self, type: Type, name: str) -> None:
        self.type = type
        self.name = name


class Inst(Value):
    """An operation and its result. `blocks` are a terminator's successors, or where a phi's arguments come from."""

    __slots__ = ("args", "attrs", "blocks", "guard", "op", "span")

    def __init__(
        self,
        op: Op,
        type: Type,
        args: list[Value],
        attrs: Any = None,
        span: Span | None = None,
        guard: Value | None = None,
    ) -> None:
        self.op = op
        self.type = type
        self.args = args
        self.attrs = attrs  # of the class that `op.attrs` names
        self.span = span
        self.guard = guard
        self.blocks: tuple[Block, ...] = ()

    def __repr__(self) -> str:
        return f"<{self.op.name} {self.type} at {self.span}>"


class Block:
    """Phis, then instructions, then one terminator.

    Before SSA construction, `reads` holds the value that each variable had on entry, and `writes` what it has on exit.
    """

    __slots__ = ("insts", "reads", "writes")

    def __init__(self) -> None:
        self.insts: list[Inst] = []
        self.reads: dict[Variable, Inst] = {}
        self.writes: dict[Variable, Value] = {}

    @property
    def is_terminated(self) -> bool:
        return bool(self.insts) and self.insts[-1].op.is_terminator

    @property
    def successors(self) -> tuple[Block, ...]:
        return self.insts[-1].blocks

    @property
    def phis(self) -> list[Inst]:
        count = 0
        while self.insts[count].op.name == "phi":
            count += 1
        return self.insts[:count]
