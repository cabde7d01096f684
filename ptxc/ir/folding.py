"""Integer operations on constants. Folding them when built keeps the guards of literal operands out of the IR."""

from __future__ import annotations

import operator
from collections.abc import Callable

from ptxc.ir import ops
from ptxc.ir.ops import Op
from ptxc.ir.values import Const, Value

_WRAPPING: dict[Op, Callable[[int, int], int]] = {
    ops.ADD: operator.add,
    ops.SUB: operator.sub,
    ops.MUL: operator.mul,
    ops.AND: operator.and_,
    ops.OR: operator.or_,
    ops.XOR: operator.xor,
}
_SHIFTS = (ops.SHL, ops.LSHR, ops.ASHR)
_ZERO_IS_IDENTITY = (ops.ADD, ops.SUB, ops.OR, ops.XOR, *_SHIFTS)


def fold_binary(op: Op, left: Value, right: Const) -> Value | None:
    if right.type.kind != "int":
        return None
    if right.bits == 0 and op in _ZERO_IS_IDENTITY:
        return left
    if op is ops.AND and right.signed == -1:
        return left
    if right.bits == 0 and op in (ops.AND, ops.MUL):
        return right
    if not isinstance(left, Const):
        return None
    if op in _WRAPPING:
        return Const(left.type, _WRAPPING[op](left.bits, right.bits))
    if op in _SHIFTS and right.bits < left.type.bits:
        if op is ops.SHL:
            return Const(left.type, left.bits << right.bits)
        return Const(left.type, (left.signed if op is ops.ASHR else left.bits) >> right.bits)
    return None


def fold_comparison(predicate: str, left: Const, right: Const) -> bool:
    operands = (left.signed, right.signed) if predicate[0] == "s" else (left.bits, right.bits)
    return bool(getattr(operator, predicate[-2:])(*operands))
