"""The functions with exact results give them to the bit, judged by NumPy and rational arithmetic."""

import functools
import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from mpmath import mp, mpf
from support.math_functions import any_numbers, edge_values
from support.math_kernels import FORMATS, Expressions, assert_same, correctly_rounded

INT_MIN, INT_MAX = -(2**31), 2**31 - 1


def round_half_away(x):
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.sign(x), whole)


def ilogb(x):
    return np.select([np.isinf(x), np.abs(x) > 0], [INT_MAX, np.frexp(x)[1] - 1], INT_MIN)


def logb(x):
    return np.select([x == 0, np.isfinite(x)], [-np.inf, np.frexp(x)[1] - 1], np.abs(x))


def elementwise(function):
    return lambda *operands: [function(*row) for row in zip(*(operand.tolist() for operand in operands), strict=True)]


@elementwise
def remainder(x, y):
    return math.nan if y == 0 or math.isinf(x) else math.remainder(x, y)


@elementwise
def low_quotient(x, y):
    if y == 0 or not math.isfinite(x) or not math.isfinite(y):
        return 0
    quotient = round(Fraction(x) / Fraction(y))
    return abs(quotient) % 8 * (-1 if quotient < 0 else 1)


def extreme(choose, zero):
    """NumPy leaves open which of two zeros wins; CUDA puts -0 below +0."""
    return lambda x, y: np.where((x == 0) & (y == 0), zero(x, y), choose(x, y))


def exponent_of(y):
    """What the kernels make of y: a whole number that can reach past either end of the range."""
    return np.where(np.abs(y) < 5000, y, 0).astype(np.int32)


def in_range(rounding):
    """Integer results, for the arguments that have one."""
    return lambda x, y: np.where(np.abs(x) < 2.0**62, rounding(x), 0) + 0.0


EXPONENT = "(fabs{f}(y) < 5000 ? (int)y : 0)"
FITS = "fabs{f}(x) < 0x1p62f"

EXACT = {
    "fabs{f}(x)": lambda x, y: np.abs(x),
    "floor{f}(x)": lambda x, y: np.floor(x),
    "ceil{f}(x)": lambda x, y: np.ceil(x),
    "trunc{f}(x)": lambda x, y: np.trunc(x),
    "rint{f}(x)": lambda x, y: np.rint(x),
    "nearbyint{f}(x)": lambda x, y: np.rint(x),
    "round{f}(x)": lambda x, y: round_half_away(x),
    FITS + " ? lrint{f}(x) : 0": in_range(np.rint),
    FITS + " ? llrint{f}(x) : 0": in_range(np.rint),
    FITS + " ? lround{f}(x) : 0": in_range(round_half_away),
    FITS + " ? llround{f}(x) : 0": in_range(round_half_away),
    "modf{f}(x, &a)": lambda x, y: np.modf(x)[0],
    "(modf{f}(x, &a), a)": lambda x, y: np.modf(x)[1],
    "frexp{f}(x, &n)": lambda x, y: np.frexp(x)[0],
    "(frexp{f}(x, &n), n)": lambda x, y: np.where(np.isfinite(x), np.frexp(x)[1], 0),
    "logb{f}(x)": lambda x, y: logb(x),
    "ilogb{f}(x)": lambda x, y: ilogb(x),
    "ldexp{f}(x, " + EXPONENT + ")": lambda x, y: np.ldexp(x, exponent_of(y)),
    "scalbn{f}(x, " + EXPONENT + ")": lambda x, y: np.ldexp(x, exponent_of(y)),
    "scalbln{f}(x, " + EXPONENT + ")": lambda x, y: np.ldexp(x, exponent_of(y)),
    "scalbln{f}(x, y < 0 ? -(1l << 40) : 1l << 40)": lambda x, y: np.ldexp(x, np.where(y < 0, -5000, 5000)),
    "fmod{f}(x, y)": np.fmod,
    "remainder{f}(x, y)": remainder,
    "remquo{f}(x, y, &n)": remainder,
    "isnan(remquo{f}(x, y, &n)) ? 0 : n": low_quotient,
    "fdim{f}(x, y)": lambda x, y: np.where(x <= y, 0, x - y),
    "fmin{f}(x, y)": extreme(np.fmin, lambda x, y: -(-x - y)),
    "fmax{f}(x, y)": extreme(np.fmax, lambda x, y: x + y),
    "copysign{f}(x, y)": np.copysign,
    "nextafter{f}(x, y)": lambda x, y: np.where(x == y, y, np.nextafter(x, y)),
    "fdivide{f}(x, y)": np.divide,
    "isnan(x)": lambda x, y: np.isnan(x),
    "isinf(x)": lambda x, y: np.isinf(x),
    "isfinite(x)": lambda x, y: np.isfinite(x),
    "signbit(x)": lambda x, y: np.signbit(x),
    'nan{f}("")': lambda x, y: np.full(len(x), np.nan),
}
FMA = "fma{f}(x, y, z)"

each_format = pytest.mark.parametrize("format_", FORMATS, ids=str)


@functools.cache
def compiled(format_):
    # Each format takes another front end and wave size; the accuracy tests cover the other pairings.
    arch, frontend = format_.pick([("gfx942", "clang"), ("gfx1200", "clang")])
    return Expressions([*EXACT, FMA], format_, arch=arch, frontend=frontend)


@functools.cache
def operands(format_):
    random = np.random.default_rng(3)
    edges = np.array(list(itertools.product(edge_values(format_), repeat=2))).T
    ties = np.array(
        [0.5, -0.5, 1.5, 2.5, 2.0**format_.limits.nmant - 0.5, 2.0**format_.limits.nmant + 1], format_.dtype
    )
    near_ties = np.concatenate([ties, np.nextafter(ties, 0), np.nextafter(ties, 2 * ties)])
    parts = [
        edges,
        [near_ties, np.ones_like(near_ties)],
        any_numbers(random, format_, 256).reshape(2, -1),
        random.uniform(-300, 300, (2, 64)),
        random.integers(-40, 40, (2, 96)) / 2,
        [random.uniform(-2, 2, 64), random.uniform(-1.1, 1.1, 64) * format_.limits.maxexp],
    ]
    return np.concatenate(parts, axis=1).astype(format_.dtype)


@pytest.mark.parametrize("expression", EXACT)
@each_format
def test_exact_result(expression, format_):
    x, y = operands(format_)
    with np.errstate(all="ignore"):
        expected = EXACT[expression](x, y)
    assert_same(compiled(format_).evaluate(expression, x, y), expected, x, y)


@each_format
def test_fma_rounds_once(format_):
    x, y = np.random.default_rng(4).uniform(1, 2, (2, 64)).astype(format_.dtype)
    z = -(x * y)
    with mp.workprec(200):
        expected = elementwise(lambda x, y, z: correctly_rounded(mpf(x) * y + z, format_))(x, y, z)
    assert any(expected)
    assert_same(compiled(format_).evaluate(FMA, x, y, z), expected, x, y, z)
