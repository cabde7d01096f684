"""The inexact functions stay within CUDA's bounds, judged by mpmath."""

import functools
import math
from pathlib import Path

import numpy as np
import pytest
from mpmath import mp, mpf
from support.math_functions import FUNCTIONS, LGAMMA_UNBOUNDED, PRECISION, arguments, largest_error
from support.math_kernels import (
    DOUBLE,
    FLOAT,
    FORMATS,
    Error,
    Expressions,
    assert_same,
    error_of,
    least_accurate_hardware,
)

QUICK_SAMPLE = 100
SWEEP_SAMPLE = 10_000
BY_NAME = {function.name: function for function in FUNCTIONS}
MANUAL = Path(__file__).parents[3] / "docs" / "cuda.md"

each_format = pytest.mark.parametrize("format_", FORMATS, ids=str)
each_function = pytest.mark.parametrize("function", FUNCTIONS, ids=str)


@functools.cache
def library(format_, **options):
    return Expressions([function.expression for function in FUNCTIONS], format_, **options)


@functools.cache
def pessimistic_library(format_):
    return library(format_).load_again()


def checked_error(function, format_, operands):
    operands = np.asarray(operands, format_.dtype)
    with least_accurate_hardware():
        results = pessimistic_library(format_).evaluate(function.expression, *operands)
    error, where = largest_error(function, format_, operands, results)
    assert error.steps <= format_.pick(function.bounds), where
    return error.ulps


@each_function
@each_format
def test_within_the_documented_bound(function, format_):
    checked_error(function, format_, arguments(function, format_, QUICK_SAMPLE))


@pytest.mark.parametrize("format_", [FLOAT, pytest.param(DOUBLE, marks=pytest.mark.sweep)], ids=str)
def test_same_bits_from_the_builtin_front_end_on_wave64_without_contraction(format_):
    other = library(format_, arch="gfx942", frontend="builtin", fmad=False)
    for function in FUNCTIONS:
        operands = arguments(function, format_, QUICK_SAMPLE)
        expected = library(format_).evaluate(function.expression, *operands)
        assert_same(other.evaluate(function.expression, *operands), expected, *operands, label=function.name)


def test_the_least_accurate_hardware_is_within_one_ulp_and_no_better():
    rsqrt = BY_NAME["rsqrt"]
    assert 0.9 < checked_error(rsqrt, FLOAT, arguments(rsqrt, FLOAT, QUICK_SAMPLE)) < 1


@each_format
def test_no_function_needs_scratch(format_):
    assert [name for name, kernel in library(format_).code.kernels.items() if kernel.scratch_bytes] == []


def closest_to_quadrants(format_):
    """For many exponents, a number unusually close to a multiple of pi / 2, found by continued fractions."""
    bits = format_.limits.nmant + 1
    with mp.workprec(1400):
        for exponent in range(1 - bits, format_.limits.maxexp - bits, format_.pick((1, 7))):
            rest, significand, previous = mp.frac(mp.ldexp(2 / mp.pi, exponent)), 1, 0
            while (following := int(1 / rest) * significand + previous) < 2**bits:
                rest, significand, previous = mp.frac(1 / rest), following, significand
            yield math.ldexp(significand, exponent)
    if format_ is DOUBLE:
        yield math.ldexp(6381956970095103, 797)  # the closest of all doubles


@pytest.mark.parametrize("name", ["sin", "cos", "tan"])
@each_format
def test_reduction_survives_the_worst_cancellation(name, format_):
    checked_error(BY_NAME[name], format_, [list(closest_to_quadrants(format_))])


@each_format
def test_whole_powers_are_exact(format_):
    limit = 2 ** (format_.limits.nmant + 1)
    cases = [(base, power) for base in range(-30, 31) for power in range(54) if abs(base**power) < limit]
    bases, powers = np.array(cases).T
    results = library(format_).evaluate("pow{f}(x, y)", bases, powers)
    assert_same(results, [base**power for base, power in cases], bases, powers)


@each_format
def test_factorials_are_exact(format_):
    numbers = np.arange(1, format_.pick((15, 24)))
    results = library(format_).evaluate("tgamma{f}(x)", numbers)
    assert_same(results, [float(math.factorial(number - 1)) for number in numbers], numbers)


@each_format
def test_lgamma_has_a_small_absolute_error_around_its_negative_zeros(format_):
    numbers = np.random.default_rng(1).uniform(*format_.pick(LGAMMA_UNBOUNDED), 200).astype(format_.dtype)
    results = library(format_).evaluate("lgamma{f}(x)", numbers)
    with mp.workprec(PRECISION):
        for number, result in zip(numbers.tolist(), results.tolist(), strict=True):
            exact = mp.loggamma(number).real
            assert abs(result - exact) <= 4 * float(format_.limits.eps) * max(1, abs(exact)), number


@each_format
def test_paired_forms_and_overloads_agree_with_the_plain_ones(format_):
    equivalents = {
        "(sincos{f}(x, &a, &b), a)": "sin{f}(x)",
        "(sincos(x, &a, &b), b)": "cos{f}(x)",
        "(sincospi{f}(x, &a, &b), a)": "sinpi{f}(x)",
        "(sincospi(x, &a, &b), b)": "cospi{f}(x)",
        "exp(x)": "exp{f}(x)",
        "pow(x, y)": "pow{f}(x, y)",
    }
    compiled = Expressions(equivalents, format_)
    operands = arguments(BY_NAME["pow"], format_, QUICK_SAMPLE)
    for expression, plain in equivalents.items():
        assert_same(compiled.evaluate(expression, *operands), library(format_).evaluate(plain, *operands), *operands)


@each_format
def test_a_product_in_the_argument_is_not_contracted_into_the_function(format_):
    names = ["log1p", "acosh", "erfcinv", "exp2", "tgamma"]
    compiled = Expressions([f"{name}{{f}}(x * y)" for name in names], format_)
    x, y = np.random.default_rng(2).uniform(0.5, 1.5, (2, 128)).astype(format_.dtype)
    for name in names:
        expected = library(format_).evaluate(f"{name}{{f}}(x)", x * y)
        assert_same(compiled.evaluate(f"{name}{{f}}(x * y)", x, y), expected, x, y)


@pytest.mark.parametrize(
    ("actual", "exact", "expected"),
    [
        (1 + 2**-22, 1 + mpf(2) ** -25, Error(1.75, 2)),
        (2**-149, mpf(2) ** -151, Error(0.75, 1)),
        (math.inf, mpf(2) ** 200, Error(0, 0)),
        (-0.0, mpf(2) ** -200, Error(math.inf, math.inf)),
        (0.0, -0.0, Error(math.inf, math.inf)),
        (math.nan, mpf(1), Error(math.inf, math.inf)),
        (1.0, math.nan, Error(math.inf, math.inf)),
    ],
)
def test_the_judge_measures_known_errors(actual, exact, expected):
    assert error_of(actual, exact, FLOAT) == expected


@pytest.mark.sweep
@each_function
def test_the_manual_states_the_measured_errors(function):
    cells = [f"`{function.name}`"]
    for format_ in FORMATS:
        ulps = checked_error(function, format_, arguments(function, format_, SWEEP_SAMPLE))
        cells += [f"{ulps:.2f}", str(format_.pick(function.bounds))]
    row = f"| {' | '.join(cells)} |"
    assert row in MANUAL.read_text().splitlines(), f"measured: {row}"
