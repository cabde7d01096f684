"""The helper instructions around a division's Newton iteration, and around a sine's argument reduction.

The manuals' pseudocode for the scaling has slips: a denominator near overflow is said to be scaled up, and
`v_div_fmas` to undo only half of the scaling, always upward. Both follow the manuals' prose here, by which the
sequence gives the correctly rounded quotient.
"""

from __future__ import annotations

import functools

import numpy as np

from ptxc.sim import floats
from ptxc.sim.arrays import Array
from ptxc.sim.isa.table import FloatMode

# By size in bytes: the power of two to scale by, the exponent gap that risks overflow, and a tiny exponent.
_SCALING = {4: (64, 96, 23), 8: (128, 768, 53)}
_TWO_OVER_PI_BITS = 1201


def scale(value: Array, denominator: Array, numerator: Array) -> tuple[Array, Array]:
    """Scale either operand so that no step is denormal, and say whether that has changed the quotient."""
    power, overflow_gap, tiny_exponent = _SCALING[value.itemsize]
    smallest = np.finfo(value.dtype).tiny
    numerator_exponent = floats.exponent_field(numerator)
    huge_quotient = numerator_exponent - floats.exponent_field(denominator) >= overflow_gap
    denormal_denominator = floats.is_denormal(denominator)
    huge_denominator = np.abs(denominator) > 1 / smallest
    tiny_quotient = np.abs(numerator / denominator) < smallest
    cases = [
        (huge_quotient, power * (value == denominator)),
        (denormal_denominator, power),
        (huge_denominator & tiny_quotient, -power * (value == denominator)),
        (huge_denominator, -power),
        (tiny_quotient, power * (value == numerator)),
        (numerator_exponent <= tiny_exponent, power),
    ]
    exponent: Array | int = 0
    for applies, chosen in reversed(cases):
        exponent = np.where(applies, chosen, exponent)
    has_zero = (numerator == 0) | (denominator == 0)
    changed = ~has_zero & (huge_quotient | (tiny_quotient & ~denormal_denominator))
    return np.where(has_zero, np.nan, np.ldexp(value, np.asarray(exponent, np.int32))), changed


def scaled_fma(mode: FloatMode, a: Array, b: Array, quotient: Array, changed: Array) -> Array:
    """The last step, which undoes the scaling before it rounds."""
    if not np.count_nonzero(changed):
        return floats.fma(a, b, quotient, mode.rounding)
    power = _SCALING[a.itemsize][0]
    exponent = np.where(np.abs(quotient) >= 2, power, -power) * changed
    return floats.fma(a, b, quotient, mode.rounding, exponent.astype(np.int32))


def fix_up(quotient: Array, denominator: Array, numerator: Array) -> Array:
    """Give the quotient its sign, and replace it where an operand is special or the result is out of range."""
    format = np.finfo(quotient.dtype)
    gap = floats.exponent_field(numerator) - floats.exponent_field(denominator)
    zero = np.isinf(denominator) | (numerator == 0) | (gap < format.minexp - format.nmant - 1)
    infinite = (denominator == 0) | np.isinf(numerator)
    magnitude = np.where(np.isfinite(quotient), np.abs(quotient), np.inf)
    magnitude = np.where(infinite, np.inf, np.where(zero, 0, magnitude))
    result = np.where(np.signbit(denominator) != np.signbit(numerator), -magnitude, magnitude)
    invalid = ((denominator == 0) & (numerator == 0)) | (np.isinf(denominator) & np.isinf(numerator))
    result = np.where(invalid, -np.nan, result)
    result = np.where(np.isnan(denominator), floats.quiet(denominator), result)
    return np.where(np.isnan(numerator), floats.quiet(numerator), result)


@functools.cache
def _two_over_pi_windows() -> Array:
    """Entry n holds the 53 bits of 2/pi that follow its first n fraction bits."""
    one = 1 << _TWO_OVER_PI_BITS + 64

    def inverse_arctangent(n: int) -> int:
        return sum((-1) ** term * (one // n ** (2 * term + 1) // (2 * term + 1)) for term in range(300))

    pi = 16 * inverse_arctangent(5) - 4 * inverse_arctangent(239)  # Machin's formula
    bits = (2 * one << _TWO_OVER_PI_BITS) // pi
    windows = [(bits << skipped + 53 >> _TWO_OVER_PI_BITS) % 2**53 for skipped in range(_TWO_OVER_PI_BITS + 1)]
    return np.array(windows, np.float64)


def two_over_pi_segment(value: Array, segment: Array) -> Array:
    exponent = floats.exponent_field(value)
    skipped = (segment & 31).astype(np.int32) * 53 + np.maximum(exponent - 1077, 0)
    window = _two_over_pi_windows()[np.minimum(skipped, _TWO_OVER_PI_BITS)]
    scaled: Array = np.ldexp(window, (-53 - skipped + 128 * (exponent >= 1968)).astype(np.int32))
    return scaled
