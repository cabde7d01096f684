"""Facts about the float formats, and the small float operations that front ends and passes both build."""

from __future__ import annotations

from ptxc.ir import ops
from ptxc.ir.builder import Builder
from ptxc.ir.ops import FloatMode, Rounding
from ptxc.ir.types import BF16, F16, F32, F64, Type, integer
from ptxc.ir.values import Const, Inst, Value, float_value

PRECISION = {F16: 11, BF16: 8, F32: 24, F64: 53}  # with the hidden bit
MIN_NORMAL = {F16: 2.0**-14, BF16: 2.0**-126, F32: 2.0**-126, F64: 2.0**-1022}
ANY_SUBNORMALS = FloatMode(any_subnormals=True)
# On f32 these flush subnormal operands and results whatever the mode.
FLUSHING_INTRINSICS = ("amdgcn.rcp", "amdgcn.rsq", "amdgcn.sqrt", "amdgcn.exp2", "amdgcn.log")


def bits_type(type: Type) -> Type:
    """Integers of the same width and shape."""
    return type.with_scalar(integer(type.scalar.bits))


def to_bits(b: Builder, value: Value) -> Value:
    return b.bitcast(value, bits_type(value.type))


def sign_bit(type: Type) -> int:
    return 1 << (type.scalar.bits - 1)


def infinity_bits(type: Type) -> int:
    return sign_bit(type) - (1 << (PRECISION[type.scalar] - 1))


def number_in(value: Value) -> float | None:
    """The number that a float constant holds, in every element if it is a vector."""
    if not isinstance(value, Const):
        return None
    first = Const(value.type.scalar, value.bits)
    return float_value(first) if Builder.const(bits_type(value.type), first.bits).bits == value.bits else None


def operands_of(value: Value, intrinsic: str) -> list[Value] | None:
    """The operands, if the value is a call of this intrinsic."""
    return value.args if isinstance(value, Inst) and value.op is ops.INTRINSIC and value.attrs == intrinsic else None


def magnitude(b: Builder, value: Value) -> Value:
    return b.intrinsic("fabs", value.type, value)


def with_sign(b: Builder, value: Value, sign: Value) -> Value:
    return b.intrinsic("copysign", value.type, value, sign)


def flushed(b: Builder, value: Value) -> Value:
    """With a subnormal replaced by a zero of its sign."""
    if (number := number_in(value)) is not None:
        return b.const(value.type, number * 0.0) if abs(number) < MIN_NORMAL[value.type.scalar] else value
    return b.emit(ops.FLUSH, value.type, [value])


def resized(b: Builder, value: Value, scalar: Type) -> Value:
    """In a wider format, or to nearest in a narrower one."""
    op = ops.FPEXT if scalar.bits > value.type.scalar.bits else ops.FPTRUNC
    return b.cast(op, value, value.type.with_scalar(scalar))


def saturated(b: Builder, value: Value) -> Value:
    """Clamped to [+0, 1], with NaN giving +0. This order of the two steps is what becomes AMD's clamp modifier."""
    positive = b.intrinsic("maximumnum", value.type, value, b.like(value, 0.0))
    return b.intrinsic("minimumnum", value.type, positive, b.like(value, 1.0))


def is_saturated(value: Value) -> bool:
    upper = operands_of(value, "minimumnum")
    lower = operands_of(upper[0], "maximumnum") if upper else None
    return bool(upper and lower and number_in(upper[1]) == 1.0 and number_in(lower[1]) == 0.0)


def rectified(b: Builder, value: Value) -> Value:
    """With negative numbers and -0 giving +0. A NaN stays one."""
    return b.select(b.fcmp("ole", value, 0.0), 0.0, value)


def split(b: Builder, value: Value) -> tuple[Value, Value]:
    """A fraction in [0.5, 1) and an exponent. Unlike LLVM's frexp, AMD's give zero, infinity and NaN the exponent 0."""
    return b.intrinsic("amdgcn.frexp.mant", value.type, value), b.intrinsic("amdgcn.frexp.exp", integer(32), value)


def scaled(b: Builder, value: Value, exponent: Value) -> Value:
    return b.intrinsic("ldexp", value.type, value, exponent)


def stepped(b: Builder, nearest: Value, rounding: Rounding, *, too_low: Value, too_high: Value) -> Value:
    """A directed rounding, from the nearest value and the side of the exact result on which that lies.

    Neighbouring floats have neighbouring bits, from zero to infinity. A step never crosses zero, because a result
    that rounds to zero keeps its sign.
    """
    bits = to_bits(b, nearest)
    if rounding == "rz":
        too_large = b.select(b.icmp("slt", bits, 0), too_low, too_high)
        return b.bitcast(b.sub(bits, b.resize(too_large, bits.type)), nearest.type)
    upward = b.or_(b.ashr(bits, bits.type.scalar.bits - 1), 1)
    if rounding == "rp":
        return b.bitcast(b.add(bits, b.select(too_low, upward, 0)), nearest.type)
    return b.bitcast(b.sub(bits, b.select(too_high, upward, 0)), nearest.type)
