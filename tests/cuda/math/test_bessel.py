"""What the table of errors leaves out of the Bessel functions: zeros, large arguments and higher orders."""

import functools
import math

import numpy as np
import pytest
from mpmath import mp
from support.math_functions import FUNCTIONS, PRECISION, largest_error
from support.math_kernels import FORMATS, Expressions, assert_same, error_of

INF, NAN = math.inf, math.nan
ABSOLUTE_BOUNDS = (2.2e-6, 5e-12)  # CUDA's, from 8 on
OSCILLATING = [function for function in FUNCTIONS if function.below == 8]
JN, YN = "jn{f}((int)y, x)", "yn{f}((int)y, x)"
EXACT = {"j": mp.besselj, "y": mp.bessely}

each_format = pytest.mark.parametrize("format_", FORMATS, ids=str)


@functools.cache
def compiled(format_):
    expressions = [*(function.expression for function in OSCILLATING), JN, YN]
    return Expressions(expressions, format_, frontend=format_.pick(("clang", "builtin")))


@pytest.mark.parametrize("function", OSCILLATING, ids=str)
@each_format
def test_the_bound_holds_next_to_each_zero(function, format_):
    zero = {"j": mp.besseljzero, "y": mp.besselyzero}[function.name[0]]
    zeros = np.array([float(zero(int(function.name[1]), index)) for index in (1, 2, 3)], format_.dtype)
    operands = np.array([[x + steps * np.spacing(x) for x in zeros[zeros < 8] for steps in range(-2, 3)]])
    results = compiled(format_).evaluate(function.expression, *operands)
    error, where = largest_error(function, format_, operands, results)
    assert error.steps <= format_.pick(function.bounds), where


@pytest.mark.parametrize("function", OSCILLATING, ids=str)
@each_format
def test_large_arguments_have_a_small_absolute_error(function, format_):
    x = np.concatenate([np.linspace(8, 20, 13), np.geomspace(20, 1e38, 12)]).astype(format_.dtype)
    with mp.workprec(PRECISION):
        exact = [float(function.exact(mp.mpf(number))) for number in x.tolist()]
    error = np.abs(compiled(format_).evaluate(function.expression, x) - exact)
    assert np.all(error <= 4 * format_.limits.eps / np.sqrt(x))  # far inside CUDA's bound


@pytest.mark.parametrize("order", [0, 1, 2, 3, 10, 128])
@each_format
def test_any_order(order, format_):
    x = ((order + 1) * np.array([0.01, 0.3, 0.6, 0.9, 0.995, 1.1, 1.7, 9])).astype(format_.dtype)
    for kind, expression in (("j", JN), ("y", YN)):
        results = compiled(format_).evaluate(expression, x, np.full(len(x), order))
        for number, result in zip(x.tolist(), results.tolist(), strict=True):
            with mp.workprec(PRECISION):
                exact = EXACT[kind](order, number)
                if number < order:  # CUDA has this bound for `ynf`; the others are held to it too
                    assert error_of(result, exact, format_).steps <= math.ceil(2 + 2.5 * order), (kind, number)
                else:
                    assert abs(result - exact) <= format_.pick(ABSOLUTE_BOUNDS), (kind, number)


@each_format
def test_special_arguments_of_any_order(format_):
    x, order = [0.0, -0.0, INF, NAN, 1, 0.0], [2, 3, 5, 2, -1, 0]
    assert_same(compiled(format_).evaluate(JN, x, order), [0.0, -0.0, 0.0, NAN, NAN, 1], x)
    assert_same(compiled(format_).evaluate(YN, x, order), [-INF, -INF, 0.0, NAN, NAN, -INF], x)
    positive, negative = (compiled(format_).evaluate(JN, [x, x], [2, 3]) for x in (2.5, -2.5))
    assert_same(negative, positive * [1, -1])
    assert np.isnan(compiled(format_).evaluate(YN, [-2.5], [2])).all()
