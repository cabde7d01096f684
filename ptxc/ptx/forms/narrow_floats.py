"""`cvt` for machine learning: pairs of halves, `.relu` and `.satfinite`, tf32, and floats of 8 bits or fewer."""

from __future__ import annotations

from typing import NamedTuple

from ptxc.ir import BF16, F16, F32, I8, I16, I32, Builder, Const, Type, Value, floats, integers
from ptxc.ir.types import vector
from ptxc.ir.values import float_value
from ptxc.ptx.forms.conversions import narrowed
from ptxc.ptx.forms.floating import clamped_if_asked, rounding_of
from ptxc.ptx.forms.table import Modifiers, form


class SmallFormat(NamedTuple):
    exponent_bits: int
    fraction_bits: int
    largest: float
    stride: int = 8  # the bits that one value takes in a pair

    @property
    def bias(self) -> int:
        return (1 << (self.exponent_bits - 1)) - 1

    @property
    def sign_position(self) -> int:
        return self.exponent_bits + self.fraction_bits


_SMALL = {
    "e4m3x2": SmallFormat(4, 3, 448.0),
    "e5m2x2": SmallFormat(5, 2, 57344.0),
    "e2m3x2": SmallFormat(2, 3, 7.5),
    "e3m2x2": SmallFormat(3, 2, 28.0),
    "e2m1x2": SmallFormat(2, 1, 6.0, stride=4),
}
_SMALL_PAIRS = " ".join(_SMALL)
_F32_INFINITY = floats.infinity_bits(F32)
_TF32_UNIT = 1 << 13  # tf32 is an f32 whose lower bits are zero


def _finite_if_asked(b: Builder, m: Modifiers, x: Value, type: Type) -> Value:
    """With `.satfinite`, x within the range of `type`. A NaN stays one."""
    if "satfinite" not in m:
        return x
    largest = b.const(x.type, float_value(Const(type, floats.infinity_bits(type) - 1)))
    return b.select(b.fcmp("ogt", floats.magnitude(b, x), largest), floats.with_sign(b, largest, x), x)


def _clamps(m: Modifiers) -> bool:
    return "relu" in m or "satfinite" in m


@form("cvt.RND{.relu}{.satfinite}.D.f32 d:D+ = a:f32+", RND="rn rz", D="f16 bf16", valid=_clamps)
def lower_to_half(b: Builder, m: Modifiers, x: Value) -> Value:
    half = m.type("D").ir.scalar
    return narrowed(b, _finite_if_asked(b, m, clamped_if_asked(b, m, x), half), half, rounding_of(m))


@form("cvt.RND{.relu}{.satfinite}.D.f32 d:D+ = a:f32+, b:f32+", RND="rn rz", D="f16x2 bf16x2")
def lower_to_half_pair(b: Builder, m: Modifiers, upper: Value, lower: Value) -> Value:
    return b.pack([lower_to_half(b, m, lower), lower_to_half(b, m, upper)])


@form("cvt.rs{.relu}{.satfinite}.bf16x2.f32 d:bf16x2 = a:f32, b:f32, random:b32")
def lower_stochastic(b: Builder, m: Modifiers, upper: Value, lower: Value, random: Value) -> Value:
    """The result moves away from zero if adding the random bits to the discarded ones carries."""
    halves = []
    for x, noise in zip((lower, upper), b.unpack(b.bitcast(random, vector(I16, 2))), strict=True):
        bits = b.as_bits(_finite_if_asked(b, m, clamped_if_asked(b, m, x), BF16))
        rounded = b.resize(b.lshr(b.add(bits, b.resize(noise, I32)), 16), I16)
        halves.append(b.bitcast(b.select(b.fcmp("uno", x, 0.0), 0x7FFF, rounded), BF16))
    return b.pack(halves)


@form("cvt.rna{.satfinite}.tf32.f32 d:tf32 = a:f32")
@form("cvt.RND{.satfinite}{.relu}.tf32.f32 d:tf32 = a:f32", RND="rn rz")
def lower_to_tf32(b: Builder, m: Modifiers, x: Value) -> Value:
    bits, is_nan = b.as_bits(clamped_if_asked(b, m, x)), b.fcmp("uno", x, 0.0)
    if "rna" in m:
        bits = b.select(is_nan, bits, b.add(bits, _TF32_UNIT // 2))
    else:
        if m["RND"] == "rn":
            bits = b.add(b.add(bits, _TF32_UNIT // 2 - 1), b.and_(b.lshr(bits, 13), 1))
        bits = b.select(is_nan, 0x7FFFFFFF, bits)
    bits = b.and_(bits, -_TF32_UNIT)
    if "satfinite" not in m:
        return bits
    return b.select(b.icmp("eq", b.and_(bits, 0x7FFFFFFF), _F32_INFINITY), b.sub(bits, _TF32_UNIT), bits)


def _widened_pair(b: Builder, operands: tuple[Value, ...]) -> tuple[Value, ...]:
    """The upper and the lower value as f32, from two operands or one pair."""
    if len(operands) == 2:
        return operands
    return tuple(floats.resized(b, half, F32) for half in reversed(b.unpack(operands[0])))


@form("cvt.rn.satfinite{.relu}.D.f32 d:D+ = a:f32, b:f32", D=_SMALL_PAIRS)
@form("cvt.rn.satfinite{.relu}.D.S d:D+ = a:S", D=_SMALL_PAIRS, S="f16x2 bf16x2")
def lower_to_small(b: Builder, m: Modifiers, *operands: Value) -> Value:
    small = _SMALL[m["D"]]
    upper, lower = (_encode(b, clamped_if_asked(b, m, x), small) for x in _widened_pair(b, operands))
    return b.resize(b.or_(b.shl(upper, small.stride), lower), m.type("D").ir)


def _encode(b: Builder, x: Value, small: SmallFormat) -> Value:
    """Adding a power of two whose last bit is worth the format's last bit rounds, and leaves the fraction there."""
    size = b.intrinsic("minimumnum", F32, floats.magnitude(b, x), b.const(F32, small.largest))
    lowest, spare = (128 - small.bias) << 23, 23 - small.fraction_bits
    exponent = integers.maximum(b, b.and_(b.as_bits(size), _F32_INFINITY), lowest)
    power = b.add(exponent, spare << 23)
    fraction = b.sub(b.as_bits(b.fadd(size, b.bitcast(power, F32), floats.ANY_SUBNORMALS)), power)
    code = b.add(fraction, b.lshr(b.sub(exponent, lowest), spare))
    sign = b.shl(b.lshr(b.as_bits(x), 31), small.sign_position)
    # All ones but the sign is NaN in the 8-bit formats. The smaller ones have none, and there it is the largest value.
    return b.select(b.fcmp("uno", x, 0.0), (1 << small.sign_position) - 1, b.or_(code, sign))


@form("cvt.rn{.relu}.f16x2.S d:f16x2 = a:S+", S=_SMALL_PAIRS)
def lower_from_small(b: Builder, m: Modifiers, packed: Value) -> Value:
    """The fields move to their places in an f16, which leaves the value to be scaled by the difference in bias."""
    small = _SMALL[m["S"]]
    word = b.resize(packed, I32)
    codes = b.bitcast(b.or_(b.and_(word, 0xFF), b.shl(b.lshr(word, small.stride), 16)), vector(I16, 2))
    size = b.and_(codes, (1 << small.sign_position) - 1)
    sign = b.shl(b.lshr(codes, small.sign_position), 15)
    result = b.bitcast(b.or_(b.shl(size, 10 - small.fraction_bits), sign), vector(F16, 2))
    if small.bias != 15:
        result = b.fmul(result, 2.0 ** (15 - small.bias))
    if m["S"] == "e4m3x2":
        result = b.select(b.icmp("eq", size, 0x7F), Const(result.type, 0x7FFF7FFF), result)
    return clamped_if_asked(b, m, result)


@form("cvt.RND{.satfinite}.ue8m0x2.f32 d:ue8m0x2 = a:f32, b:f32", RND="rz rp")
@form("cvt.RND{.satfinite}.ue8m0x2.bf16x2 d:ue8m0x2 = a:bf16x2", RND="rz rp")
def lower_to_scales(b: Builder, m: Modifiers, *operands: Value) -> Value:
    """A ue8m0 is an exponent alone: 0 stands for 2^-127, and 0xFF for NaN."""
    codes = []
    for x in reversed(_widened_pair(b, operands)):
        size = b.and_(b.as_bits(x), 0x7FFFFFFF)
        code = b.lshr(size, 23)
        if m["RND"] == "rp":
            code = b.select(b.icmp("ule", size, 1 << 22), 0, b.lshr(b.add(size, (1 << 23) - 1), 23))
        code = integers.minimum(b, code, 0xFE if "satfinite" in m else 0xFF)
        codes.append(b.resize(b.select(b.icmp("ugt", size, _F32_INFINITY), 0xFF, code), I8))
    return b.as_bits(b.pack(codes))


@form("cvt.rn.bf16x2.ue8m0x2 d:bf16x2 = a:ue8m0x2")
def lower_from_scales(b: Builder, m: Modifiers, packed: Value) -> Value:
    codes = b.resize(b.bitcast(packed, vector(I8, 2)), vector(I16, 2))
    bits = b.select(b.icmp("eq", codes, 0xFF), 0x7FFF, integers.maximum(b, b.shl(codes, 7), 0x40))
    return b.bitcast(bits, vector(BF16, 2))
