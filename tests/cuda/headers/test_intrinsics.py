"""Each intrinsic of our headers gives the same bits as NVIDIA's own definition, which NVRTC supplies as PTX."""

import functools
import itertools
import os
from unittest import mock

import numpy as np
import pytest
from support.cuda_sources import ExpressionTable
from support.float_samples import samples

THREADS = 256
ROUNDINGS = ("rn", "rz", "ru", "rd")
# Every operand is made from the bits of three 64-bit words.
SETUP = """
    unsigned long long U = in[i], V = in[count + i], W = in[2 * count + i];
    long long L = U, M = V;
    unsigned u = U, v = V, w = W;
    int a = u, b = v, c = w, same;
    bool first, second;
    float x = __uint_as_float(u), y = __uint_as_float(v), z = __uint_as_float(w);
    double X = __longlong_as_double(L), Y = __longlong_as_double(M), Z = __longlong_as_double(W);
    const unsigned all = 0xffffffffu, half = 0xffffu << (i & 16);
"""
HEADING = """
__device__ long long bits(float x) { return x != x ? -1 : __float_as_uint(x); }
__device__ long long bits(double x) { return x != x ? -1 : __double_as_longlong(x); }
"""


def spelled(template, *choices):
    words = (choice.split() if isinstance(choice, str) else choice for choice in choices)
    return [template.format(*combination) for combination in itertools.product(*words)]


FAMILIES = {
    "integers": [
        *spelled("__{}(u)", "popc clz brev ffs"),
        *spelled("__{}ll(U)", "popc clz brev ffs"),
        *spelled("__{}(a, b)", "mul24 mulhi hadd rhadd"),
        *spelled("__u{}(u, v)", "mul24 mulhi hadd rhadd"),
        *spelled("__{}(u, v, w)", "usad byte_perm funnelshift_l funnelshift_lc funnelshift_r funnelshift_rc"),
        *spelled("__{}({})", "dp4a dp2a_lo dp2a_hi", ["a, b, c", "u, v, w"]),
        *spelled("{}({})", "min max", ["a, b", "u, v", "a, v", "u, b", "L, M", "U, V", "L, V"]),
        *("__mul64hi(L, M)", "__umul64hi(U, V)", "__sad(a, b, w)", "__fns(u, v % 32, (int)(w % 9) - 4)"),
        *("abs(a | 1)", "llabs(L | 1)", "__dp4a(make_char4(a, b, c, -1), make_char4(c, 3, a, b), c)"),
        "__dp2a_hi(make_ushort2(u, v), make_uchar4(w, 3, u, v), w)",
    ],
    "lanes of a word": [
        *spelled("__v{}{}(u)", "abs absss neg negss", "2 4"),
        *spelled("__v{}{}(u, v)", "add sub addss addus subss subus haddu cmpeq cmpne seteq setne", "2 4"),
        *spelled("__v{}{}{}(u, v)", "absdiff avg min max sad cmplt cmpge setle setgt", "s u", "2 4"),
    ],
    "dynamic programming": [
        *spelled("__vi{}_{}(u, v, w)", "min3 max3 addmin addmax", "s32 u32 s16x2 u16x2 s32_relu s16x2_relu"),
        *spelled("__vi{}_{}_relu(u, v)", "min max", "s32 s16x2"),
        *spelled("(same = __vib{}_{}32(u, v, &first), 2ll * same + first)", "min max", "s u"),
        *spelled("(same = __vib{}_{}16x2(u, v, &first, &second), 4ll * same + 2 * first + second)", "min max", "s u"),
    ],
    "conversions": [
        *spelled("__float2{}_{}(x)", "int uint ll ull", ROUNDINGS),
        *spelled("__double2{}_{}(X)", "int uint ll ull", ROUNDINGS),
        *spelled("bits(__{}2float_{}(L))", "int uint ll ull", ROUNDINGS),
        *spelled("bits(__{}2double_{}(L))", "ll ull", ROUNDINGS),
        *spelled("bits(__double2float_{}(X))", ROUNDINGS),
        *("__double2hiint(X)", "__double2loint(X)", "bits(__hiloint2double(a, b))", "bits(__uint2double_rn(u))"),
    ],
    "named roundings": [
        *spelled("bits(__f{}_{}(x, y))", "add sub mul div", ("rn", "ru")),
        *spelled("bits(__d{}_{}(X, Y))", "add sub mul div", ("rz", "rd")),
        *spelled("bits(__{})", ["frcp_rz(x)", "fsqrt_rd(x)", "drcp_ru(X)", "dsqrt_rn(X)", "saturatef(x)"]),
        *("bits(__fmaf_rd(x, y, z))", "bits(__fmaf_ieee_rz(x, y, z))", "bits(__fma_ru(X, Y, Z))"),
    ],
    "warps and blocks": [
        *spelled("__shfl{}_sync(all, {}, 5{})", ["", "_up", "_down", "_xor"], "u L", ["", ", 8"]),
        *("bits(__shfl_sync(all, X, v % 32))", "bits(__shfl_down_sync(half, x, 3, 16))"),
        *spelled("__{}_sync({}, u % 16)", "ballot all any uni", "all half"),
        *spelled("__match_any_sync(all, {})", ["u % 5", "U % 3 << 40", "(float)(u % 3)", "(double)(u % 3)"]),
        *spelled("(w = __match_all_sync(all, {}, &same), 2ll * w + same)", ["i / 32", "U"]),
        *spelled("__reduce_{}_sync(all, u)", "add min max and or xor"),
        *spelled("__reduce_{}_sync(half, a)", "min max"),
        *spelled("__syncthreads_{}({})", "count and or", ["u % 3", "i != 70"]),
        "__activemask()",
    ],
    "hinted loads": [
        *spelled("__ld{}(in + i)", "g ca cg cs lu cv"),
        *spelled("__ldg((const {} *)in + i)", ["char", "unsigned char", "short", "int"]),
        *spelled("__ldg((const {} *)in + i).y", "char2 uchar4 short4 int2 uint4 longlong2"),
        *("bits(__ldg((const float4 *)in + i).w)", "__isGlobal(in)", "__isShared(in)"),
    ],
}


def operands():
    """Integers, floats in the low word, and doubles, each with their edge values."""
    count = THREADS // 4
    kinds = [
        samples(dtype, (3, count), seed) for seed, dtype in enumerate((np.int64, np.float64, np.int32, np.float32))
    ]
    return np.concatenate([kind.view(f"u{kind.itemsize}").astype(np.uint64) for kind in kinds], axis=1)


@functools.cache
def results(family, frontend):
    with mock.patch.dict(os.environ, PTXC_NVCC="nvrtc"):
        table = ExpressionTable(
            FAMILIES[family], SETUP, operand_type="unsigned long long", heading=HEADING, frontend=frontend
        )
    return table.evaluate(operands(), block=64)


@pytest.mark.parametrize("frontend", ["clang", "builtin"])
@pytest.mark.parametrize("family", FAMILIES)
def test_same_bits_as_nvidias_definition(family, frontend):
    ours, nvidias = results(family, frontend), results(family, "nvcc")
    assert [expression for expression in ours if not np.array_equal(ours[expression], nvidias[expression])] == []
