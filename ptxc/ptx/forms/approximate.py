"""The approximate instructions, on AMD's own.

AMD's f32 reciprocal, root, exponential and logarithm are good to 1 ulp and always flush subnormals, in and out. So
each is the `.ftz` form as it stands, and the other forms scale around it.
"""

from __future__ import annotations

import math

from ptxc.ir import F32, F64, I1, I32, Builder, Const, Value, floats
from ptxc.ir.ops import FloatMode
from ptxc.ir.types import vector
from ptxc.ptx.forms.floating import flushed_if_asked
from ptxc.ptx.forms.table import Modifiers, form

_NATIVE = {"rcp": "rcp", "sqrt": "sqrt", "rsqrt": "rsq", "ex2": "exp2", "lg2": "log"}
_SUBNORMAL_SCALE = 2.0**24
_POSITIVE_NORMAL = 0x100  # for is.fpclass


def _native(b: Builder, opcode: str, x: Value) -> Value:
    return b.intrinsic(f"amdgcn.{_NATIVE[opcode]}", x.type, x)


def _scale_where(b: Builder, condition: Value, x: Value, factor: float) -> Value:
    return b.fmul(x, b.select(condition, b.like(x, factor), 1.0))


def _is_subnormal(b: Builder, x: Value) -> Value:
    return b.fcmp("olt", floats.magnitude(b, x), floats.MIN_NORMAL[F32])


@form("rcp.approx.ftz.f32 d = a")
@form("sqrt.approx.ftz.f32 d = a")
@form("rsqrt.approx.ftz.f32 d = a")
@form("ex2.approx.ftz.f32 d = a")
@form("lg2.approx.ftz.f32 d = a")
def lower_flushing(b: Builder, m: Modifiers, x: Value) -> Value:
    return _native(b, m["opcode"], x)


@form("rcp.approx.f32 d = a")
def lower_rcp(b: Builder, m: Modifiers, x: Value) -> Value:
    fraction, exponent = floats.split(b, x)
    return floats.scaled(b, _native(b, "rcp", fraction), b.sub(0, exponent))


@form("sqrt.approx.f32 d = a")
@form("rsqrt.approx.f32 d = a")
def lower_root(b: Builder, m: Modifiers, x: Value) -> Value:
    tiny = _is_subnormal(b, x)
    root = _native(b, m["opcode"], _scale_where(b, tiny, x, _SUBNORMAL_SCALE))
    return _scale_where(b, tiny, root, _SUBNORMAL_SCALE ** (-0.5 if m["opcode"] == "sqrt" else 0.5))


@form("ex2.approx.T d = a", T="f32 f16 f16x2")
@form("lg2.approx.f32 d = a")
def lower_base_two(b: Builder, m: Modifiers, x: Value) -> Value:
    """LLVM lowers these to the native instruction, with the scaling that subnormals need."""
    return b.intrinsic("exp2" if m["opcode"] == "ex2" else "log2", x.type, x)


@form("ex2.approx.ftz.T d = a", T="bf16 bf16x2")
@form("tanh.approx.T d = a", T="f32 f16 f16x2 bf16 bf16x2")
def lower_through_f32(b: Builder, m: Modifiers, x: Value) -> Value:
    if x.type.kind == "vector":
        return b.pack([lower_through_f32(b, m, half) for half in b.unpack(x)])
    wide = floats.resized(b, x, F32)
    return floats.resized(b, _tanh(b, wide) if m["opcode"] == "tanh" else _native(b, "ex2", wide), x.type)


def _tanh(b: Builder, x: Value) -> Value:
    """1 - 2 / (e^2x + 1) cancels near zero, where x itself is close enough. Either is within 2^-14, relatively."""
    size, mode = floats.magnitude(b, x), floats.ANY_SUBNORMALS
    growth = _native(b, "ex2", b.fmul(size, 2 / math.log(2), mode))
    away_from_zero = b.fma(_native(b, "rcp", b.fadd(growth, 1.0, mode)), -2.0, 1.0, mode)
    return b.select(b.fcmp("olt", size, 2.0**-7), x, floats.with_sign(b, away_from_zero, x))


@form("sin.approx{.ftz}.f32 d = a")
@form("cos.approx{.ftz}.f32 d = a")
def lower_trigonometric(b: Builder, m: Modifiers, x: Value) -> Value:
    """LLVM lowers these to the native instruction, after reducing the range where the target needs that."""
    return b.intrinsic(m["opcode"], F32, flushed_if_asked(b, m, x) if m["opcode"] == "sin" else x)


@form("div.approx{.ftz}.f32 d = a, b")
def lower_div_approx(b: Builder, m: Modifiers, x: Value, y: Value) -> Value:
    """A divisor above 2^126 has the reciprocal zero, as PTX documents."""
    if "ftz" not in m:
        tiny = _is_subnormal(b, y)
        x, y = (_scale_where(b, tiny, operand, _SUBNORMAL_SCALE) for operand in (x, y))
    return b.fmul(x, _native(b, "rcp", y), FloatMode(ftz="ftz" in m))


@form("div.full{.ftz}.f32 d = a, b")
def lower_div_full(b: Builder, m: Modifiers, x: Value, y: Value) -> Value:
    if "ftz" in m:
        mode = FloatMode(ftz=True)
        huge = b.fcmp("ogt", floats.magnitude(b, floats.flushed(b, y)), 2.0**126)
        scale = b.select(huge, b.const(F32, 0.25), 1.0)
        return b.fmul(b.fmul(x, scale, mode), _native(b, "rcp", b.fmul(y, scale, mode)), mode)
    (x_fraction, x_exponent), (y_fraction, y_exponent) = floats.split(b, x), floats.split(b, y)
    return floats.scaled(b, b.fmul(x_fraction, _native(b, "rcp", y_fraction)), b.sub(x_exponent, y_exponent))


@form("rcp.approx.ftz.f64 d = a")
@form("rsqrt.approx.ftz.f64 d = a")
def lower_coarse(b: Builder, m: Modifiers, x: Value) -> Value:
    """These read only the operand's upper word, and leave the result's lower word zero."""
    result = _native(b, m["opcode"], _upper_word(b, x, flush=True))
    return _upper_word(b, result, flush=m["opcode"] == "rcp")


def _upper_word(b: Builder, x: Value, *, flush: bool) -> Value:
    upper = b.extract(b.bitcast(x, vector(I32, 2)), 1)
    if flush:
        tiny = b.fcmp("olt", floats.magnitude(b, x), floats.MIN_NORMAL[F64])
        upper = b.select(tiny, b.and_(upper, 1 << 31), upper)
    return b.bitcast(b.pack([Const(I32, 0), upper]), F64)


@form("rsqrt.approx.f64 d = a")
def lower_rsqrt_f64(b: Builder, m: Modifiers, x: Value) -> Value:
    """nvcc relies on 1 ulp here. One third-order step takes AMD's 23-bit estimate there."""
    estimate = _native(b, "rsqrt", x)
    error = b.fma(b.fmul(b.fneg(x), estimate), estimate, 1.0)
    refined = b.fma(b.fmul(estimate, error), b.fma(error, 0.375, 0.5), estimate)
    return b.select(b.intrinsic("is.fpclass", I1, estimate, Const(I32, _POSITIVE_NORMAL)), refined, estimate)
