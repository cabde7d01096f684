"""`cvt` among the integer types, f16, bf16, f32 and f64."""

from __future__ import annotations

from ptxc.ir import BF16, F16, F32, F64, I1, I16, I32, I64, Builder, Const, Type, Value, floats, integers, ops
from ptxc.ir.ops import Rounding
from ptxc.ir.types import integer_range, vector
from ptxc.ptx.forms.floating import ROUNDINGS, clamped_if_asked, rounding_of
from ptxc.ptx.forms.table import Modifiers, form

_INTEGERS = "u8 u16 u32 u64 s8 s16 s32 s64"
_FLOATS = "f16 bf16 f32 f64"
_TO_WHOLE = {"rni": "roundeven", "rzi": "trunc", "rmi": "floor", "rpi": "ceil"}
_WHOLE = " ".join(_TO_WHOLE)


def _can_overflow(m: Modifiers) -> bool:
    (low, high), (lowest, highest) = (integer_range(m.type(slot).bits, signed=m.type(slot).signed) for slot in "DS")
    return lowest < low or highest > high


@form("cvt{.sat}.D.S d:D+ = a:S+", D=_INTEGERS, S=_INTEGERS, valid=lambda m: "sat" not in m or _can_overflow(m))
def lower_integer_to_integer(b: Builder, m: Modifiers, x: Value) -> Value:
    result, signed = m.type("D"), m.type("S").signed
    if "sat" in m:
        x = integers.clamped(b, x, *integer_range(result.bits, signed=result.signed), signed=signed)
    return b.resize(x, result.ir, signed=signed)


@form("cvt.pack.sat.D.s32 d:u32 = a:s32, b:s32", D="u16 s16")
@form("cvt.pack.sat.D.s32.b32 d:u32 = a:s32, b:s32, c:b32", D="u8 s8 u4 s4 u2 s2")
def lower_pack(b: Builder, m: Modifiers, upper: Value, lower: Value, rest: Value | None = None) -> Value:
    width = int(m["D"][1:])
    low, high = integer_range(width, signed=m["D"][0] == "s")
    upper, lower = (b.and_(integers.clamped(b, x, low, high), (1 << width) - 1) for x in (upper, lower))
    packed = b.or_(b.shl(upper, width), lower)
    return packed if rest is None else b.or_(b.shl(rest, 2 * width), packed)


def _suits_floats(m: Modifiers) -> bool:
    types = {m["D"], m["S"]}
    return not ("sat" in m and "bf16" in types) and ("ftz" not in m or "f32" in types)


@form("cvt.RND{.ftz}{.sat}.D.S d:D+ = a:S+", RND=ROUNDINGS, D=_FLOATS, S=_INTEGERS, valid=_suits_floats)
def lower_integer_to_float(b: Builder, m: Modifiers, x: Value) -> Value:
    result = _from_integer(b, x, m.type("D").ir, rounding_of(m), signed=m.type("S").signed)
    return clamped_if_asked(b, m, result)


def _from_integer(b: Builder, x: Value, type: Type, rounding: Rounding, *, signed: bool) -> Value:
    convert = ops.SITOFP if signed else ops.UITOFP
    if x.type.bits <= floats.PRECISION[type] or (rounding == "rn" and type is not BF16):
        return b.cast(convert, x, type)
    if type is F16 or x.type.bits <= floats.PRECISION[F32]:
        return narrowed(b, b.cast(convert, x, F32), type, rounding)  # what f32 rounds is far beyond f16 anyway
    size = integers.absolute(b, x) if signed else x
    negative = b.icmp("slt", x, 0) if signed else Const(I1, 0)
    bits, inexact = _truncated(b, size, F32 if type is BF16 else type)
    if type is BF16:
        bits = b.or_(bits, b.resize(inexact, bits.type))  # rounded to odd, which a second rounding cannot spoil
    elif rounding != "rz":
        bits = b.add(bits, b.resize(b.and_(inexact, b.xor(negative, rounding == "rp")), bits.type))
    result = b.bitcast(bits, F32 if type is BF16 else type)
    return narrowed(b, b.select(negative, b.fneg(result), result), type, rounding)


def _truncated(b: Builder, size: Value, type: Type) -> tuple[Value, Value]:
    """The bits of an unsigned integer as a float, rounded toward zero, and whether that lost anything."""
    spare_bits = (1 << (size.type.bits - floats.PRECISION[type])) - 1
    lost = b.and_(size, b.lshr(spare_bits, integers.leading_zeros(b, b.or_(size, 1))))
    return floats.to_bits(b, b.cast(ops.UITOFP, b.xor(size, lost), type)), b.icmp("ne", lost, 0)


@form("cvt.WHOLE{.ftz}{.sat}.D.S d:D+ = a:S+", WHOLE=_WHOLE, D=_INTEGERS, S=_FLOATS, valid=_suits_floats)
def lower_float_to_integer(b: Builder, m: Modifiers, x: Value) -> Value:
    result = m.type("D")
    if x.type.bits == 16:
        x = floats.resized(b, x, F32)
    if "ftz" in m:
        x = floats.flushed(b, x) if m["WHOLE"] in ("rmi", "rpi") else x  # the others give zero either way
    whole = x if m["WHOLE"] == "rzi" else b.intrinsic(_TO_WHOLE[m["WHOLE"]], x.type, x)
    if result.bits == 64:
        return _to_long(b, whole, signed=result.signed)
    converted = b.intrinsic("fptosi.sat" if result.signed else "fptoui.sat", I32, whole)
    converted = integers.clamped(b, converted, *integer_range(result.bits, signed=result.signed), signed=result.signed)
    converted = b.resize(converted, result.ir)
    return b.select(b.fcmp("uno", x, 0.0), 1 << (result.bits - 1), converted) if x.type is F64 else converted


def _to_long(b: Builder, x: Value, *, signed: bool) -> Value:
    """Saturating, and NaN gives 2^63. LLVM's saturating conversion would first test for NaN to give 0."""
    top_bit = Const(I64, 1 << 63)
    if signed:
        beyond = b.select(b.fcmp("ogt", x, 1.0), (1 << 63) - 1, top_bit)
        return b.select(b.fcmp("olt", floats.magnitude(b, x), 2.0**63), b.cast(ops.FPTOSI, x, I64), beyond)
    below = b.select(b.fcmp("uno", x, 0.0), top_bit, 0)
    return b.select(b.fcmp("oge", x, 2.0**64), -1, b.select(b.fcmp("ogt", x, -1.0), b.cast(ops.FPTOUI, x, I64), below))


def _suits_float_pair(m: Modifiers) -> bool:
    """A rounding is named where the conversion can lose something, and one to whole numbers within one type."""
    result, source = m.type("D"), m.type("S")
    if "WHOLE" in m:
        return result is source and _suits_floats(m)
    if "bf16" in (result.name, source.name) and result is not source and result.bits >= source.bits:
        return _suits_floats(m)
    return ("RND" in m) == (result.bits < source.bits) and _suits_floats(m)


@form("cvt{.RND}{.ftz}{.sat}.D.S d:D+ = a:S+", RND=ROUNDINGS, D=_FLOATS, S=_FLOATS, valid=_suits_float_pair)
@form("cvt.WHOLE{.ftz}{.sat}.D.S d:D+ = a:S+", WHOLE=_WHOLE, D=_FLOATS, S=_FLOATS, valid=_suits_float_pair)
def lower_float_to_float(b: Builder, m: Modifiers, x: Value) -> Value:
    """`.ftz` concerns only the f32 side."""
    source, result = x.type, m.type("D").ir
    if "ftz" in m and source is F32 and result is not F16:  # to f16, NVIDIA's hardware does not flush
        x = floats.flushed(b, x)
    if "WHOLE" in m:
        x = b.intrinsic(_TO_WHOLE[m["WHOLE"]], source, x)
    elif result.bits > source.bits:
        x = floats.resized(b, x, result)
    elif result is not source:
        x = narrowed(b, floats.resized(b, x, F32) if source.bits == 16 else x, result, rounding_of(m))
    if "ftz" in m and result is F32 and source in (BF16, F64):
        x = floats.flushed(b, x)
    return clamped_if_asked(b, m, x)


def narrowed(b: Builder, x: Value, type: Type, rounding: Rounding) -> Value:
    """A scalar float, in a format no wider."""
    if rounding == "rz" and x.type is F32 and type is F16:
        return b.extract(b.intrinsic("amdgcn.cvt.pkrtz", vector(F16, 2), x, x), 0)
    if rounding == "rz" and x.type is F32 and type is BF16:
        return b.bitcast(b.select(b.fcmp("uno", x, 0.0), 0x7FFF, b.resize(b.lshr(b.as_bits(x), 16), I16)), BF16)
    nearest = floats.resized(b, x, type)
    if rounding == "rn" or nearest is x:
        return nearest
    again = floats.resized(b, nearest, x.type)
    return floats.stepped(b, nearest, rounding, too_low=b.fcmp("olt", again, x), too_high=b.fcmp("ogt", again, x))
