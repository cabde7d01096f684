"""Arithmetic on f16, bf16 and their pairs, and on one of those with f32."""

from __future__ import annotations

from ptxc.ir import F32, Builder, Value, floats
from ptxc.ptx.forms import floating
from ptxc.ptx.forms.floating import ROUNDINGS, xorsign_has_abs
from ptxc.ptx.forms.table import Modifiers, form

_F16, _BF16 = "f16 f16x2", "bf16 bf16x2"


@form("add{.RND}{.ftz}{.sat}.T d = a, b", RND="rn", T=_F16)
@form("sub{.RND}{.ftz}{.sat}.T d = a, b", RND="rn", T=_F16)
@form("mul{.RND}{.ftz}{.sat}.T d = a, b", RND="rn", T=_F16)
@form("fma.RND{.ftz}{.sat}.T d = a, b, c", RND="rn", T=_F16)
@form("fma.RND{.ftz}.relu.T d = a, b, c", RND="rn", T=_F16)
@form("add{.RND}.T d = a, b", RND="rn", T=_BF16)
@form("sub{.RND}.T d = a, b", RND="rn", T=_BF16)
@form("mul{.RND}.T d = a, b", RND="rn", T=_BF16)
@form("fma.RND{.relu}.T d = a, b, c", RND="rn", T=_BF16)
def lower_arithmetic(b: Builder, m: Modifiers, *operands: Value) -> Value:
    return floating.lower_arithmetic(b, m, *operands)


@form("abs{.ftz}.T d = a", T=_F16)
@form("neg{.ftz}.T d = a", T=_F16)
@form("abs.T d = a", T=_BF16)
@form("neg.T d = a", T=_BF16)
def lower_sign(b: Builder, m: Modifiers, x: Value) -> Value:
    return floating.lower_abs(b, m, x) if m["opcode"] == "abs" else floating.lower_neg(b, m, x)


@form("min{.ftz}{.NaN}{.xorsign}{.abs}.T d = a, b", T=_F16, valid=xorsign_has_abs)
@form("max{.ftz}{.NaN}{.xorsign}{.abs}.T d = a, b", T=_F16, valid=xorsign_has_abs)
@form("min{.NaN}{.xorsign}{.abs}.T d = a, b", T=_BF16, valid=xorsign_has_abs)
@form("max{.NaN}{.xorsign}{.abs}.T d = a, b", T=_BF16, valid=xorsign_has_abs)
def lower_extreme(b: Builder, m: Modifiers, x: Value, y: Value) -> Value:
    return floating.lower_extreme(b, m, x, y)


@form("add{.RND}{.sat}.T.S d = a:S, c", RND=ROUNDINGS, T="f32", S="f16 bf16")
@form("sub{.RND}{.sat}.T.S d = a:S, c", RND=ROUNDINGS, T="f32", S="f16 bf16")
@form("fma.RND{.sat}.T.S d = a:S, b:S, c", RND=ROUNDINGS, T="f32", S="f16 bf16")
def lower_mixed(b: Builder, m: Modifiers, *operands: Value) -> Value:
    return floating.lower_arithmetic(b, m, *(floats.resized(b, operand, F32) for operand in operands))
