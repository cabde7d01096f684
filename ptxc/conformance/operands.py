"""Edge and random operands for each PTX type, as bit patterns.

They come from Python's integers and a hash of a name, so they are the same on every machine and with every NumPy.
"""

from __future__ import annotations

import functools
import hashlib
import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

_Choice = TypeVar("_Choice")


class Format(NamedTuple):
    """A binary floating-point format."""

    exponent: int
    fraction: int

    @property
    def bits(self) -> int:
        return 1 + self.exponent + self.fraction

    @property
    def bias(self) -> int:
        return (1 << self.exponent - 1) - 1

    @property
    def sign(self) -> int:
        return 1 << (self.bits - 1)

    @property
    def infinity(self) -> int:
        return ((1 << self.exponent) - 1) << self.fraction

    def make(self, power: int, fraction: int = 0) -> int:
        """The bits of 1.fraction * 2**power, cut to a subnormal or held at the largest exponent where need be."""
        if power + self.bias < 1:
            return (1 << self.fraction | fraction) >> (1 - self.bias - power)
        return min(power + self.bias, 2 * self.bias) << self.fraction | fraction

    def encode(self, value: float) -> int:
        """Rounds a positive number towards zero."""
        mantissa, power = math.frexp(value)
        return self.make(power - 1, int((2 * mantissa - 1) * 2**self.fraction))

    def power(self, bits: int) -> int:
        return ((bits & self.infinity) >> self.fraction) - self.bias


FORMATS = {"f16": Format(5, 10), "bf16": Format(8, 7), "f32": Format(8, 23), "f64": Format(11, 52)}
# Where a conversion to some narrower float or integer overflows, underflows or changes its rounding.
_BOUNDARIES = (
    *(0.25, 0.75, 1.5, 2.5, 3.5, 5.0, 6.0, 7.5, 28.0, 127.5, 255.5, 448.0, 464.0, 57344.0, 61440.0),
    *(32767.5, 65504.0, 65520.0, 65535.5, 2.0**31 - 0.5, 2.0**32 - 0.5),
    *(2.0**128 - 2.0**120, 2.0**128 - 2.0**119, 2.0**128 - 2.0**104, 2.0**128 - 2.0**103),
    *(2.0**power for power in (-150, -149, -134, -126, -25, -24, -17, -14, -10, -6, -1, 7, 8, 15, 16, 23, 31, 32, 52)),
    *(2.0**63, 2.0**64),
)


class Dice:
    """A stream of random bits that depends only on its name."""

    def __init__(self, *name: object) -> None:
        self._name = repr(name).encode()
        self._counter = itertools.count()

    def bits(self, count: int) -> int:
        digest = hashlib.shake_128(b"%d %s" % (next(self._counter), self._name)).digest((count + 7) // 8)
        return int.from_bytes(digest, "little") % (1 << count)

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        return low + self.bits(64) % (high - low + 1)

    def choice(self, options: Sequence[_Choice]) -> _Choice:
        return options[self.between(0, len(options) - 1)]

    def array(self, shape: int | tuple[int, ...], dtype: Any) -> NDArray[Any]:
        """Random bytes, seen as `dtype`."""
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        return np.frombuffer(self.bits(8 * size).to_bytes(size, "little"), dtype).reshape(shape).copy()

    def integers(self, shape: int | tuple[int, ...], low: int, high: int, dtype: Any = np.int32) -> NDArray[Any]:
        """Both ends included."""
        return (self.array(shape, np.uint32).astype(np.int64) % (high - low + 1) + low).astype(dtype)

    def uniform(self, shape: int | tuple[int, ...], low: float, high: float, dtype: Any = np.float32) -> NDArray[Any]:
        fractions = (self.array(shape, np.uint64) >> 11) * 2.0**-53
        return np.asarray(low + (high - low) * fractions, dtype)


def tuples(types: Sequence[str], count: int) -> list[list[int]]:
    """A column of `count` operands for each type. The first rows pair every edge with every other."""
    return [list(column) for column in _tuples(tuple(types), count)]


@functools.cache
def _tuples(types: tuple[str, ...], count: int) -> tuple[tuple[int, ...], ...]:
    if any(type.endswith("x2") for type in types):
        return _packed(types, count)
    dice = Dice(types, count)
    rows = _edge_rows(types, count * 3 // 4 if len(types) == 1 else count // 2, dice)
    while len(rows) < count:
        rows.append(_random_row(types, dice))
    return tuple(zip(*rows, strict=True))


def _packed(types: tuple[str, ...], count: int) -> tuple[tuple[int, ...], ...]:
    """The upper halves are the lower ones in reverse, so that edges meet ordinary values in one register."""
    halves = tuple(type.removesuffix("x2") for type in types)
    return tuple(
        column if half == type else tuple(a | b << width(half) for a, b in zip(column, column[::-1], strict=True))
        for type, half, column in zip(types, halves, _tuples(halves, count), strict=True)
    )


def width(type: str) -> int:
    """Types are PTX's, with `count` for a shift count, bit position or length."""
    if type.endswith("x2"):
        return 2 * width(type.removesuffix("x2"))
    return {"pred": 1, "count": 32}.get(type) or int(type.lstrip("busf"))


def _edge_rows(types: tuple[str, ...], room: int, dice: Dice) -> list[list[int]]:
    pools = [edges(type) for type in types]
    if len(types) == 1:
        return [[value] for value in pools[0][:room]]
    pairs = itertools.product(pools[0][: math.isqrt(room)], pools[1][: math.isqrt(room)])
    return [[*pair, *(dice.choice(pool[:24]) for pool in pools[2:])] for pair in pairs]


@functools.cache
def edges(type: str) -> list[int]:
    """The most telling come first."""
    if type in FORMATS:
        return _float_edges(FORMATS[type])
    if type == "count":
        return [0, 1, 31, 32, 16, 63, 64, 33, 255, 256, 2**32 - 1, 15, 8, 65, 257, 2**31, 7, 17, 24, 48]
    bits = width(type)
    top = 1 << (bits - 1)
    first = [0, 1, -1, top, top - 1, 2, top + 1, -2, 1 << bits // 2, (1 << bits // 2) - 1, 3, 10, -7, 2**bits // 3]
    powers = [sign * 2**power + step for power in (7, 8, 11, 15, 16, 23, 24, 31, 32, 53) for sign, step in _AROUND]
    return list(dict.fromkeys(value % 2**bits for value in [*first, *powers, 65504, 65519, 65520, -65520]))


_AROUND = tuple(itertools.product((1, -1), (0, -1, 1)))


def _float_edges(format: Format) -> list[int]:
    one, normal, infinity, sign = format.make(0), 1 << format.fraction, format.infinity, format.sign
    quiet = infinity | normal >> 1
    first = [0, sign, one, sign | one, infinity, sign | infinity, quiet, 1, sign | normal - 1, normal, infinity - 1]
    second = [infinity | 1, sign | 1, one - 1, one + 1, sign | infinity - 1, sign | normal, format.make(-1), sign - 1]
    near = [format.encode(value) + step for value in _BOUNDARIES for step in (0, -1, 1)]
    finite = [signed for bits in near if 0 < bits < infinity for signed in (bits, sign | bits)]
    return list(dict.fromkeys([*first, *second, sign | quiet, normal - 1, format.make(1), *finite]))


def _random_row(types: tuple[str, ...], dice: Dice) -> list[int]:
    row = [_random(type, dice) for type in types]
    if len(types) < 2 or types[0] != types[1]:
        return row
    kind, format = dice.between(0, 7), FORMATS.get(types[0])
    if kind == 0:  # equal or nearly so, with either sign
        flip = format.sign * dice.bits(1) if format else 0
        row[1] = ((row[0] ^ flip) + dice.choice((0, 0, 1, -1))) % 2 ** width(types[0])
    elif format and kind == 1:  # a sum whose rounding hangs on the last bits of the smaller
        row[1] = _float(format, format.power(row[0]) - format.fraction + dice.between(-3, 3), dice)
    elif format and kind == 2:  # a product or a quotient at the edge of the range
        edge = dice.choice((format.bias, 1 - format.bias, -format.bias, 1 - format.bias - format.fraction))
        power = dice.choice((edge - format.power(row[0]), format.power(row[0]) - edge))
        row[1] = _float(format, power + dice.between(-1, 1), dice)
    elif format and kind in (3, 4) and types[2:3] == types[:1]:  # a fused multiply-add that cancels
        row[:2] = (_float(format, dice.between(-3, 3), dice) for _ in range(2))
        row[2] = _product(format, row[0], row[1]) ^ format.sign
    return row


def _product(format: Format, a: int, b: int) -> int:
    """Of two normal numbers, rounded towards zero."""
    one = 1 << format.fraction
    whole = (one | a % one) * (one | b % one)
    carry = whole.bit_length() - (2 * format.fraction + 1)
    magnitude = format.make(format.power(a) + format.power(b) + carry, (whole >> (format.fraction + carry)) % one)
    return magnitude | (a ^ b) & format.sign


def _random(type: str, dice: Dice) -> int:
    kind = dice.between(0, 7)
    if kind == 0:
        return dice.choice(edges(type))
    if type == "count":
        return dice.between(0, 32 if kind < 5 else 70)
    if format := FORMATS.get(type):
        reach = min(format.bias, (4, 4, 4, 20, 66, 150)[kind - 2])
        return dice.bits(format.bits) if kind == 1 else _float(format, dice.between(-reach, reach), dice)
    bits = width(type)
    if kind < 4 or bits == 1:
        return dice.bits(bits)
    length = dice.between(1, bits)
    value = _near_tie(length, dice) | 1 << (length - 1) if kind < 6 else dice.bits(length)
    return (-value if dice.bits(1) else value) % (1 << bits)


def _float(format: Format, power: int, dice: Dice) -> int:
    fraction = _near_tie(format.fraction, dice) if dice.bits(1) else dice.bits(format.fraction)
    return format.make(power, fraction) | format.sign * dice.bits(1)


def _near_tie(length: int, dice: Dice) -> int:
    """Bits that lie on, or just beside, the midpoint between two values of some shorter length."""
    kept = dice.choice([size for size in (0, 1, 2, 3, 7, 8, 10, 11, 23, 24, 53) if size < length] + [length - 1])
    tie = (dice.bits(kept) << 1 | 1) << (length - kept - 1)
    return (tie + dice.choice((0, 0, 1, -1))) % (1 << length)
