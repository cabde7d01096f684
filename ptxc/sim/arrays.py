"""Array types and the few bit tricks that every part of the simulator needs."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Selection = slice | Array  # a slice wherever possible, since it selects without copying


def join_words(low: Array, high: Array) -> Array:
    """Two uint32 arrays of one shape as a uint64 array."""
    pair = np.empty((*low.shape, 2), np.uint32)
    pair[..., 0] = low
    pair[..., 1] = high
    return pair.view(np.uint64)[..., 0]


def split(values: Array, dtype: Any) -> Array:
    """Each value as its narrower parts, lowest first, along a new last axis."""
    parts: Array = values[..., None].view(dtype)
    return parts


def join(parts: Array, dtype: Any) -> Array:
    """The reverse of `split`."""
    values: Array = np.ascontiguousarray(parts).view(dtype)
    return values[..., 0]


def unpack_lanes(masks: Array) -> Array:
    """A column of lane masks as a row of booleans each."""
    return np.unpackbits(masks.view(np.uint8), axis=1, bitorder="little").view(np.bool_)


def pack_lanes(lanes: Array) -> Array:
    packed = np.ascontiguousarray(np.packbits(lanes, axis=1, bitorder="little"))
    return packed.view(np.uint32 if lanes.shape[1] == 32 else np.uint64)


def sign_extend(values: Array, width: int) -> Array:
    """The low `width` bits, sign-extended to the type of `values`."""
    sign = 1 << width - 1
    extended: Array = ((values & (sign + sign - 1)) ^ sign) - sign
    return extended


def partition(keys: Array, values: Array) -> list[tuple[int, Array]]:
    """Each distinct key, with the values that have it."""
    return [(key, values[keys == key]) for key in sorted(set(keys.tolist()))]


@functools.cache
def _noise() -> Array:
    words = np.arange(1, 2**14 + 1, dtype=np.uint32) * np.uint32(0x9E3779B1)
    words = (words ^ (words >> 15)) * np.uint32(0x85EBCA6B)
    return words ^ (words >> 13)


def garbage(count: int, start: int = 0) -> Array:
    """Repeatable pseudo-random words, for whatever the hardware leaves uninitialised."""
    words = np.empty(count, np.uint32)
    fill_with_garbage(words, start)
    return words


def fill_with_garbage(words: Array, start: int) -> None:
    noise = _noise()[start % (len(_noise()) // 2) :]
    repeated = len(words) - len(words) % len(noise)
    if repeated:
        words[:repeated].reshape(-1, len(noise))[:] = noise
    words[repeated:] = noise[: len(words) - repeated]
