"""cuda_fp16.h and cuda_bf16.h, judged by arithmetic in double that is then rounded once."""

import functools
import operator

import ml_dtypes
import numpy as np
import pytest
from support.cuda_sources import ExpressionTable, program

FORMATS = {"half": ("__half", np.float16), "bfloat16": ("__nv_bfloat16", ml_dtypes.bfloat16)}
SETUP = """
    {T} x = __ushort_as_{name}(in[i]), y = __ushort_as_{name}(in[count + i]);
    {T} z = __ushort_as_{name}(in[2 * count + i]), t;
    {T}2 p = __halves2{name}2(x, y), q = __halves2{name}2(y, z);
    float f = __{name}2float(x) * 1.375f;
"""
RELATIONS = {"eq": operator.eq, "ne": operator.ne, "lt": operator.lt, "le": operator.le, "gt": operator.gt}


def saturated(x):
    return np.where(x > 0, np.minimum(x, 1), 0)


def ordered(relation):
    return lambda x, y, z: relation(x, y) & ~np.isnan(x) & ~np.isnan(y)


def unordered(relation):
    return lambda x, y, z: relation(x, y) | np.isnan(x) | np.isnan(y)


def integer(rounding, dtype):
    return lambda x, y, z: np.clip(np.nan_to_num(rounding(x)), np.iinfo(dtype).min, np.iinfo(dtype).max)


# These give a value of the format.
ROUNDED = {
    "x + y": lambda x, y, z: x + y,
    "x - y": lambda x, y, z: x - y,
    "x * y": lambda x, y, z: x * y,
    "x / y": lambda x, y, z: x / y,
    "-x": lambda x, y, z: -x,
    "(t = x, t *= y, t)": lambda x, y, z: x * y,
    "(t = x, t++, t)": lambda x, y, z: x + 1,
    "__habs(x)": lambda x, y, z: np.abs(x),
    "__hfma(x, y, z)": lambda x, y, z: x * y + z,
    "__hfma_relu(x, y, z)": lambda x, y, z: np.maximum(x * y + z, 0),
    "__hadd_sat(x, z)": lambda x, y, z: saturated(x + z),
    "__hmax(x, y)": lambda x, y, z: np.fmax(x, y),
    "__hmin_nan(x, y)": lambda x, y, z: np.minimum(x, y),
    "hsqrt(x)": lambda x, y, z: np.sqrt(x),
    "hrcp(x)": lambda x, y, z: 1 / x,
    "hfloor(x)": lambda x, y, z: np.floor(x),
    "hrint(x)": lambda x, y, z: np.rint(x),
    "hexp(z)": lambda x, y, z: np.exp(z),
    "h2log(q).y": lambda x, y, z: np.log(z),
    "(p + q).y": lambda x, y, z: y + z,
    "__hmul2(p, q).x": lambda x, y, z: x * y,
    "__hfma2(p, q, p).y": lambda x, y, z: y * z + y,
    "__h2div(p, q).y": lambda x, y, z: y / z,
    "__hlt2(p, q).y": lambda x, y, z: y < z,
    "__lowhigh2highlow(p).x": lambda x, y, z: y,
    "__highs2{name}2(p, q).y": lambda x, y, z: z,
    "__floats2{name}2_rn(0, f).y": lambda x, y, z: x * 1.375,
    "({T})f": lambda x, y, z: x * 1.375,
    "({T})(i * 37)": lambda x, y, z: np.arange(len(x)) * 37.0,
    "__shfl_xor_sync(0xffffffffu, p, 1).y": lambda x, y, z: y[np.arange(len(y)) ^ 1],
    "__ldg((const {T} *)in + i)": lambda x, y, z: x,
}
EXACT = {
    **{f"__h{name}(x, y)": ordered(relation) for name, relation in RELATIONS.items()},
    **{f"__h{name}u(x, y)": unordered(relation) for name, relation in RELATIONS.items()},
    "x != y": lambda x, y, z: x != y,
    "x >= y": lambda x, y, z: x >= y,
    "__hble2(p, q)": lambda x, y, z: (x <= y) & (y <= z),
    "__hgt2_mask(p, q)": lambda x, y, z: (x > y) * 0xFFFF + (y > z) * 0xFFFF0000,
    "__hisinf(x)": lambda x, y, z: np.where(np.isinf(x), np.sign(x), 0),
    "__hisnan(x)": lambda x, y, z: np.isnan(x),
    "__high2float(p)": lambda x, y, z: y,
    "(int)x": integer(np.trunc, np.int32),
    "(unsigned char)x": integer(np.trunc, np.uint8),
    "__{name}2short_ru(x)": integer(np.ceil, np.int16),
    "__{name}2uint_rd(x)": integer(np.floor, np.uint32),
    "__{name}2float(__float2{name}_rd(f)) <= f": lambda x, y, z: ~np.isnan(x),
    "__{name}2float(__float2{name}_ru(f)) >= f": lambda x, y, z: ~np.isnan(x),
}


@functools.cache
def operands(dtype):
    random = np.random.default_rng(7)
    limits = ml_dtypes.finfo(dtype)
    edges = [0, 1, -1, 2.5, np.inf, -np.inf, np.nan, float(limits.max) / 2, float(limits.smallest_normal)]
    numbers = np.where(random.random((3, 256)) < 0.3, random.choice(edges, (3, 256)), random.normal(0, 3, (3, 256)))
    return numbers.astype(dtype)


@pytest.mark.parametrize(("frontend", "arch"), [("clang", "gfx1200"), ("builtin", "gfx942")])
@pytest.mark.parametrize("name", FORMATS)
def test_arithmetic_comparisons_and_conversions(name, frontend, arch):
    type_name, dtype = FORMATS[name]
    spelled = {**{f"__{{name}}2float({text})": text for text in ROUNDED}, **{text: text for text in EXACT}}
    table = ExpressionTable(
        [text.format(T=type_name, name=name) for text in spelled],
        SETUP.format(T=type_name, name=name),
        heading="#include <cuda_bf16.h>",
        operand_type="unsigned short",
        result_type="double",
        frontend=frontend,
        arch=arch,
    )
    results = table.evaluate(operands(dtype).view(np.uint16), block=64)
    for text, actual in zip(spelled.values(), results.values(), strict=True):
        with np.errstate(all="ignore"):
            exact = np.asarray((ROUNDED | EXACT)[text](*operands(dtype).astype(np.float64)), np.float64)
            expected = exact.astype(dtype).astype(np.float64) if text in ROUNDED else exact
        np.testing.assert_array_equal(actual, expected, text)


def test_atomics_conversions_between_formats_and_fp8():
    source = """
    #include <cuda_fp8.h>
    __global__ void add(__half *halves, __nv_bfloat162 *pair) {
        atomicAdd(halves + threadIdx.x % 2, __half(__nv_bfloat16(threadIdx.x)));
        atomicAdd(pair, __nv_bfloat162(__nv_bfloat16(__half(2)), -0.5f));
    }
    __global__ void narrow(const float *in, unsigned char *out, float *back) {
        float x = in[threadIdx.x];
        out[threadIdx.x] = __nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E5M2);
        back[threadIdx.x] = float(__nv_fp8_e4m3(x));
    }"""
    both = program(source)
    halves, pair = both.run("add", np.zeros(2, np.float16), np.zeros(2, ml_dtypes.bfloat16), block=32)
    assert (halves.tolist(), pair.tolist()) == ([240, 256], [64, -16])
    x = (np.random.default_rng(0).normal(0, 1, 64) * 2.0 ** np.arange(-12, 20, 0.5)).astype(np.float32)
    _, e5m2, e4m3 = both.run("narrow", x, np.zeros(64, np.uint8), np.zeros(64, np.float32), block=64)
    np.testing.assert_array_equal(e5m2, x.astype(ml_dtypes.float8_e5m2).view(np.uint8))
    np.testing.assert_array_equal(e4m3, x.clip(-448, 448).astype(ml_dtypes.float8_e4m3fn).astype(np.float32))
