"""Matrices of PTX's element types: random ones, their bytes, and their products on the CPU."""

import re

import ml_dtypes
import numpy as np

from ptxc import Output
from ptxc.conformance.probes import unwritten

FLOATS = {
    **{"f16": np.float16, "bf16": ml_dtypes.bfloat16, "tf32": np.float32, "f32": np.float32, "f64": np.float64},
    **{"e4m3": ml_dtypes.float8_e4m3fn, "e5m2": ml_dtypes.float8_e5m2},
}
INTEGERS = ("b1", "s4", "u4", "s8", "u8", "s32")
# The error of a sum, as a share of the sum of its terms' sizes. PTX leaves the order and the rounding open.
_ERRORS = {"f16": 2.0**-9, "f32": 2.0**-20, "f64": 2.0**-50}
_FP8_ERROR = 2.0**-12  # NVIDIA's 8-bit units may add with fewer bits than f32 has


def types_in(spelling):
    return [word for word in spelling.split(".") if word in FLOATS or word in INTEGERS]


def shape_in(spelling):
    return tuple(map(int, re.search(r"\.m(\d+)n(\d+)k(\d+)", spelling).groups()))


def bits(type):
    return 8 * np.dtype(FLOATS[type]).itemsize if type in FLOATS else int(type[1:])


def register_for(type):
    return type if type in ("f32", "f64") else "b32"


def values(dice, shape, type, kind):
    """`kind` is "whole", for small whole numbers whose sums are exact in any order; "random"; or "edges"."""
    if type in INTEGERS:
        low = -(2 ** (bits(type) - 1)) if type[0] == "s" else 0
        numbers = dice.integers(shape, low, low + 2 ** bits(type) - 1, np.int64)
        near_limits = np.where(numbers < 0, low + numbers % 4096, ~low - numbers % 4096)
        return np.where(numbers % 2, near_limits, numbers) if type == "s32" else numbers
    if kind == "whole":
        return dice.integers(shape, -4, 4, float)
    numbers, info = dice.uniform(shape, -2, 2, float), ml_dtypes.finfo(FLOATS[type])
    if kind == "edges":
        special = np.array([0.0, -0.0, np.nan, *([] if type == "e4m3" else [np.inf, -np.inf])])
        is_special = dice.integers(shape, 0, 99) == 0
        numbers = np.where(is_special, special[dice.integers(shape, 0, special.size - 1)], numbers)
        if info.nexp <= 5:  # a row of subnormal numbers, where they are large enough to show in a sum
            numbers[..., 1, :] *= float(info.smallest_normal) / 2
    rounded = numbers.astype(FLOATS[type])
    return (
        (rounded.view(np.uint32) >> 13 << 13).view(np.float32).astype(float)
        if type == "tf32"
        else rounded.astype(float)
    )


def to_bytes(numbers, type):
    """Packed along the last axis, with the first element in the lowest bits."""
    if type in FLOATS:
        return np.ascontiguousarray(numbers).astype(FLOATS[type]).view(np.uint8)
    digits = (numbers[..., None] >> np.arange(bits(type)) & 1).astype(np.uint8)
    return np.packbits(digits.reshape(*numbers.shape[:-1], -1), axis=-1, bitorder="little")


def multiply_add(spelling, a, b, c, result_type, kind):
    """A * B + C, and how far each element may be from that; None where it must be exact."""
    words = spelling.split(".")
    combine = np.bitwise_xor if "xor" in words else np.multiply
    with np.errstate(invalid="ignore"):
        terms = combine(a[..., :, :, None], b[..., None, :, :])
        total = terms.sum(-2) + c
    if result_type == "s32":
        return total.clip(-(2**31), 2**31 - 1) if "satfinite" in words else total.astype(np.int32), None
    if kind == "whole":
        return total, np.zeros(total.shape)
    share = _ERRORS["f16" if "f16" in (result_type, types_in(spelling)[-1]) else result_type]
    share = max(share, _FP8_ERROR) if {"e4m3", "e5m2"} & set(words) else share
    floor = 2.0**-23 if result_type == "f16" else 0
    return total, np.nan_to_num(share * (abs(terms).sum(-2) + abs(c)), posinf=0) + floor


def result(reference, bound, type):
    return Output(unwritten(reference.shape, FLOATS.get(type, np.int32)), reference=reference, atol=bound)
