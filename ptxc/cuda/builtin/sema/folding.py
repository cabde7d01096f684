"""IR operations on constants. They are folded as they are built, so most constant expressions need nothing more."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from ptxc.ir import F32, F64, I1, Builder, Const, Type, Value, ops
from ptxc.ir.folding import fold_binary, fold_comparison
from ptxc.ir.integers import integer_range
from ptxc.ir.ops import Op
from ptxc.ir.values import float_bits, float_value

_Rule = Callable[[Op, Type, Sequence[Const], Any], int | None]
_FLOAT_OPERATORS = {ops.FADD: operator.add, ops.FSUB: operator.sub, ops.FMUL: operator.mul}
_DOUBLE_BITS = 53


def fold(op: Op, type: Type, args: Sequence[Const], attrs: Any) -> Const | None:
    rule = _RULES.get(op)
    bits = rule(op, type, args, attrs) if rule and (type.kind != "vector" or op is ops.BITCAST) else None
    return None if bits is None else Const(type, bits)


def build(b: Builder, op: Op, type: Type, args: list[Any], attrs: Any = None) -> Value:
    """Like `b.emit`, but the result may be a constant or one of the operands."""
    if op in _RULES:
        if all(isinstance(arg, Const) for arg in args) and (folded := fold(op, type, args, attrs)):
            return folded
        if op is ops.BITCAST:
            return b.bitcast(args[0], type)
        if op is ops.SELECT:
            return b.select(*args)
        if op is ops.TRUNC:
            return b.resize(args[0], type)
    return b.extract(args[0], attrs) if op is ops.EXTRACT else b.emit(op, type, args, attrs)


def _integer(op: Op, type: Type, args: Sequence[Const], attrs: Any) -> int:
    folded = fold_binary(op, *args)
    return folded.bits if isinstance(folded, Const) else 0  # a shift by too much, which a `select` then ignores


def _division(op: Op, type: Type, args: Sequence[Const], attrs: Any) -> int | None:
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
    **dict.fromkeys((ops.SDIV, ops.UDIV, ops.SREM, ops.UREM), _division),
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
