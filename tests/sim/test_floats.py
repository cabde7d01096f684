"""The simulator's arithmetic against exact fractions, in every rounding mode."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from support.float_samples import differences, samples

from ptxc.sim import floats
from ptxc.sim.isa import division

ROUNDINGS = {floats.NEAREST: round, floats.UP: math.ceil, floats.DOWN: math.floor, floats.TOWARD_ZERO: math.trunc}
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def rounded(exact, dtype, rounding):
    """A non-zero fraction in this format."""
    limits = np.finfo(dtype)
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    exponent -= abs(exact) < Fraction(2) ** exponent
    unit = Fraction(2) ** (max(exponent, limits.minexp) - limits.nmant)
    magnitude = abs(ROUNDINGS[rounding](exact / unit) * unit)
    if magnitude > Fraction(float(limits.max)):
        away = rounding in (floats.NEAREST, floats.UP if exact > 0 else floats.DOWN)
        magnitude = math.inf if away else limits.max
    return float(magnitude) if exact > 0 else -float(magnitude)


def exact_fma(a, b, c, dtype, rounding, scale=0):
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    if exact := Fraction(a) * Fraction(b) + Fraction(c):
        return rounded(exact * Fraction(2) ** scale, dtype, rounding)
    return -(-a * b - c) if rounding == floats.DOWN else a * b + c  # only the zero's sign is left to find


def hard_operands(dtype):
    """Random ones, sums that cancel, results among the denormals, and exact ties that a far smaller term breaks."""
    a, b, c = samples(dtype, (3, 4, 150))
    limits = np.finfo(dtype)
    c[1] = -(a[1] * b[1])
    b[2], c[2] = limits.tiny / a[2] * dtype(0.37), c[2] * limits.smallest_subnormal
    a[3], b[3], c[3] = 1 + limits.eps * np.arange(150), 1.5, np.sign(c[3]) * limits.smallest_subnormal
    return a.ravel(), b.ravel(), c.ravel()


def assert_same(actual, expected, *operands):
    wrong = np.flatnonzero(differences(actual, np.array(expected, actual.dtype)))
    assert [[float(values[n]).hex() for values in (*operands, actual, expected)] for n in wrong[:3]] == []


@pytest.mark.parametrize("rounding", ROUNDINGS)
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_add_multiply_and_fma(dtype, rounding):
    a, b, c = hard_operands(dtype)
    rows = list(zip(a.tolist(), b.tolist(), c.tolist(), strict=True))
    assert_same(floats.fma(a, b, c, rounding), [exact_fma(*row, dtype, rounding) for row in rows], a, b, c)
    assert_same(floats.add(a, c, rounding), [exact_fma(x, 1, z, dtype, rounding) for x, _, z in rows], a, c)
    products = [exact_fma(x, y, math.copysign(0, x * y), dtype, rounding) for x, y, _ in rows]
    assert_same(floats.multiply(a, b, rounding), products, a, b)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_scaled_fma_rounds_once(dtype):
    random = np.random.default_rng(0)
    a, b, c = random.uniform(1, 2, (3, 600)).astype(dtype)
    scale = (np.finfo(dtype).minexp - random.integers(1, 5, 600)).astype(np.int32)
    rows = zip(a.tolist(), b.tolist(), c.tolist(), scale.tolist(), strict=True)
    expected = [exact_fma(x, y, z, dtype, floats.NEAREST, power) for x, y, z, power in rows]
    assert_same(floats.fma(a, b, c, scale=scale), expected, a, b, c)


@pytest.mark.parametrize("rounding", ROUNDINGS)
@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_narrowing(dtype, rounding):
    wide = np.concatenate([samples(np.float64, 200), samples(dtype, 200).astype(np.float64) * 1.0000001])
    expected = [exact_fma(x, 1, math.copysign(0, x), dtype, rounding) for x in wide.tolist()]
    assert_same(floats.narrow(wide, dtype, rounding), expected, wide)


@pytest.mark.parametrize("exponent", [0, 54, 55, 300, 900, 1000])
def test_three_segments_of_two_over_pi_reduce_an_angle(exponent):
    angle = np.array([math.ldexp(1.2345678912345, exponent)])
    segments = [division.two_over_pi_segment(angle, np.array([n]))[0] for n in range(3)]
    with mpmath.workprec(1400):
        factor = mpmath.ldexp(mpmath.fsum(segments), -128 if exponent >= 945 else 0)
        assert abs(angle[0] * factor % 4 - angle[0] * (2 / mpmath.pi) % 4) < 2.0**-100
