"""Exactly rounded arithmetic on arrays, in each of the four rounding modes.

NumPy has neither a fused multiply-add nor directed rounding. Both come from error-free transformations and rounding
to odd, after Boldo and Melquiond, "Emulation of a FMA and correctly-rounded sums".
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ptxc.sim.arrays import Array

NEAREST, UP, DOWN, TOWARD_ZERO = range(4)  # as the MODE register numbers them


def bits_of(values: Array) -> Array:
    return values.view(f"u{values.itemsize}")


def exponent_field(values: Array) -> Array:
    format = np.finfo(values.dtype)
    field: Array = (bits_of(values) >> format.nmant).astype(np.int32) & (1 << format.nexp) - 1
    return field


def is_denormal(values: Array) -> Array:
    denormal: Array = (np.abs(values) < np.finfo(values.dtype).tiny) & (values != 0)
    return denormal


def flush(values: Array) -> Array:
    """Denormals become zeros of the same sign."""
    bits = bits_of(values)
    sign = 1 << values.itemsize * 8 - 1
    return np.where(bits & sign - 1 < 1 << np.finfo(values.dtype).nmant, bits & sign, bits).view(values.dtype)


def _quiet_bit(values: Array) -> int:
    return 1 << int(np.finfo(values.dtype).nmant) - 1


def quiet(nans: Array) -> Array:
    quieted: Array = (bits_of(nans) | _quiet_bit(nans)).view(nans.dtype)
    return quieted


def is_signalling(values: Array) -> Array:
    signalling: Array = np.isnan(values) & (bits_of(values) & _quiet_bit(values) == 0)
    return signalling


def widen(values: Array) -> Array:
    """As float64, with signalling NaNs made quiet."""
    wide = values.astype(np.float64)
    return wide * 1.0 if values.dtype == np.float16 else wide


def from_bfloat(bits: Array) -> Array:
    return (bits.astype(np.uint32) << 16).view(np.float32)


def to_bfloat(values: Array) -> Array:
    """float32 to the bits of the nearest bfloat16."""
    bits = values.view(np.uint32)
    rounded = bits + 0x7FFF + (bits >> 16 & 1)
    return (np.where(np.isnan(values), bits | 0x0040_0000, rounded) >> 16).astype(np.uint16)


def narrow(wide: Array, dtype: Any, rounding: int = NEAREST) -> Array:
    """Round float64 to a narrower type."""
    nearest = wide.astype(dtype)
    return nearest if rounding == NEAREST else _redirect(nearest, wide - nearest, rounding)


def _redirect(nearest: Array, excess: Array, rounding: int) -> Array:
    """The directed result, from the nearest one and the sign of the exact value minus that."""
    if rounding == TOWARD_ZERO:
        wrong, towards = np.where(nearest > 0, excess < 0, (excess > 0) & (nearest < 0)), 0.0
    else:
        wrong, towards = (excess > 0, np.inf) if rounding == UP else (excess < 0, -np.inf)
    return np.where(wrong, np.nextafter(nearest, nearest.dtype.type(towards)), nearest)


def _two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def _halves(values: Array) -> tuple[Array, Array]:
    scaled = values * (2.0**27 + 1)
    high = scaled - (scaled - values)
    return high, values - high


def _two_product(a: Array, b: Array) -> tuple[Array, Array]:
    product = a * b
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    return product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low


def sum_to_odd(a: Array, b: Array) -> Array:
    """a + b in float64, with the last bit set if it is inexact. Rounding that again to fewer bits is exact."""
    total, error = _two_sum(a, b)
    inexact = np.abs(error) > 0
    rounded_away = inexact & (np.signbit(error) != np.signbit(total))
    odd: Array = ((total.view(np.int64) - rounded_away) | inexact).view(np.float64)
    return odd


def fma(a: Array, b: Array, c: Array, rounding: int = NEAREST, scale: Array | None = None) -> Array:
    """(a * b + c) * 2**scale, rounded once to the operands' type."""
    if rounding == DOWN:  # by symmetry, which also gives an exact zero its negative sign
        mirrored = fma(-a, b, -c, UP, scale)
        return np.where(np.isnan(mirrored), fma(a, b, c), -mirrored)
    if a.dtype == np.float64:
        plain = rounding == NEAREST and (scale is None or not scale.any())
        return _fma_double(a, b, c) if plain else _fma_scaled(a, b, c, rounding, 0 if scale is None else scale)
    product, addend = np.multiply(a, b, dtype=np.float64), c.astype(np.float64)  # both exact
    if rounding == NEAREST and scale is None:
        total = product + addend
        result: Array = total.astype(a.dtype)
        maybe_tie = total.view(np.uint64) & 0x0FFF_FFFF == 0
        if not np.count_nonzero(maybe_tie & (result != total)):
            return result
    total = sum_to_odd(product, addend)
    return narrow(total if scale is None else np.ldexp(total, scale), a.dtype, rounding)


def _fma_double(a: Array, b: Array, c: Array) -> Array:
    product, product_error = _two_product(a, b)
    total, total_error = _two_sum(product, c)
    tail = sum_to_odd(total_error, product_error)
    result = np.where(tail == 0, total, total + tail)
    # The transformations are exact only away from overflow and underflow.
    doubtful = ~np.isfinite(result) | ((np.abs(product) < 2.0**-900) & (a != 0) & (b != 0))
    if np.count_nonzero(doubtful):
        a, b, c = (np.broadcast_to(operand, result.shape)[doubtful] for operand in (a, b, c))
        result[doubtful] = _fma_scaled(a, b, c, NEAREST, 0)
    return result


def _fma_scaled(a: Array, b: Array, c: Array, rounding: int, scale: Array | int) -> Array:
    """Works on significands. A term far below the other is moved up to where it still only breaks ties."""
    (a_part, a_exponent), (b_part, b_exponent), (c_part, c_exponent) = np.frexp(a), np.frexp(b), np.frexp(c)
    no_product = (a == 0) | (b == 0)
    exponent = np.where(no_product, c_exponent, a_exponent + b_exponent)
    gap = np.where(c == 0, 0, c_exponent - exponent)
    exponent = exponent + np.maximum(gap - 200, 0) + scale
    product, product_error = _two_product(a_part, b_part)
    total, total_error = _two_sum(product, np.ldexp(c_part, np.clip(gap, -200, 200)))
    tail = sum_to_odd(total_error, product_error)
    nearest, excess = _two_sum(total, tail)
    result = scale_double(np.where(tail == 0, total, nearest), exponent, rounding, excess)
    finite_factors = np.isfinite(a) & np.isfinite(b)
    return np.where(finite_factors & np.isfinite(c), result, np.where(finite_factors, 0.0, a * b) + c)


def scale_double(value: Array, exponent: Array, rounding: int, excess: Array | float = 0.0) -> Array:
    """(value + excess) * 2**exponent, rounded once. `excess` is what rounding `value` to nearest has left out."""
    result = np.ldexp(value, exponent)
    lost = value - np.ldexp(result, -exponent)  # only a denormal or infinite result loses anything
    if rounding != NEAREST:
        return _redirect(result, np.where(lost == 0, excess, lost), rounding)
    false_tie = (np.abs(lost) == np.ldexp(1.0, -1075 - exponent)) & (np.sign(lost) * excess > 0) & np.isfinite(lost)
    return np.where(false_tie, np.nextafter(result, np.copysign(np.inf, lost)), result)


def add(a: Array, b: Array, rounding: int = NEAREST) -> Array:
    return a + b if rounding == NEAREST else fma(a, np.ones_like(a), b, rounding)


def multiply(a: Array, b: Array, rounding: int = NEAREST) -> Array:
    product: Array = a * b
    return product if rounding == NEAREST else fma(a, b, np.copysign(np.zeros_like(product), product), rounding)


def ldexp(values: Array, exponent: Array, rounding: int = NEAREST) -> Array:
    if values.dtype == np.float64:
        return scale_double(values * 1.0, np.clip(exponent, -2200, 2200), rounding)
    return narrow(np.ldexp(widen(values), np.clip(exponent, -400, 400)), values.dtype, rounding)


def to_integer(values: Array, dtype: Any) -> Array:
    """Truncated and saturated, for up to 32 bits. NaN gives zero."""
    limits = np.iinfo(dtype)
    clipped = np.minimum(np.maximum(values.astype(np.float64), limits.min), limits.max)
    return np.where(np.isnan(clipped), 0, clipped).astype(dtype)
