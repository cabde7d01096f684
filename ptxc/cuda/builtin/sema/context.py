"""Where code is being built, and the typed result of an expression."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ptxc import ir
from ptxc.cuda.builtin.sema.scopes import Scope
from ptxc.cuda.builtin.sema.types import Qualified, Type
from ptxc.ir.ops import Op

if TYPE_CHECKING:
    from ptxc.cuda.builtin.sema.entities import Function
    from ptxc.cuda.builtin.sema.layout import Bits
    from ptxc.cuda.builtin.sema.unit import Unit


class Operand:
    """`value` is that of a scalar rvalue. For an lvalue, a struct or an array it is the address, in any state space."""

    __slots__ = ("align", "bits", "cv", "is_lvalue", "is_null", "loaded", "type", "value")

    def __init__(self, type: Type, value: ir.Value, cv: int = 0, align: int = 0, is_lvalue: bool = False) -> None:
        self.type = type
        self.value = value
        self.cv = cv
        self.align = align  # not 0 exactly where `value` is an address
        self.is_lvalue = is_lvalue
        self.bits: Bits | None = None  # of a bit-field, or of the one that the value came from
        self.loaded: ir.Value | None = None  # what reading it gives, if that is known: for a struct, a copy's address
        self.is_null = False  # the literal 0

    @property
    def qualified(self) -> Qualified:
        return Qualified(self.type, self.cv)


NOTHING = ir.Const(ir.I1, 0)  # the value of a `void` expression


class Context:
    def __init__(
        self, unit: Unit, scope: Scope, function: Function | None = None, into: ir.Function | None = None
    ) -> None:
        """Without `into`, the code goes to a function that nothing calls."""
        self.unit = unit
        self.scope = scope
        self.function = function
        self.b = ir.Builder(into or ir.Function("", []))
        self.slots: list[ir.Inst] = []  # they join the entry block when the function is finished
        self.bool_bytes: dict[ir.Value, ir.Value] = {}  # for each `bool` that was read, the byte that held it
        self.constexpr_calls = 0
        self.in_signature_of_template = False
        self.holds_carry = False  # an `asm` statement has set the carry flag, and no call has come since

    def aside(self, scope: Scope | None = None) -> Context:
        """For an operand that is not evaluated, or not at run time."""
        return Context(self.unit, scope or self.scope, self.function)

    def build(self, op: Op, type: ir.Type, args: list[ir.Value], attrs: Any = None) -> ir.Value:
        return self.b.emit_folded(op, type, args, attrs)

    def finish(self) -> ir.Function:
        self.b.function.blocks[0].insts[:0] = self.slots
        return self.b.function
