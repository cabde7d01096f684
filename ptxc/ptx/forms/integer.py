"""Integer arithmetic."""

from __future__ import annotations

from ptxc.ir import I1, I8, I16, I32, Builder, Value, integers
from ptxc.ir.types import Type, vector
from ptxc.ptx.forms.table import Modifiers, form

INTEGERS = "u16 u32 u64 s16 s32 s64"
_WITH_PAIRS = f"{INTEGERS} u16x2 s16x2"


@form("add.T d = a, b", T=_WITH_PAIRS)
def lower_add(b: Builder, m: Modifiers, x: Value, y: Value) -> Value:
    return b.add(x, y)


@form("sub.T d = a, b", T=INTEGERS)
def lower_sub(b: Builder, m: Modifiers, x: Value, y: Value) -> Value:
    return b.sub(x, y)


@form("add.sat.s32 d = a, b")
@form("sub.sat.s32 d = a, b")
def lower_saturating(b: Builder, m: Modifiers, x: Value, y: Value) -> Value:
    return b.intrinsic(f"s{m['opcode']}.sat", I32, x, y)


@form("mul.HALF.T d = a, b", HALF="lo hi", T=INTEGERS)
@form("mul.wide.T d:2T = a, b", T="u16 u32 s16 s32")
def lower_mul(b: Builder, m: Modifiers, x: Value, y: Value) -> Value:
    if m.get("HALF") == "lo":
        return b.mul(x, y)
    product = integers.wide_product if "wide" in m else integers.high_product
    return product(b, x, y, signed=m.type().signed)


@form("mad.HALF.T d = a, b, c", HALF="lo hi", T=INTEGERS)
@form("mad.wide.T d:2T = a, b, c:2T", T="u16 u32 s16 s32")
@form("mad.hi.sat.T d = a, b, c", T="s32")
def lower_mad(b: Builder, m: Modifiers, x: Value, y: Value, addend: Value) -> Value:
    return _accumulate(b, m, lower_mul(b, m, x, y), addend)


def _accumulate(b: Builder, m: Modifiers, product: Value, addend: Value) -> Value:
    return b.intrinsic("sadd.sat", I32, product, addend) if "sat" in m else b.add(product, addend)


@form("mul24.HALF.T d = a, b", HALF="lo hi", T="u32 s32")
def lower_mul24(b: Builder, m: Modifiers, x: Value, y: Value) -> Value:
    signed = m.type().signed
    x, y = (b.ashr(b.shl(factor, 8), 8) if signed else b.and_(factor, 0xFFFFFF) for factor in (x, y))
    if m.get("HALF") == "lo":
        return b.mul(x, y)
    return b.resize(b.lshr(integers.wide_product(b, x, y, signed=signed), 16), I32)


@form("mad24.HALF.T d = a, b, c", HALF="lo hi", T="u32 s32")
@form("mad24.hi.sat.T d = a, b, c", T="s32")
def lower_mad24(b: Builder, m: Modifiers, x: Value, y: Value, addend: Value) -> Value:
    return _accumulate(b, m, lower_mul24(b, m, x, y), addend)


@form("sad.T d = a, b, c", T=INTEGERS)
def lower_sad(b: Builder, m: Modifiers, x: Value, y: Value, addend: Value) -> Value:
    signed = m.type().signed
    return b.add(b.sub(integers.maximum(b, x, y, signed=signed), integers.minimum(b, x, y, signed=signed)), addend)


@form("div.T d = a, b", T=INTEGERS)
@form("rem.T d = a, b", T=INTEGERS)
def lower_div(b: Builder, m: Modifiers, x: Value, y: Value) -> Value:
    return integers.divided(b, x, y, signed=m.type().signed, remainder=m["opcode"] == "rem")


@form("abs.T d = a", T="s16 s32 s64")
def lower_abs(b: Builder, m: Modifiers, x: Value) -> Value:
    return integers.absolute(b, x)


@form("neg.T d = a", T="s16 s32 s64")
def lower_neg(b: Builder, m: Modifiers, x: Value) -> Value:
    return b.sub(0, x)


@form("min.T d = a, b", T=_WITH_PAIRS)
@form("max.T d = a, b", T=_WITH_PAIRS)
@form("min.relu.T d = a, b", T="s32 s16x2")
@form("max.relu.T d = a, b", T="s32 s16x2")
def lower_extreme(b: Builder, m: Modifiers, x: Value, y: Value) -> Value:
    extreme = integers.minimum if m["opcode"] == "min" else integers.maximum
    result = extreme(b, x, y, signed=m.type().signed)
    return integers.maximum(b, result, 0, signed=True) if "relu" in m else result


@form("dp4a.A.B d:u32 = a:A, b:B, c:u32", A="u32 s32", B="u32 s32")
def lower_dp4a(b: Builder, m: Modifiers, x: Value, y: Value, addend: Value) -> Value:
    x_signed, y_signed = m.type("A").signed, m.type("B").signed
    if x_signed == y_signed:
        return _dot(b, "sdot4" if x_signed else "udot4", x, y, addend)
    # An unsigned byte is 128 more than the signed byte that has its top bit flipped.
    signed, unsigned = (x, y) if x_signed else (y, x)
    excess = _dot(b, "sdot4", signed, b.const(I32, 0x80808080), b.const(I32, 0))
    return b.sub(_dot(b, "sdot4", signed, b.xor(unsigned, 0x80808080), addend), excess)


def _dot(b: Builder, name: str, x: Value, y: Value, addend: Value) -> Value:
    return b.intrinsic(f"amdgcn.{name}", I32, x, y, addend, b.const(I1, 0))


@form("dp2a.HALF.A.B d:u32 = a:A, b:B, c:u32", HALF="lo hi", A="u32 s32", B="u32 s32")
def lower_dp2a(b: Builder, m: Modifiers, x: Value, y: Value, total: Value) -> Value:
    halves, quarters = _fields(b, x, I16, m.type("A").signed), _fields(b, y, I8, m.type("B").signed)
    for half, quarter in zip(halves, quarters[:2] if m["HALF"] == "lo" else quarters[2:], strict=True):
        total = b.add(total, b.mul(half, quarter))
    return total


def _fields(b: Builder, word: Value, field: Type, signed: bool) -> list[Value]:
    parts = b.unpack(b.bitcast(word, vector(field, 32 // field.bits)))
    return [b.resize(part, I32, signed=signed) for part in parts]
