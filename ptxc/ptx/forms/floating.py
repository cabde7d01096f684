"""Correctly rounded float arithmetic, in every format. Passes turn the roundings and `.ftz` into plain operations."""

from __future__ import annotations

import functools
from typing import cast

from ptxc.ir import Builder, Value, floats, ops
from ptxc.ir.ops import FloatMode, Rounding
from ptxc.ptx.forms.table import Modifiers, form

ROUNDINGS = "rn rz rm rp"
_OPERATIONS = {"add": ops.FADD, "sub": ops.FSUB, "mul": ops.FMUL, "div": ops.FDIV, "sqrt": ops.SQRT}


def rounding_of(m: Modifiers) -> Rounding:
    return cast("Rounding", m.get("RND", "rn"))


def flushed_if_asked(b: Builder, m: Modifiers, value: Value) -> Value:
    return floats.flushed(b, value) if "ftz" in m else value


def clamped_if_asked(b: Builder, m: Modifiers, value: Value) -> Value:
    if "sat" in m:
        return floats.saturated(b, value)
    return floats.rectified(b, value) if "relu" in m else value


@form("add{.RND}{.ftz}{.sat}.f32 d = a, b", RND=ROUNDINGS)
@form("sub{.RND}{.ftz}{.sat}.f32 d = a, b", RND=ROUNDINGS)
@form("mul{.RND}{.ftz}{.sat}.f32 d = a, b", RND=ROUNDINGS)
@form("fma.RND{.ftz}{.sat}.f32 d = a, b, c", RND=ROUNDINGS)
@form("mad.RND{.ftz}{.sat}.f32 d = a, b, c", RND=ROUNDINGS)
@form("div.RND{.ftz}.f32 d = a, b", RND=ROUNDINGS)
@form("sqrt.RND{.ftz}.f32 d = a", RND=ROUNDINGS)
@form("add{.RND}.f64 d = a, b", RND=ROUNDINGS)
@form("sub{.RND}.f64 d = a, b", RND=ROUNDINGS)
@form("mul{.RND}.f64 d = a, b", RND=ROUNDINGS)
@form("fma.RND.f64 d = a, b, c", RND=ROUNDINGS)
@form("mad.RND.f64 d = a, b, c", RND=ROUNDINGS)
@form("div.RND.f64 d = a, b", RND=ROUNDINGS)
@form("sqrt.RND.f64 d = a", RND=ROUNDINGS)
@form("add{.RND}{.ftz}.f32x2 d = a, b", RND=ROUNDINGS)
@form("sub{.RND}{.ftz}.f32x2 d = a, b", RND=ROUNDINGS)
@form("mul{.RND}{.ftz}.f32x2 d = a, b", RND=ROUNDINGS)
@form("fma.RND{.ftz}.f32x2 d = a, b, c", RND=ROUNDINGS)
def lower_arithmetic(b: Builder, m: Modifiers, *operands: Value) -> Value:
    """Only an instruction that names no rounding may be fused with its neighbour."""
    mode = FloatMode(rounding_of(m), ftz="ftz" in m, contract="RND" not in m)
    result = b.emit(_OPERATIONS.get(m["opcode"], ops.FMA), operands[0].type, list(operands), mode)
    return clamped_if_asked(b, m, result)


@form("rcp.RND{.ftz}.T d = a", RND=ROUNDINGS, T="f32 f64")
def lower_rcp(b: Builder, m: Modifiers, x: Value) -> Value:
    """With f64, NVIDIA's compiler takes `.ftz` and its hardware flushes nothing."""
    return b.fdiv(b.like(x, 1.0), x, FloatMode(rounding_of(m), ftz="ftz" in m and m["T"] == "f32"))


@form("abs{.ftz}.f32 d = a")
@form("abs.f64 d = a")
def lower_abs(b: Builder, m: Modifiers, x: Value) -> Value:
    return floats.magnitude(b, flushed_if_asked(b, m, x))


@form("neg{.ftz}.f32 d = a")
@form("neg.f64 d = a")
def lower_neg(b: Builder, m: Modifiers, x: Value) -> Value:
    return b.fneg(flushed_if_asked(b, m, x))


@form("copysign.T d = a, b", T="f32 f64")
def lower_copysign(b: Builder, m: Modifiers, sign: Value, x: Value) -> Value:
    return floats.with_sign(b, x, sign)


def xorsign_has_abs(m: Modifiers) -> bool:
    return ("xorsign" in m) == ("abs" in m)


@form("min{.ftz}{.NaN}{.xorsign}{.abs}.f32 d = a, b", valid=xorsign_has_abs)
@form("max{.ftz}{.NaN}{.xorsign}{.abs}.f32 d = a, b", valid=xorsign_has_abs)
@form("min{.ftz}{.NaN}{.abs}.f32 d = a, b, c")
@form("max{.ftz}{.NaN}{.abs}.f32 d = a, b, c")
@form("min.f64 d = a, b")
@form("max.f64 d = a, b")
def lower_extreme(b: Builder, m: Modifiers, *operands: Value) -> Value:
    """Unlike LLVM's minnum, minimumnum also skips a signalling NaN and orders -0 below +0, as PTX does."""
    name = m["opcode"] + ("imum" if "NaN" in m else "imumnum")
    values = [flushed_if_asked(b, m, operand) for operand in operands]
    if "abs" in m:
        values = [floats.magnitude(b, value) for value in values]
    result = functools.reduce(lambda x, y: b.intrinsic(name, x.type, x, y), values)
    if "xorsign" not in m:
        return result
    signs = b.xor(*(floats.to_bits(b, operand) for operand in operands))
    return floats.with_sign(b, result, b.bitcast(signs, result.type))
