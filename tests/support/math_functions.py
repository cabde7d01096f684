"""CUDA's inexact math functions: documented error bounds, references in mpmath, and arguments worth trying."""

from __future__ import annotations

import itertools
import math
import zlib
from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from mpmath import mp, mpf
from support.math_kernels import Error, correctly_rounded, error_of

INF, NAN = math.inf, math.nan
PRECISION = 128  # enough to square a double exactly


class Function(NamedTuple):
    name: str
    bounds: tuple[int, int]  # in ulps, for float and double, from the CUDA C++ Programming Guide
    exact: Callable  # of finite operands that are not zero
    # What C99 or CUDA prescribes otherwise: the results for +0, -0, +inf and -inf, or a function of floats.
    special: tuple | Callable
    busy: tuple[float, float] = (-4, 4)  # where the algorithm changes or is at its weakest
    arity: int = 1
    call: str | None = None
    below: float = INF  # the bounds hold for finite arguments only up to this magnitude

    def __str__(self):
        return self.name

    @property
    def expression(self):
        return self.call or f"{self.name}{{f}}({', '.join('xyzw'[: self.arity])})"


def erfcx(x):
    return mp.erfc(x) * mp.exp(x * x) if x < 1e20 else 1 / (x * mp.sqrt(mp.pi))


def erfc(x):
    return mp.erfc(min(x, 100))  # that has underflowed; mpmath cannot take the largest arguments


def erfcinv(x):
    if not 0 < x < 2:
        return -mp.inf if x == 2 else mp.nan
    if x >= 1:
        return -erfcinv(2 - x) if x > 1 else mpf(0)
    # Newton's method on the logarithm, which is many times quicker than mpmath's own inverse.
    y, step = mpf(-NormalDist().inv_cdf(max(float(x / 2), 5e-324)) / math.sqrt(2)), 1
    while abs(step) > 1e-13 * y:
        value = mp.erfc(y)
        step = mp.log(value / x) * value * mp.exp(y * y) * mp.sqrt(mp.pi) / 2
        y += step
    return y


def erfinv(x):
    if abs(x) < 1e-6:
        return mp.sqrt(mp.pi) / 2 * x * (1 + mp.pi * x * x / 12)
    return mp.sign(x) * (mp.inf if abs(x) == 1 else erfcinv(1 - abs(x)))


def is_pole(x):
    return x < 0 and mp.isint(x)


def sinpi(x):
    return math.copysign(0, x) if mp.isint(x) else mp.sinpi(x)


def cbrt(x):
    return mp.sign(x) * mp.cbrt(abs(x))


def power(x, y):
    if x < 0 and not mp.isint(y):
        return mp.nan
    return (-1 if x < 0 and int(y) % 2 else 1) * mp.exp(y * mp.log(abs(x)))


def norm(*operands):
    return mp.sqrt(mp.fsum(operands, squared=True))


def rnorm(*operands):
    return 1 / norm(*operands)


def bessel_y(order):
    return lambda x: mp.bessely(order, x) if x > 0 else NAN


def bessel_i(order):
    return lambda x: mp.sign(x) ** order * mp.besseli(order, min(abs(x), 1000))  # that has overflowed


def special_norm(*operands):
    if any(map(math.isinf, operands)):
        return INF
    return norm(*map(mpf, operands))


def special_rnorm(*operands):
    length = special_norm(*operands)
    return 1 / length if length else INF


def special_atan2(y, x):
    angle = math.atan2(y, x)
    return angle if angle == 0 or math.isnan(angle) else mp.pi * round(4 * angle / math.pi) / 4


def special_power(x, y):
    return float(np.float64(x) ** np.float64(y))


with mp.workprec(PRECISION):
    HALF_PI, MINUS_HALF_PI = mp.pi / 2, -mp.pi / 2

ODD_PERIODIC = (0.0, -0.0, NAN, NAN)
EVEN_PERIODIC = (1.0, 1.0, NAN, NAN)
ODD_UNBOUNDED = (0.0, -0.0, INF, -INF)
ODD_SATURATING = (0.0, -0.0, 1.0, -1.0)
EXPONENTIAL = (1.0, 1.0, INF, 0.0)
LOGARITHMIC = (-INF, -INF, INF, NAN)

FUNCTIONS = [
    Function("sqrt", (0, 0), mp.sqrt, (0.0, -0.0, INF, NAN), (0, 4)),
    Function("rsqrt", (2, 1), lambda x: 1 / mp.sqrt(x), (INF, -INF, 0.0, NAN), (0, 4)),
    Function("cbrt", (1, 1), cbrt, ODD_UNBOUNDED, (0, 16)),
    Function("rcbrt", (1, 1), lambda x: 1 / cbrt(x), (INF, -INF, 0.0, -0.0), (0, 16)),
    Function("hypot", (3, 2), norm, special_norm, arity=2),
    Function("rhypot", (2, 1), rnorm, special_rnorm, arity=2),
    Function("norm3d", (3, 2), norm, special_norm, arity=3),
    Function("rnorm3d", (2, 1), rnorm, special_rnorm, arity=3),
    Function("norm4d", (3, 2), norm, special_norm, arity=4),
    Function("rnorm4d", (2, 1), rnorm, special_rnorm, arity=4),
    # CUDA states no bound for arrays; four elements are held to that of norm4d.
    Function("norm", (3, 2), norm, special_norm, arity=4, call="norm{f}(4, all)"),
    Function("rnorm", (3, 2), rnorm, special_rnorm, arity=4, call="rnorm{f}(4, all)"),
    Function("exp", (2, 1), mp.exp, EXPONENTIAL, (-750, 750)),
    Function("exp2", (2, 1), lambda x: power(2, x), EXPONENTIAL, (-1100, 1100)),
    Function("exp10", (2, 1), lambda x: power(10, x), EXPONENTIAL, (-330, 330)),
    Function("expm1", (1, 1), mp.expm1, (0.0, -0.0, INF, -1.0), (-40, 40)),
    Function("log", (1, 1), mp.log, LOGARITHMIC, (0.5, 3)),
    Function("log2", (1, 1), lambda x: mp.log(x, 2), LOGARITHMIC, (0.5, 3)),
    Function("log10", (2, 1), mp.log10, LOGARITHMIC, (0.5, 3)),
    Function("log1p", (1, 1), mp.log1p, (0.0, -0.0, INF, NAN), (-1, 2)),
    Function("pow", (4, 2), power, special_power, (0, 30), arity=2),
    Function("sin", (2, 2), mp.sin, ODD_PERIODIC, (-2e5, 2e5)),
    Function("cos", (2, 2), mp.cos, EVEN_PERIODIC, (-2e5, 2e5)),
    Function("tan", (4, 2), mp.tan, ODD_PERIODIC, (-2e5, 2e5)),
    Function("sinpi", (1, 2), sinpi, ODD_PERIODIC),
    Function("cospi", (1, 2), mp.cospi, EVEN_PERIODIC),
    Function("asin", (2, 2), mp.asin, ODD_PERIODIC, (0.45, 1)),
    Function("acos", (2, 2), mp.acos, (HALF_PI, HALF_PI, NAN, NAN), (-1, 1)),
    Function("atan", (2, 2), mp.atan, (0.0, -0.0, HALF_PI, MINUS_HALF_PI), (0.5, 2)),
    Function("atan2", (3, 2), mp.atan2, special_atan2, arity=2),
    Function("sinh", (3, 2), mp.sinh, ODD_UNBOUNDED, (-720, 720)),
    Function("cosh", (2, 1), mp.cosh, (1.0, 1.0, INF, INF), (-720, 720)),
    Function("tanh", (2, 1), mp.tanh, ODD_SATURATING, (0, 1)),
    Function("asinh", (3, 3), mp.asinh, ODD_UNBOUNDED),
    Function("acosh", (4, 3), mp.acosh, (NAN, NAN, INF, NAN), (1, 1.5)),
    Function("atanh", (3, 2), mp.atanh, ODD_PERIODIC, (-1, 1)),
    Function("erf", (2, 2), mp.erf, ODD_SATURATING, (0, 6)),
    Function("erfc", (4, 5), erfc, (1.0, 1.0, 0.0, 2.0), (0, 28)),
    Function("erfcx", (4, 4), erfcx, (1.0, 1.0, 0.0, INF), (-27, 27)),
    Function("normcdf", (5, 5), lambda x: erfc(-x / mp.sqrt(2)) / 2, (0.5, 0.5, 1.0, 0.0), (-39, 9)),
    Function("erfinv", (2, 5), erfinv, ODD_PERIODIC, (0.9, 1)),
    Function("erfcinv", (4, 6), erfcinv, (INF, INF, NAN, NAN), (0, 0.1)),
    Function("normcdfinv", (5, 8), lambda x: -mp.sqrt(2) * erfcinv(2 * x), (-INF, -INF, NAN, NAN), (0, 1)),
    Function("lgamma", (6, 4), lambda x: INF if is_pole(x) else mp.loggamma(x).real, (INF,) * 4, (-40, 12)),
    Function("tgamma", (5, 10), lambda x: NAN if is_pole(x) else mp.gamma(x), (INF, -INF, INF, NAN), (-185, 175)),
    Function("j0", (9, 7), mp.j0, (1.0, 1.0, 0.0, 0.0), (-8, 8), below=8),
    Function("j1", (9, 7), mp.j1, (0.0, -0.0, 0.0, -0.0), (-8, 8), below=8),
    Function("y0", (9, 7), bessel_y(0), (-INF, -INF, 0.0, NAN), (0, 8), below=8),
    Function("y1", (9, 7), bessel_y(1), (-INF, -INF, 0.0, NAN), (0, 8), below=8),
    Function("cyl_bessel_i0", (6, 6), bessel_i(0), (1.0, 1.0, INF, INF), (0, 16)),
    Function("cyl_bessel_i1", (6, 6), bessel_i(1), ODD_UNBOUNDED, (0, 16)),
]

# Around its negative zeros, CUDA bounds lgamma's error in no way.
LGAMMA_UNBOUNDED = ((-10.001, -2.264), (-23.0001, -2.2637))


def edge_values(format_):
    limits = format_.limits
    magnitudes = [0, INF, NAN, 1, 2, 3, 0.5, 2.5, limits.max, limits.smallest_normal, limits.smallest_subnormal]
    return np.array(magnitudes + [-magnitude for magnitude in magnitudes], format_.dtype)


def any_numbers(random, format_, count):
    """Every exponent is as likely as any other."""
    numbers = np.frombuffer(random.bytes(count * format_.limits.bits // 8), format_.dtype)
    return np.where(np.isnan(numbers), format_.dtype(NAN), numbers)


def _random_operand(function, format_, random, count):
    low, high = function.busy
    if format_.type == "float" and 20 < high - low < 1e4:  # float overflows that much sooner
        low, high = low / 4, high / 4
    signs = random.choice([-1, 1], count)
    kinds = [
        any_numbers(random, format_, count),
        random.uniform(low, high, count),
        random.uniform(low, high, count),
        random.uniform(-2, 2, count),
        signs * 2 ** random.uniform(-14, 48, count),
        random.integers(-6, 7, count) / 2 + signs * 2 ** random.uniform(-format_.limits.nmant - 2, 0, count),
    ]
    return np.choose(random.integers(len(kinds), size=count), kinds).astype(format_.dtype)


def arguments(function, format_, count):
    """The edge values, in pairs if there are several operands, then `count` seeded random arguments."""
    random = np.random.default_rng(zlib.crc32(function.name.encode()))
    operands = np.array([_random_operand(function, format_, random, count) for _ in range(function.arity)])
    if function.name == "pow":  # results all over the range, where an error in the logarithm weighs most
        with np.errstate(all="ignore"):
            operands[1, ::2] = random.uniform(-1, 1, count)[::2] * format_.limits.maxexp / np.log2(operands[0, ::2])
    edges = np.array(list(itertools.product(edge_values(format_), repeat=min(function.arity, 2)))).T
    edges = edges[[0, 1, 1, 0][: function.arity]]
    operands = np.concatenate([edges, operands], axis=1)
    if function.name == "lgamma":
        low, high = format_.pick(LGAMMA_UNBOUNDED)
        operands = operands[:, ~((low < operands[0]) & (operands[0] < high))]
    return operands[:, ~(np.isfinite(operands[0]) & (np.abs(operands[0]) >= function.below))]


def exact_result(function, operands):
    """An mpf, or a float where the result is prescribed to the bit."""
    if all(math.isfinite(operand) and operand != 0 for operand in operands):
        result = function.exact(*map(mpf, operands))
        return NAN if isinstance(result, mp.mpc) else result
    if callable(function.special):
        with np.errstate(all="ignore"):
            return function.special(*operands)
    (x,) = operands
    return NAN if math.isnan(x) else function.special[2 * math.isinf(x) + (math.copysign(1, x) < 0)]


def _flush(exact, format_):
    tiny = exact != 0 and abs(correctly_rounded(exact, format_)) < float(format_.limits.smallest_normal)
    return math.copysign(0, mp.sign(exact)) if tiny else exact


def largest_error(function, format_, operands, results, *, flushed=False):
    """The largest error in each measure, and the argument that is most steps off."""
    with mp.workprec(PRECISION):
        exacts = [exact_result(function, argument) for argument in operands.T.tolist()]
        if flushed:
            exacts = [_flush(exact, format_) for exact in exacts]
        errors = [error_of(result, exact, format_) for result, exact in zip(results.tolist(), exacts, strict=True)]
    worst = max(range(len(errors)), key=lambda index: errors[index].steps)
    where = f"{function.name}{format_.suffix}{tuple(operands[:, worst].tolist())} = {results[worst]}"
    return Error(max(error.ulps for error in errors), errors[worst].steps), where
