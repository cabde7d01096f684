"""Evaluate CUDA expressions on the simulator, and judge the results in ulps."""

from __future__ import annotations

import contextlib
import copy
import math
from typing import NamedTuple
from unittest import mock

import numpy as np
from mpmath import mp, mpf

import ptxc
from ptxc.sim import program
from ptxc.sim.isa import OPERATIONS

BLOCK = 64


class Format(NamedTuple):
    type: str
    suffix: str  # of the C functions for this type
    dtype: type

    def __str__(self):
        return self.type

    @property
    def limits(self):
        return np.finfo(self.dtype)

    def pick(self, pair):
        return pair[self.type == "double"]


FLOAT = Format("float", "f", np.float32)
DOUBLE = Format("double", "", np.float64)
FORMATS = [FLOAT, DOUBLE]

# The result is stored as a double, which holds every float and every integer that the tests expect.
KERNEL = """
extern "C" __global__ void evaluate_{index}(const {type} *in, double *out) {{
    int i = blockIdx.x * blockDim.x + threadIdx.x, count = gridDim.x * blockDim.x, n;
    {type} x = in[i], y = in[count + i], z = in[2 * count + i], w = in[3 * count + i], a, b;
    {type} all[4] = {{x, y, z, w}};
    out[i] = {expression};
}}
"""


class Expressions:
    """Compiled expressions over x, y, z and w, where `{f}` stands for the suffix of the type.

    `all` is an array of the four operands, and a, b and the int n are free to take results.
    """

    def __init__(self, expressions, format_, *, arch="gfx1200", frontend="clang", **options):
        self.format = format_
        self.indices = {expression: index for index, expression in enumerate(dict.fromkeys(expressions))}
        source = "".join(
            KERNEL.format(index=index, type=format_.type, expression=expression.format(f=format_.suffix))
            for expression, index in self.indices.items()
        )
        self.code = ptxc.compile(source, arch=arch, lang="cuda", frontend=frontend, cache=False, **options)
        self.device = ptxc.open_device(f"sim:{arch}")
        self.module = self.device.load(self.code)

    def load_again(self):
        again = copy.copy(self)
        again.module = self.device.load(self.code.hsaco)
        return again

    def evaluate(self, expression, *operands):
        count = len(operands[0])
        blocks = -(-count // BLOCK)
        inputs = np.ones((4, blocks * BLOCK), self.format.dtype)
        inputs[: len(operands), :count] = operands
        out = self.device.to_device(np.zeros(blocks * BLOCK))
        kernel = self.module.kernel(f"evaluate_{self.indices[expression]}")
        kernel.launch(blocks, BLOCK, [self.device.to_device(inputs), out])
        return out.numpy()[:count]


# The simulator rounds these correctly, but AMD promises only 1 ulp.
ESTIMATES = {
    "rcp": np.reciprocal,
    "sqrt": np.sqrt,
    "rsq": lambda x: 1 / np.sqrt(x),
    "exp": np.exp2,
    "log": np.log2,
}


def misrounded(function):
    """For three in four of the inexact results, the float on the far side of the exact one."""

    def compute(x):
        exact = function(x.astype(np.float64))
        nearest = exact.astype(np.float32)
        other = np.nextafter(nearest, np.where(exact > nearest, np.inf, -np.inf).astype(np.float32))
        chosen = (x.view(np.uint32) * np.uint32(0x9E3779B1)) >> 30 != 0
        return np.where(chosen & (exact != nearest) & np.isfinite(nearest) & (nearest != 0), other, nearest)

    return compute


@contextlib.contextmanager
def least_accurate_hardware():
    """In code that first runs within this context, the approximate f32 instructions are as far off as AMD allows."""
    worse = {
        name: OPERATIONS[name]._replace(compute=misrounded(function))
        for stem, function in ESTIMATES.items()
        for name in (f"v_{stem}_f32", f"v_s_{stem}_f32")
    }
    uncached = program._build.__wrapped__  # the simulator shares decoded instructions among programs
    with mock.patch.dict(OPERATIONS, worse), mock.patch.object(program, "_build", uncached):
        yield


def same_values(actual, expected):
    """Element by element: equal with the sign of a zero, or both NaN."""
    equal = (actual == expected) & (np.signbit(actual) == np.signbit(expected))
    return equal | (np.isnan(actual) & np.isnan(expected))


def assert_same(actual, expected, *operands, label=""):
    expected = np.asarray(expected, np.float64)
    wrong = [
        (*(float(operand[i]) for operand in operands), "gave", actual[i], "not", expected[i])
        for i in np.flatnonzero(~same_values(actual, expected))
    ]
    assert not wrong, f"{label} {wrong[:5]}"


def _ulp_exponent(exact, format_):
    return max(mp.frexp(exact)[1] - 1, format_.limits.minexp) - format_.limits.nmant


def correctly_rounded(exact, format_):
    """The nearest number of the format, as a Python float. `exact` is an mpf, or a float that is right as it is."""
    if isinstance(exact, float) or not mp.isfinite(exact):
        return float(exact)
    exponent = _ulp_exponent(exact, format_)
    rounded = mp.ldexp(mp.nint(mp.ldexp(exact, -exponent)), exponent)
    magnitude = math.inf if abs(rounded) > float(format_.limits.max) else float(abs(rounded))
    return -magnitude if exact < 0 else magnitude


class Error(NamedTuple):
    ulps: float  # from the exact result
    steps: float  # from the correctly rounded result, which is how CUDA states its bounds


def error_of(actual, exact, format_):
    """Special results, and the sign of any result, are either right or infinitely wrong."""
    rounded = correctly_rounded(exact, format_)
    special = isinstance(exact, float) or exact == 0 or not mp.isfinite(exact)
    if same_values(actual, rounded) and (special or math.isinf(rounded)):
        return Error(0, 0)
    if special or math.isnan(actual) or np.signbit(actual) != np.signbit(rounded):
        return Error(math.inf, math.inf)
    encodings = np.abs(np.array([actual, rounded], format_.dtype)).view(f"i{format_.limits.bits // 8}")
    finite = mp.sign(actual) * mpf(2) ** format_.limits.maxexp if math.isinf(actual) else mpf(actual)
    ulps = mp.ldexp(abs(finite - exact), -_ulp_exponent(exact, format_))
    return Error(float(ulps), abs(int(encodings[0]) - int(encodings[1])))
