"""GCC's `__builtin_` spellings give what the plain functions do."""

import numpy as np
import pytest
from support.cuda_sources import program
from support.math_kernels import FORMATS, Expressions, assert_same

CALLS = {
    "(x)": "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs floor ilogb lgamma "
    "llrint llround log log10 log1p log2 logb lrint lround nearbyint rint round sin sinh sqrt tan tanh tgamma trunc",
    "(x, y)": "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder",
    "(x, y, z)": "fma",
    "(x, 3)": "ldexp scalbn scalbln",
    "(x, &n)": "frexp",
    "(x, &a)": "modf",
    "(x, y, &n)": "remquo",
}
PLAIN = [name + "{f}" + arguments for arguments, names in CALLS.items() for name in names.split()]


@pytest.mark.sweep
@pytest.mark.parametrize("frontend", ["builtin", "clang"])
@pytest.mark.parametrize("format_", FORMATS, ids=str)
def test_each_is_the_plain_function(frontend, format_):
    compiled = Expressions([*PLAIN, *("__builtin_" + call for call in PLAIN)], format_, frontend=frontend)
    x, y = [0.3, -0.75, 2.5, 1e10], [1.5, 3, -0.7, 0.3]
    for call in PLAIN:
        assert_same(compiled.evaluate("__builtin_" + call, x, y), compiled.evaluate(call, x, y), x, y, label=call)


@pytest.mark.parametrize("frontend", ["builtin", "clang"])
def test_they_serve_a_function_of_the_same_name_and_host_code(frontend):
    source = """
    namespace mine { __host__ __device__ double exp(int x) { return __builtin_exp(x); } }
    double on_host(double x) { return __builtin_pow(x, 2) + mine::exp(1); }
    __global__ void k(double *p) {
        *p = mine::exp(0) + __builtin_isinf(__builtin_inff()) + __builtin_powf(3, 2) + __builtin_powi(*p + 0.5, -3);
    }"""
    assert program(source, frontend=frontend).stored("k", np.float64) == 19
