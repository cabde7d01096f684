"""Integer operations that have a result for every operand, where LLVM's give poison or are undefined."""

from __future__ import annotations

from ptxc.ir import ops
from ptxc.ir.builder import Builder
from ptxc.ir.ops import Op
from ptxc.ir.types import I1, integer, integer_range
from ptxc.ir.values import Const, Inst, Value


def minimum(b: Builder, left: Value, right: Value | int, *, signed: bool = False) -> Value:
    return _extreme(b, "smin" if signed else "umin", left, b.like(left, right))


def maximum(b: Builder, left: Value, right: Value | int, *, signed: bool = False) -> Value:
    return _extreme(b, "smax" if signed else "umax", left, b.like(left, right))


def _extreme(b: Builder, name: str, left: Value, right: Value) -> Value:
    if isinstance(left, Const) and isinstance(right, Const) and left.type.kind == "int":
        return b.select(b.icmp(name[0] + ("lt" if name.endswith("min") else "gt"), left, right), left, right)
    return b.intrinsic(name, left.type, left, right)


def absolute(b: Builder, value: Value) -> Value:
    """The most negative number stays as it is, which is right when read as unsigned."""
    return b.intrinsic("abs", value.type, value, Const(I1, 0))


def leading_zeros(b: Builder, value: Value) -> Value:
    return b.intrinsic("ctlz", value.type, value, Const(I1, 0))


def clamped(b: Builder, value: Value, low: int, high: int, *, signed: bool = True) -> Value:
    """A bound that the value's type cannot pass costs nothing."""
    lowest, highest = integer_range(value.type.scalar.bits, signed=signed)
    if low > lowest:
        value = maximum(b, value, low, signed=signed)
    return minimum(b, value, high, signed=signed) if high < highest else value


def exact_division_steps(divisor: int, bits: int) -> tuple[int, int]:
    """A right shift and then a factor, which divide a multiple of `divisor`. nvcc subtracts pointers this way."""
    shift = (divisor & -divisor).bit_length() - 1
    return shift, pow(divisor >> shift, -1, 1 << bits)


def wide_product(b: Builder, left: Value, right: Value, *, signed: bool) -> Value:
    wide = integer(2 * left.type.bits)
    return b.mul(b.resize(left, wide, signed=signed), b.resize(right, wide, signed=signed), "nsw" if signed else "nuw")


def high_product(b: Builder, left: Value, right: Value, *, signed: bool) -> Value:
    return b.resize(b.lshr(wide_product(b, left, right, signed=signed), left.type.bits), left.type)


def shifted(b: Builder, op: Op, value: Value, count: Value) -> Value:
    """A count of the width or more shifts every bit out. The count is unsigned, and of any width."""
    width = value.type.bits
    if _is_below(count, width):
        return b.binary(op, value, b.resize(count, value.type))
    if op is ops.ASHR:
        return b.ashr(value, b.resize(minimum(b, count, width - 1), value.type))
    if isinstance(count, Const):
        return Const(value.type, 0)
    return b.select(b.icmp("ult", count, width), b.binary(op, value, b.resize(count, value.type)), 0)


def _is_below(count: Value, limit: int) -> bool:
    if isinstance(count, Inst) and count.op is ops.AND:
        count = count.args[1]
    return isinstance(count, Const) and count.bits < limit


def divided(
    b: Builder, dividend: Value, divisor: Value, *, signed: bool, remainder: bool = False, by_zero: Value | int = -1
) -> Value:
    """As in C, but a zero divisor gives `by_zero` and the most negative number over -1 wraps.

    LLVM must never see a divisor that may be zero: it would take it for granted that it is not, and drop a later test.
    AMD has no divider, and LLVM's expansion works on magnitudes too, so they cost nothing.
    """
    unsigned_op = ops.UREM if remainder else ops.UDIV
    if not signed:
        result = b.binary(unsigned_op, dividend, maximum(b, divisor, 1))
    elif isinstance(divisor, Const) and divisor.signed not in (0, -1):
        result = b.binary(ops.SREM if remainder else ops.SDIV, dividend, divisor)
    else:
        size = b.binary(unsigned_op, absolute(b, dividend), maximum(b, absolute(b, divisor), 1))
        sign = b.ashr(dividend if remainder else b.xor(dividend, divisor), dividend.type.bits - 1)
        result = b.sub(b.xor(size, sign), sign)
    return b.select(b.icmp("eq", divisor, 0), by_zero, result)
