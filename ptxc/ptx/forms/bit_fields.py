"""Counting, finding, extracting and inserting bits."""

from __future__ import annotations

from ptxc.ir import I32, Builder, Const, Value, integers, ops
from ptxc.ir.types import Type
from ptxc.ptx.forms.table import Modifiers, form


@form("popc.T d:u32 = a", T="b32 b64")
def lower_popc(b: Builder, m: Modifiers, x: Value) -> Value:
    return b.resize(b.intrinsic("ctpop", x.type, x), I32)


@form("clz.T d:u32 = a", T="b32 b64")
def lower_clz(b: Builder, m: Modifiers, x: Value) -> Value:
    return b.resize(integers.leading_zeros(b, x), I32)


@form("brev.T d = a", T="b32 b64")
def lower_brev(b: Builder, m: Modifiers, x: Value) -> Value:
    return b.intrinsic("bitreverse", x.type, x)


@form("bfind{.shiftamt}.T d:u32 = a", T="u32 u64 s32 s64")
def lower_bfind(b: Builder, m: Modifiers, x: Value) -> Value:
    top = x.type.bits - 1
    if m.type().signed:
        x = b.xor(x, b.ashr(x, top))
    zeros = lower_clz(b, m, x)
    return b.select(b.icmp("eq", x, 0), -1, zeros) if "shiftamt" in m else b.sub(top, zeros)


@form("fns.b32 d = mask, base, offset:s32")
def lower_fns(b: Builder, m: Modifiers, mask: Value, base: Value, offset: Value) -> Value:
    """The position of the offset-th set bit from `base` on. A search downward is one upward in the reversed mask."""
    downward = b.icmp("slt", offset, 0)
    mirror = b.select(downward, b.const(I32, 31), 0)
    mask = b.select(downward, b.intrinsic("bitreverse", I32, mask), mask)
    start = b.xor(base, mirror)
    window = b.select(b.icmp("eq", offset, 0), b.const(I32, 1), -1)
    candidates = b.and_(mask, integers.shifted(b, ops.SHL, window, start))
    wanted = integers.maximum(b, integers.absolute(b, offset), 1)
    position: Value = b.const(I32, 0)
    for step in (16, 8, 4, 2, 1):
        further = b.or_(position, step)
        below = b.intrinsic("ctpop", I32, b.and_(candidates, b.not_(b.shl(-1, further))))
        position = b.select(b.icmp("ult", below, wanted), further, position)
    return b.select(b.icmp("ult", b.intrinsic("ctpop", I32, candidates), wanted), -1, b.xor(position, mirror))


def _low_mask(b: Builder, type: Type, length: Value) -> Value:
    return b.not_(integers.shifted(b, ops.SHL, Const(type, -1), length))


def _sign_extended(b: Builder, x: Value, length: Value) -> Value:
    """From the low `length` bits. No bits give zero, and the width or more give the value."""
    spare = b.sub(x.type.bits, integers.minimum(b, length, x.type.bits))
    return integers.shifted(b, ops.ASHR, integers.shifted(b, ops.SHL, x, spare), spare)


def _field_bounds(b: Builder, x: Value, position: Value, length: Value) -> tuple[Value, Value]:
    # The manual takes the low byte of both at either width; NVIDIA's hardware does so only at 32 bits.
    return (b.and_(position, 0xFF), b.and_(length, 0xFF)) if x.type is I32 else (position, length)


@form("bfe.T d = a, b:u32, c:u32", T="u32 u64 s32 s64")
def lower_bfe(b: Builder, m: Modifiers, x: Value, position: Value, length: Value) -> Value:
    position, length = _field_bounds(b, x, position, length)
    if m.type().signed:
        return _sign_extended(b, integers.shifted(b, ops.ASHR, x, position), length)
    return b.and_(integers.shifted(b, ops.LSHR, x, position), _low_mask(b, x.type, length))


@form("bfi.T f = a, b, c:u32, d:u32", T="b32 b64")
def lower_bfi(b: Builder, m: Modifiers, field: Value, base: Value, position: Value, length: Value) -> Value:
    position, length = _field_bounds(b, base, position, length)
    mask = integers.shifted(b, ops.SHL, _low_mask(b, base.type, length), position)
    moved = integers.shifted(b, ops.SHL, field, b.and_(position, base.type.bits - 1))
    return b.or_(b.and_(moved, mask), b.and_(base, b.not_(mask)))


@form("szext.MODE.T d = a, b:u32", MODE="clamp wrap", T="u32 s32")
def lower_szext(b: Builder, m: Modifiers, x: Value, length: Value) -> Value:
    if m["MODE"] == "wrap":
        length = b.and_(length, 31)
    return _sign_extended(b, x, length) if m.type().signed else b.and_(x, _low_mask(b, I32, length))


@form("bmsk.MODE.b32 d = a, b", MODE="clamp wrap")
def lower_bmsk(b: Builder, m: Modifiers, position: Value, length: Value) -> Value:
    if m["MODE"] == "wrap":
        position, length = b.and_(position, 31), b.and_(length, 31)
    return integers.shifted(b, ops.SHL, _low_mask(b, I32, length), position)
