"""Constant folding. It keeps the guards of literal operands out of the IR, and settles most constant expressions."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from ptxc.ir import ops
from ptxc.ir.ops import Op
from ptxc.ir.types import F32, F64, I1, Type, integer_range
from ptxc.ir.values import Const, Value, float_bits, float_value

_Rule = Callable[[Op, Type, Sequence[Const], Any], int | None]
_FLOAT_OPERATORS = {ops.FADD: operator.add, ops.FSUB: operator.sub, ops.FMUL: operator.mul}
_DOUBLE_BITS = 53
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
    """An integer operation's result, which may be its left operand."""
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


def fold(op: Op, type: Type, args: Sequence[Const], attrs: Any) -> Const | None:
    rule = _RULES.get(op)
    bits = rule(op, type, args, attrs) if rule and (type.kind != "vector" or op is ops.BITCAST) else None
    return None if bits is None else Const(type, bits)


def _integer(op: Op, type: Type, args: Sequence[Const], attrs: Any) -> int:
    folded = fold_binary(op, *args)
    return folded.bits if isinstance(folded, Const) else 0  # a shift by too much, which a `select` then ignores


def _division(op: Op, type: Type, args: Sequence[Const], attrs: Any) -> int | None:
    op = ops.OPS[attrs] if op is ops.DIVIDE else op
    left, right = (arg.signed if op in (ops.SDIV, ops.SREM) else arg.bits for arg in args)
    if right == 0:
        return None
    quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
    return quotient if op in (ops.SDIV, ops.UDIV) else left - quotient * right


def _comparison(op: Op, type: Type, args: Sequence[Const], predicate: str) -> int:
    if op is ops.ICMP:
        return fold_comparison(predicate, *args)
    left, right = map(float_value, args)
    if math.isnan(left) or math.isnan(right):
        return predicate[0] == "u"
    return predicate == "ord" if predicate in ("ord", "uno") else int(getattr(operator, predicate[1:])(left, right))


def _float(op: Op, type: Type, args: Sequence[Const], mode: ops.FloatMode) -> int | None:
    """A double has over twice the precision of a float, so rounding twice gives the right float."""
    if mode.rounding != "rn" or type not in (F32, F64):
        return None
    left, right = map(float_value, args)
    if op is not ops.FDIV:
        result = _FLOAT_OPERATORS[op](left, right)
    else:
        result = left / right if right else left * math.copysign(math.inf, right)
    return float_bits(type, math.nan if math.isnan(result) else result)


def _from_integer(op: Op, type: Type, args: Sequence[Const], attrs: Any) -> int:
    number = args[0].signed if op is ops.SITOFP else args[0].bits
    size, excess = abs(number), abs(number).bit_length() - _DOUBLE_BITS
    if excess > 0 and type is not F64:  # rounded to odd, which the second rounding cannot spoil
        size = (size >> excess | bool(size % (1 << excess))) << excess
    return float_bits(type, math.copysign(size, number))


def _intrinsic(op: Op, type: Type, args: Sequence[Const], name: str) -> int | None:
    if name in ("fptosi.sat", "fptoui.sat"):
        number = float_value(args[0])
        lowest, highest = integer_range(type.bits, signed=name == "fptosi.sat")
        return 0 if math.isnan(number) else int(min(max(number, lowest), highest))
    if name in ("umin", "umax"):
        return (min if name == "umin" else max)(arg.bits for arg in args)
    return None


_RULES: dict[Op, _Rule] = {
    **dict.fromkeys((ops.ADD, ops.SUB, ops.MUL, ops.AND, ops.OR, ops.XOR, ops.SHL, ops.LSHR, ops.ASHR), _integer),
    **dict.fromkeys((ops.SDIV, ops.UDIV, ops.SREM, ops.UREM, ops.DIVIDE), _division),
    **dict.fromkeys((ops.ICMP, ops.FCMP), _comparison),
    **dict.fromkeys((ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV), _float),
    **dict.fromkeys((ops.SITOFP, ops.UITOFP), _from_integer),
    **dict.fromkeys((ops.TRUNC, ops.ZEXT, ops.BITCAST, ops.PTRTOINT, ops.INTTOPTR), lambda _, __, a, ___: a[0].bits),
    **dict.fromkeys((ops.FPEXT, ops.FPTRUNC), lambda _, type, a, __: float_bits(type, float_value(a[0]))),
    ops.SEXT: lambda _, __, a, ___: a[0].signed,
    ops.FNEG: lambda _, type, a, __: a[0].bits ^ 1 << (type.bits - 1),
    ops.SELECT: lambda _, __, a, ___: a[2 - a[0].bits].bits if a[0].type is I1 else None,
    ops.PTRADD: lambda _, __, a, ___: a[0].bits + a[1].signed,
    ops.INTRINSIC: _intrinsic,
}
