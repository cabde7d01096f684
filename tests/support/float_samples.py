"""Edge and random operands for the simulator's tests."""

import numpy as np


def edge_values(dtype):
    dtype = np.dtype(dtype)
    if dtype.kind != "f":
        limits = np.iinfo(dtype)
        return np.array([0, 1, 2, 31, 32, 63, limits.min, limits.max, limits.max - 1, limits.max // 2 + 1], dtype)
    limits = np.finfo(dtype)
    finite = [0, 0.5, 1, 1.5, 3, 1 - limits.epsneg, 1 + limits.eps, limits.tiny, limits.smallest_subnormal, limits.max]
    positive = np.array([*finite, np.inf, np.nan], dtype)
    return np.concatenate([positive, -positive])


def samples(dtype, shape, seed=0):
    """A mixture of edge values, values of ordinary size, and random bits."""
    dtype, random = np.dtype(dtype), np.random.default_rng(seed)
    bits = np.frombuffer(random.bytes(int(np.prod(shape)) * dtype.itemsize), dtype).reshape(shape)
    ordinary = random.normal(0, 40, shape)
    ordinary = (ordinary if dtype.kind == "f" else ordinary.astype(np.int64)).astype(dtype)
    return np.choose(random.integers(3, size=shape), [random.choice(edge_values(dtype), shape), ordinary, bits])


def differences(actual, expected):
    """Where two arrays differ in their bits, except that any NaN matches any other."""
    differ = actual.view(f"u{actual.itemsize}") != expected.view(f"u{expected.itemsize}")
    return differ & ~(np.isnan(actual) & np.isnan(expected)) if actual.dtype.kind == "f" else differ
