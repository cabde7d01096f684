"""The fast intrinsics keep their looser bounds, and --use-fast-math swaps them in."""

import functools

import numpy as np
import pytest
from support.math_functions import FUNCTIONS, arguments, largest_error
from support.math_kernels import DOUBLE, FLOAT, Expressions, assert_same


def ulps(count):
    """A tolerance in CUDA's sense: `count` steps from the correctly rounded result."""
    return lambda x, y, exact: (count(x) + 0.5) * np.spacing(np.abs(exact).astype(np.float32))


def absolute(bound):
    return lambda x, y, exact: bound


def logarithmic(near_one, elsewhere):
    return lambda x, y, exact: np.where((x >= 0.5) & (x <= 2), near_one, ulps(lambda x: elsewhere)(x, y, exact))


# The reference in double, the range of x, and the tolerance that CUDA documents. That of __tanf and of __powf follows
# from those of their parts.
INTRINSICS = {
    "__expf(x)": (lambda x, y: np.exp(x), (-103, 88), ulps(lambda x: 2 + np.floor(np.abs(1.173 * x)))),
    "__exp10f(x)": (lambda x, y: 10**x, (-44, 38), ulps(lambda x: 2 + np.floor(np.abs(2.97 * x)))),
    "__logf(x)": (lambda x, y: np.log(x), (0, 8), logarithmic(2**-21.41, 3)),
    "__log2f(x)": (lambda x, y: np.log2(x), (0, 8), logarithmic(2**-22, 2)),
    "__log10f(x)": (lambda x, y: np.log10(x), (0, 8), logarithmic(2**-24, 3)),
    "__sinf(x)": (lambda x, y: np.sin(x), (-np.pi, np.pi), absolute(2**-21.41)),
    "__cosf(x)": (lambda x, y: np.cos(x), (-np.pi, np.pi), absolute(2**-21.19)),
    "(__sincosf(x, &a, &b), a)": (lambda x, y: np.sin(x), (-np.pi, np.pi), absolute(2**-21.41)),
    "(__sincosf(x, &a, &b), b)": (lambda x, y: np.cos(x), (-np.pi, np.pi), absolute(2**-21.19)),
    "__tanf(x)": (lambda x, y: np.tan(x), (-1, 1), absolute(2**-19)),
    "__tanhf(x)": (lambda x, y: np.tanh(x), (-5, 5), lambda x, y, exact: 2**-11 * np.abs(exact)),
    "__powf(x, y)": (np.power, (0.25, 4), lambda x, y, exact: 2**-19 * exact),
    "__fdividef(x, y)": (np.divide, (-100, 100), ulps(lambda x: 2)),
}
REPLACED = {
    **{
        f"{name}f(x)": f"__{name}f(x)" for name in ["sin", "cos", "tan", "exp", "exp10", "log", "log2", "log10", "tanh"]
    },
    "exp(x)": "__expf(x)",
    "powf(x, y)": "__powf(x, y)",
    "fdividef(x, y)": "__fdividef(x, y)",
    "(sincosf(x, &a, &b), b)": "(__sincosf(x, &a, &b), b)",
}
KEPT = [
    function
    for function in FUNCTIONS
    if f"{function.name}f(x)" not in REPLACED and function.name not in ("pow", "sqrt")
]


@functools.cache
def intrinsics():
    return Expressions(INTRINSICS, FLOAT)


@functools.cache
def fast_library():
    return Expressions([*REPLACED, "sqrtf(x)"], FLOAT, fast_math=True)


@functools.cache
def kept_library():
    return Expressions([function.expression for function in KEPT], FLOAT, fast_math=True)


def sample(low, high):
    random = np.random.default_rng(5)
    return np.array([random.uniform(low, high, 512), random.uniform(0.5, 3, 512)], np.float32).astype(np.float64)


@pytest.mark.parametrize("expression", INTRINSICS)
def test_intrinsic_is_within_its_bound(expression):
    reference, interval, tolerance = INTRINSICS[expression]
    x, y = sample(*interval)
    exact = reference(x, y)
    assert np.all(np.abs(intrinsics().evaluate(expression, x, y) - exact) <= tolerance(x, y, exact))


@pytest.mark.parametrize("expression", REPLACED)
def test_fast_math_calls_the_intrinsic(expression):
    x, y = sample(0.1, 30)
    assert_same(fast_library().evaluate(expression, x, y), intrinsics().evaluate(REPLACED[expression], x, y), x, y)


def test_fast_math_flushes_subnormals():
    assert_same(fast_library().evaluate("expf(x)", [-100.0]), [0.0])
    assert_same(fast_library().evaluate("sqrtf(x)", [1e-40, 4.0]), [0.0, 2.0])


@pytest.mark.sweep
@pytest.mark.parametrize("function", KEPT, ids=str)
def test_other_functions_keep_their_bounds_when_subnormals_are_flushed(function):
    operands = arguments(function, FLOAT, 60)
    operands = operands[:, ~is_subnormal(operands).any(axis=0)]
    results = kept_library().evaluate(function.expression, *operands)
    error, where = largest_error(function, FLOAT, operands, results, flushed=True)
    assert error.steps <= function.bounds[0], where


def is_subnormal(numbers):
    return (numbers != 0) & (np.abs(numbers) < FLOAT.limits.smallest_normal)


def test_fast_math_leaves_double_alone():
    x, y = sample(-700, 700)
    expression = "exp(x) + sin(x) * sqrt(y)"
    fast, plain = (Expressions([expression], DOUBLE, fast_math=flag) for flag in (True, False))
    assert_same(fast.evaluate(expression, x, y), plain.evaluate(expression, x, y), x, y)
