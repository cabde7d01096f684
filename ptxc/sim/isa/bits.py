"""Bit counting and reordering on unsigned arrays, shared by scalar and vector instructions."""

from __future__ import annotations

import numpy as np

from ptxc.sim.arrays import Array, join, split

_REVERSED_BYTES = np.array([int(f"{byte:08b}"[::-1], 2) for byte in range(256)], np.uint8)


def reverse(values: Array) -> Array:
    return join(_REVERSED_BYTES[split(values, np.uint8)[..., ::-1]], values.dtype)


def trailing_zeros(values: Array) -> Array:
    """-1 for zero, as in all these searches."""
    return np.where(values == 0, -1, np.bitwise_count(~values & values - 1).astype(np.int32))


def leading_zeros(values: Array) -> Array:
    if values.itemsize == 8:
        return trailing_zeros(reverse(values))
    return np.where(values == 0, -1, 32 - np.frexp(values.astype(np.float64))[1])


def leading_signs(values: Array) -> Array:
    """The position, from the top, of the first bit that differs from the sign."""
    return leading_zeros(np.where(values < 0, ~values, values).view(f"u{values.itemsize}"))


def low_ones(count: Array) -> Array:
    """A mask of `count` bits, in the type of `count`. It is all ones from the type's width on."""
    ones: Array = (np.ones((), count.dtype) << count) - 1
    return ones


def signed_field(values: Array, offset: Array, width: Array) -> Array:
    """`width` bits of signed `values`, sign-extended."""
    spare = np.maximum(values.itemsize * 8 - width, 0)
    return np.where(width == 0, 0, values >> offset << spare >> spare)


def high_product(a: Array, b: Array) -> Array:
    """Of two 32-bit values, signed or not."""
    high: Array = np.multiply(a, b, dtype=f"{a.dtype.kind}8") >> 32
    return high


def add_with_carry(a: Array, b: Array, carry: Array | None = None) -> tuple[Array, Array]:
    total = a + b
    if carry is None:
        return total, total < a
    with_carry = total + carry
    return with_carry, (total < a) | (with_carry < total)


def subtract_with_borrow(a: Array, b: Array, borrow: Array | None = None) -> tuple[Array, Array]:
    difference = a - b
    if borrow is None:
        return difference, a < b
    return difference - borrow, (a < b) | (difference < borrow)
