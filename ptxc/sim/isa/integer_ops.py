"""Vector integer and bitwise instructions."""

from __future__ import annotations

from typing import Any

import numpy as np

from ptxc.sim.arrays import Array, join, join_words, split
from ptxc.sim.isa import bits
from ptxc.sim.isa.table import Compute, Table

TABLE = Table()
define = TABLE.define

_COMPARISONS: dict[str, Compute] = {
    "f": lambda a, b: (a == b) & False,
    "lt": np.less,
    "eq": np.equal,
    "le": np.less_equal,
    "gt": np.greater,
    "ne": np.not_equal,
    "ge": np.greater_equal,
    "t": lambda a, b: (a == b) | True,
}


def define_comparison(table: Table, suffix: str, sources: str, compare: Compute) -> None:
    """Both forms: `v_cmp`, and `v_cmpx`, which also writes EXEC."""
    table.define(f"v_cmp_{suffix}", f"mask <- {sources}", compare)
    table.define(f"v_cmpx_{suffix}", f"mask mask@exec <- {sources}", lambda a, b: (compare(a, b),) * 2)


def _define_ordered(kind: str) -> None:
    three = f"{kind} <- {kind} {kind} {kind}"
    define(f"v_min_{kind}", f"{kind} <- {kind} {kind}", np.minimum)
    define(f"v_max_{kind}", f"{kind} <- {kind} {kind}", np.maximum)
    define(f"v_min3_{kind}", three, lambda a, b, c: np.minimum(np.minimum(a, b), c))
    define(f"v_max3_{kind}", three, lambda a, b, c: np.maximum(np.maximum(a, b), c))
    define(f"v_minmax_{kind}", three, lambda a, b, c: np.maximum(np.minimum(a, b), c))
    define(f"v_maxmin_{kind}", three, lambda a, b, c: np.minimum(np.maximum(a, b), c))
    define(f"v_med3_{kind}", three, lambda a, b, c: np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c)))
    two = f"{kind} <- {kind} {kind}"
    define(f"v_add_{kind} v_add_nc_{kind}", two, np.add, saturates=True)
    define(f"v_sub_{kind} v_sub_nc_{kind}", two, np.subtract, saturates=True)
    define(f"v_subrev_{kind} v_subrev_nc_{kind}", two, lambda a, b: b - a, saturates=True)


def _define_bitwise(width: int) -> None:
    u, i, last = f"u{width}", f"i{width}", width - 1
    count = min(width, 32)
    define(f"v_mov_b{width}", f"{u} <- {u}", lambda a: a)
    define(f"v_not_b{width}", f"{u} <- {u}", np.invert)
    define(f"v_and_b{width}", f"{u} <- {u} {u}", np.bitwise_and)
    define(f"v_or_b{width}", f"{u} <- {u} {u}", np.bitwise_or)
    define(f"v_xor_b{width}", f"{u} <- {u} {u}", np.bitwise_xor)
    define(f"v_cndmask_b{width}", f"{u} <- {u} {u} mask", lambda a, b, chosen: np.where(chosen, b, a))
    define(f"v_lshlrev_b{width}", f"{u} <- u{count} {u}", lambda shift, a: a << (shift & last))
    define(f"v_lshrrev_b{width}", f"{u} <- u{count} {u}", lambda shift, a: a >> (shift & last))
    define(f"v_ashrrev_i{width}", f"{i} <- i{count} {i}", lambda shift, a: a >> (shift & last))


def _low24(a: Array, signed: bool) -> Any:
    return (a & 0xFF_FFFF ^ 0x80_0000) - 0x80_0000 if signed else a & 0xFF_FFFF


def _define_multiplies(sign: str) -> None:
    signed, word = sign == "i", f"{sign}32"

    def product24(a: Array, b: Array) -> Any:
        return _low24(a, signed) * _low24(b, signed)

    def wide_multiply_add(a: Array, b: Array, c: Array) -> tuple[Array, Array]:
        product = np.multiply(a, b, dtype=c.dtype)
        total = product + c
        # The second result is bit 64 of the 65-bit sum.
        return total, np.where((product < 0) == (c < 0), c < 0, total < 0) if signed else total < c

    two, three = f"{word} <- {word} {word}", f"{word} <- {word} {word} {word}"
    define(f"v_mul_hi_{word}", two, bits.high_product)
    define(f"v_mul_{word}_{sign}24", two, product24, saturates=True)
    define(f"v_mad_{word}_{sign}24", three, lambda a, b, c: product24(a, b) + c, saturates=True)
    define(f"v_mul_hi_{word}_{sign}24", two, lambda a, b: bits.high_product(_low24(a, signed), _low24(b, signed)))
    half = f"{sign}16"
    define(
        f"v_mad_{half} v_mad_legacy_{half}",
        f"{half} <- {half} {half} {half}",
        lambda a, b, c: a * b + c,
        saturates=True,
    )
    define(
        f"v_mad_{word}_{half}",
        f"{word} <- {half} {half} {word}",
        lambda a, b, c: a.astype(c.dtype) * b + c,
        saturates=True,
    )
    define(
        f"v_mad_{sign}64_{word} v_mad_co_{sign}64_{word}", f"{sign}64 mask <- {word} {word} {sign}64", wide_multiply_add
    )


def _concatenated(high: Array, low: Array) -> Array:
    return join_words(*np.broadcast_arrays(low, high))


def _permute_bytes(high: Array, low: Array, selectors: Array) -> Array:
    """Selectors 0 to 7 pick a byte, 8 to 11 spread the sign of a half, 12 gives zero and the rest all ones."""
    data, chosen = _concatenated(high, low)[..., None], split(selectors, np.uint8)
    picked = (data >> (chosen & 7) * 8).astype(np.uint8)
    if chosen.max() >= 8:
        signs = (data >> (chosen & 3) * 16 + 15 & 1).astype(np.uint8) * 255
        picked = np.where(chosen < 8, picked, np.where(chosen < 12, signs, (chosen > 12) * np.uint8(255)))
    return join(picked, np.uint32)


def _parts(a: Array, width: int, signed: bool = False) -> Array:
    """The `width`-bit fields of each word, as int64 along a new last axis."""
    fields: Array = a.astype(np.int64)[..., None] >> np.arange(0, 32, width) & (1 << width) - 1
    return (fields ^ 1 << width - 1) - (1 << width - 1) if signed else fields


def dot_product(width: int, a_signed: bool, b_signed: bool) -> Compute:
    return lambda a, b, c: (_parts(a, width, a_signed) * _parts(b, width, b_signed)).sum(axis=-1) + c


def _sum_of_differences(width: int, shift: int = 0) -> Compute:
    return lambda a, b, c: (np.abs(_parts(a, width) - _parts(b, width)).sum(axis=-1) << shift) + c


def _masked_sum_of_differences(a: Array, b: Array, c: Array) -> Any:
    return (np.abs(_parts(a, 8) - _parts(b, 8)) * (_parts(b, 8) != 0)).sum(axis=-1) + c


def _average_bytes(a: Array, b: Array, c: Array) -> Array:
    return join((_parts(a, 8) + _parts(b, 8) + (_parts(c, 8) & 1) >> 1).astype(np.uint8), np.uint32)


def _count_lanes_below(first: int) -> Compute:
    def compute(mask: Array, base: Array, lane: Array) -> Any:
        below = bits.low_ones(np.maximum(lane, first) - first)
        return np.bitwise_count(mask & below) + base

    return compute


def _subtract_reversed(a: Array, b: Array, borrow: Array | None = None) -> tuple[Array, Array]:
    return bits.subtract_with_borrow(b, a, borrow)


def _shift_and_pack(low: int, high: int) -> Compute:
    return lambda a, b, shift: (a >> (shift & 31)).clip(low, high) & 255 | (b >> (shift & 31)).clip(low, high) << 8


for _width in (16, 32, 64):
    _define_bitwise(_width)
    for _kind in (f"i{_width}", f"u{_width}"):
        for _name, _compare in _COMPARISONS.items():
            define_comparison(TABLE, f"{_name}_{_kind}", f"{_kind} {_kind}", _compare)
        if _width < 64:
            _define_ordered(_kind)
_define_multiplies("i")
_define_multiplies("u")

for _sign, _signed in (("i", True), ("u", False)):
    for _count, _width in ((2, 16), (4, 8), (8, 4)):
        _dot, _word = dot_product(_width, _signed, _signed), f"{_sign}32"
        define(f"v_dot{_count}_{_word}_{_sign}{_width}", f"{_word} <- u32 u32 {_word}", _dot, saturates=True)
        define(f"v_dot{_count}c_{_word}_{_sign}{_width}", f"{_word} <- u32 u32 {_word}@dst", _dot, saturates=True)

_CARRY, _CARRY_IN, _THREE = "u32 mask <- u32 u32", "u32 mask <- u32 u32 mask", "u32 <- u32 u32 u32"
define("v_add_co_u32", _CARRY, bits.add_with_carry, saturates=True)
define("v_sub_co_u32", _CARRY, bits.subtract_with_borrow, saturates=True)
define("v_subrev_co_u32", _CARRY, _subtract_reversed, saturates=True)
define("v_addc_co_u32 v_add_co_ci_u32", _CARRY_IN, bits.add_with_carry, saturates=True)
define("v_subb_co_u32 v_sub_co_ci_u32", _CARRY_IN, bits.subtract_with_borrow, saturates=True)
define("v_subbrev_co_u32 v_subrev_co_ci_u32", _CARRY_IN, _subtract_reversed, saturates=True)
define("v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32", "u32 <- u32", lambda a: a)
define("v_swap_b32", "u32 u32 <- u32@dst u32@src", lambda a, b: (b, a.copy()))
define("v_swap_b16", "u16 u16 <- u16@dst u16@src", lambda a, b: (b, a))
define("v_mul_lo_u16", "u16 <- u16 u16", np.multiply)
define("v_mul_lo_u32", "u32 <- u32 u32", np.multiply)
define("v_xnor_b32", "u32 <- u32 u32", lambda a, b: ~(a ^ b))
define("v_add3_u32", _THREE, lambda a, b, c: a + b + c)
define("v_or3_b32", _THREE, lambda a, b, c: a | b | c)
define("v_xor3_b32", _THREE, lambda a, b, c: a ^ b ^ c)
define("v_and_or_b32", _THREE, lambda a, b, c: a & b | c)
define("v_xad_u32", _THREE, lambda a, b, c: (a ^ b) + c)
define("v_lshl_add_u32", _THREE, lambda a, shift, c: (a << (shift & 31)) + c)
define("v_lshl_or_b32", _THREE, lambda a, shift, c: a << (shift & 31) | c)
define("v_add_lshl_u32", _THREE, lambda a, b, shift: a + b << (shift & 31))
define("v_lshl_add_u64", "u64 <- u64 u32 u64", lambda a, shift, c: (a << (shift & 7)) + c)
define("v_bfe_u32", _THREE, lambda a, offset, width: a >> (offset & 31) & bits.low_ones(width & 31))
define("v_bfe_i32", "i32 <- i32 i32 i32", lambda a, offset, width: bits.signed_field(a, offset & 31, width & 31))
define("v_bfi_b32", _THREE, lambda mask, a, b: mask & a | ~mask & b)
define("v_bfm_b32", "u32 <- u32 u32", lambda width, offset: bits.low_ones(width & 31) << (offset & 31))
define("v_bfrev_b32", "u32 <- u32", bits.reverse)
define("v_bcnt_u32_b32", "u32 <- u32 u32", lambda a, b: np.bitwise_count(a) + b)
define("v_ffbh_u32 v_clz_i32_u32", "i32 <- u32", bits.leading_zeros)
define("v_ffbl_b32 v_ctz_i32_b32", "i32 <- u32", bits.trailing_zeros)
define("v_ffbh_i32 v_cls_i32", "i32 <- i32", bits.leading_signs)
define("v_alignbit_b32", _THREE, lambda a, b, shift: _concatenated(a, b) >> (shift & 31))
define("v_alignbyte_b32", _THREE, lambda a, b, shift: _concatenated(a, b) >> (shift & 3) * 8)
define("v_perm_b32", _THREE, _permute_bytes)
define("v_mbcnt_lo_u32_b32", "u32 <- u32 u32 lane@id", _count_lanes_below(0))
define("v_mbcnt_hi_u32_b32", "u32 <- u32 u32 lane@id", _count_lanes_below(32))
define("v_sad_u8", _THREE, _sum_of_differences(8), saturates=True)
define("v_sad_hi_u8", _THREE, _sum_of_differences(8, 16), saturates=True)
define("v_sad_u16", _THREE, _sum_of_differences(16), saturates=True)
define("v_sad_u32", _THREE, _sum_of_differences(32), saturates=True)
define("v_msad_u8", _THREE, _masked_sum_of_differences, saturates=True)
define("v_lerp_u8", _THREE, _average_bytes)
define("v_ashr_pk_i8_i32", "u16 <- i32 i32 i32", _shift_and_pack(-128, 127))
define("v_ashr_pk_u8_i32", "u16 <- i32 i32 i32", _shift_and_pack(0, 255))
define("v_sat_pk_u8_i16", "u16 <- u32", lambda a: join(split(a, np.int16).clip(0, 255).astype(np.uint8), np.uint16))
