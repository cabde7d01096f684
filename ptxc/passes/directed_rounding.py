"""Rounds f32 and f64 arithmetic toward zero, up or down, in software. Afterwards every operation rounds to nearest.

AMD keeps the rounding mode in a register of the wave, and LLVM moves and merges operations across writes to it. So the
mode is never changed: each operation is computed to nearest, a residual tells on which side the exact result lies, and
the result steps to its neighbour if that is the wrong side. Every test below is false for NaN, which is what
infinite operands and division by zero lead to, so those results stay as they are.
"""

from __future__ import annotations

from collections.abc import Callable

from ptxc.ir import F32, F64, Builder, Inst, Module, Value, floats, integers, ops
from ptxc.ir.floats import number_in, scaled, split
from ptxc.ir.ops import FloatMode, Op, Rounding
from ptxc.ir.rewrite import rewrite
from ptxc.options import Options
from ptxc.targets import Target

Sides = tuple[Value, Value]  # whether the nearest value is below the exact result, and whether above

# An addend this many binades from an f64 product only decides ties, so moving it to this distance changes nothing.
_FAR_APART = 120


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions:
        rewrite(function, dict.fromkeys((ops.FSUB, *_SIDES), _expand))


def _expand(b: Builder, inst: Inst) -> Value:
    mode: FloatMode | None = inst.attrs
    if mode is None or mode.rounding == "rn":
        return inst
    if inst.type.kind == "vector":
        lanes = zip(*map(b.unpack, inst.args), strict=True)
        return b.pack([_expand_scalar(b, inst.op, list(lane), mode) for lane in lanes])
    return _expand_scalar(b, inst.op, inst.args, mode)


def _expand_scalar(b: Builder, op: Op, operands: list[Value], mode: FloatMode) -> Value:
    if op is ops.FMA and mode.rounding != "rp" and _is_scaled_floor(*operands):
        return _scaled_floor(b, operands, mode._replace(rounding="rn"))
    if not mode.ftz:
        return _rounded(b, op, operands, mode.rounding)
    return floats.flushed(b, _rounded(b, op, [floats.flushed(b, operand) for operand in operands], mode.rounding))


def _rounded(b: Builder, op: Op, operands: list[Value], rounding: Rounding) -> Value:
    if op is ops.FSUB:
        op, operands = ops.FADD, [operands[0], b.fneg(operands[1])]
    if rounding == "rm" and op in (ops.FADD, ops.FMA):
        # Only this rounding makes an exact cancellation -0, and rounding the negated sum up gives just that.
        first, *factor, last = operands
        return b.fneg(_rounded(b, op, [b.fneg(first), *factor, b.fneg(last)], "rp"))
    nearest = b.emit(op, operands[0].type, operands, FloatMode())
    too_low, too_high = _SIDES[op](b, nearest, *operands)
    return floats.stepped(b, nearest, rounding, too_low=too_low, too_high=too_high)


def _is_scaled_floor(x: Value, factor: Value, addend: Value) -> bool:
    """Whether this takes the floor of x * factor, for x in [0, 1], by adding a constant whose last bit is worth 1.

    nvcc writes that for every `expf`.
    """
    scale, offset = number_in(factor), number_in(addend)
    if x.type is not F32 or scale is None or offset is None or not floats.is_saturated(x):
        return False
    return scale.is_integer() and scale > 0 and 2**23 <= offset < 2**24 - scale


def _scaled_floor(b: Builder, operands: list[Value], mode: FloatMode) -> Value:
    x, factor, addend = operands
    nearest = b.fma(x, factor, addend, mode)
    residual = b.fma(x, factor, b.fsub(addend, nearest, mode), mode)  # +0 if nothing was rounded
    return b.bitcast(b.add(b.as_bits(nearest), b.ashr(b.as_bits(residual), 31)), F32)


def _signs(b: Builder, residual: Value) -> Sides:
    return b.fcmp("ogt", residual, 0.0), b.fcmp("olt", residual, 0.0)


def _sum_sides(b: Builder, nearest: Value, x: Value, y: Value) -> Sides:
    """Taking away the larger term is exact, and rounding the other difference cannot carry it past its term."""
    rest_of_x, rest_of_y = b.fsub(nearest, y), b.fsub(nearest, x)
    too_low, too_high = (b.or_(b.fcmp(test, rest_of_x, x), b.fcmp(test, rest_of_y, y)) for test in ("olt", "ogt"))
    return too_low, too_high


# The residuals below are taken between fractions near 1, where they can neither overflow nor underflow.


def _product_sides(b: Builder, nearest: Value, x: Value, y: Value) -> Sides:
    (x, x_exponent), (y, y_exponent) = split(b, x), split(b, y)
    return _signs(b, b.fma(x, y, b.fneg(scaled(b, nearest, b.sub(0, b.add(x_exponent, y_exponent))))))


def _quotient_sides(b: Builder, nearest: Value, x: Value, y: Value) -> Sides:
    (x, x_exponent), (y, y_exponent) = split(b, x), split(b, y)
    remainder = b.fma(b.fneg(scaled(b, nearest, b.sub(y_exponent, x_exponent))), y, x)
    return _signs(b, b.fmul(remainder, y))


def _root_sides(b: Builder, nearest: Value, x: Value) -> Sides:
    root, exponent = split(b, nearest)
    return _signs(b, b.fma(b.fneg(root), root, scaled(b, x, b.mul(exponent, -2))))


def _fma_sides(b: Builder, nearest: Value, x: Value, y: Value, z: Value) -> Sides:
    if nearest.type is F32:
        nearest, x, y, z = (floats.resized(b, value, F64) for value in (nearest, x, y, z))
        return _sum_sides(b, nearest, b.fmul(x, y), z)
    (x, x_exponent), (y, y_exponent), (z, z_exponent) = split(b, x), split(b, y), split(b, z)
    product_exponent = b.add(x_exponent, y_exponent)
    gap = b.select(b.fcmp("oeq", b.fmul(x, y), 0.0), _FAR_APART, b.sub(z_exponent, product_exponent))
    gap = integers.clamped(b, b.select(b.fcmp("oeq", z, 0.0), 0, gap), -_FAR_APART, _FAR_APART)
    z = scaled(b, z, gap)
    exponent = b.select(b.icmp("eq", gap, _FAR_APART), b.sub(z_exponent, _FAR_APART), product_exponent)
    # The two results differ only if the true one overflowed or lost bits to underflow.
    unbounded = b.fma(x, y, z)
    difference = b.fsub(unbounded, scaled(b, nearest, b.sub(0, exponent)))
    return _signs(b, b.select(b.fcmp("oeq", difference, 0.0), _fma_error(b, unbounded, x, y, z), difference))


def _fma_error(b: Builder, nearest: Value, x: Value, y: Value, z: Value) -> Value:
    """After Boldo and Muller, "Exact and Approximated Error of the FMA"."""
    product = b.fmul(x, y)
    lower, lower_error = _two_sum(b, z, b.fma(x, y, b.fneg(product)))
    upper, upper_error = _two_sum(b, product, lower)
    return b.fadd(b.fadd(b.fsub(upper, nearest), upper_error), lower_error)


def _two_sum(b: Builder, x: Value, y: Value) -> tuple[Value, Value]:
    """Knuth's: the rounded sum and its exact error."""
    total = b.fadd(x, y)
    y_part = b.fsub(total, x)
    return total, b.fadd(b.fsub(x, b.fsub(total, y_part)), b.fsub(y, y_part))


_SIDES: dict[Op, Callable[..., Sides]] = {
    ops.FADD: _sum_sides,
    ops.FMUL: _product_sides,
    ops.FDIV: _quotient_sides,
    ops.SQRT: _root_sides,
    ops.FMA: _fma_sides,
}
