"""Scalar integer instructions. Most also set SCC, the scalar condition code."""

from __future__ import annotations

from typing import Any

import numpy as np

from ptxc.sim.arrays import Array
from ptxc.sim.isa import bits
from ptxc.sim.isa.table import Compute, Table

TABLE = Table()
define = TABLE.define

_LOGIC: dict[str, Compute] = {
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "nand": lambda a, b: ~(a & b),
    "nor": lambda a, b: ~(a | b),
    "xnor": lambda a, b: ~(a ^ b),
    "andn2 and_not1": lambda a, b: a & ~b,
    "orn2 or_not1": lambda a, b: a | ~b,
    "andn1 and_not0": lambda a, b: ~a & b,
    "orn1 or_not0": lambda a, b: ~a | b,
}
_COMPARISONS: dict[str, Compute] = {
    "eq": np.equal,
    "lg": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}


def _with_nonzero(compute: Compute) -> Compute:
    def flagged(*sources: Array) -> tuple[Array, Array]:
        result = compute(*sources)
        return result, result != 0

    return flagged


def _with_overflow(compute: Compute) -> Compute:
    def flagged(a: Array, b: Array) -> tuple[Array, Array]:
        result = compute(a, b)
        return result, result != compute(a.astype(np.int64), b)

    return flagged


def _define_logic(name: str, compute: Compute, width: int) -> None:
    kind = f"u{width}"

    def save_exec(source: Array, old: Array) -> tuple[Array, Array, Array]:
        new = compute(source, old)
        return old.copy(), new, new != 0

    def write_exec(source: Array, old: Array) -> tuple[Array, Array, Array]:
        new = compute(source, old)
        return new, new, new != 0

    with_exec = f"{kind} {kind}@exec u32@scc <- {kind} {kind}@exec"
    define(f"s_{name}_b{width}", f"{kind} u32@scc <- {kind} {kind}", _with_nonzero(compute))
    define(f"s_{name}_saveexec_b{width}", with_exec, save_exec)
    define(f"s_{name}_wrexec_b{width}", with_exec, write_exec)


def _define_bitwise(width: int) -> None:
    u, i, last = f"u{width}", f"i{width}", width - 1

    def flagged(names: str, signature: str, compute: Compute) -> None:
        define(names, signature.replace("<-", "u32@scc <-"), _with_nonzero(compute))

    def bit(position: Array) -> Any:
        return np.ones((), f"u{width // 8}") << (position & last)

    def signed_extract(a: Array, control: Array) -> Array:
        return bits.signed_field(a, control & last, control >> 16 & 127)

    def extract(a: Array, control: Array) -> Any:
        return a >> (control & last) & bits.low_ones((control >> 16 & 127).astype(a.dtype))

    for names, compute in _LOGIC.items():
        for name in names.split():
            _define_logic(name, compute, width)
    define(f"s_mov_b{width}", f"{u} <- {u}", lambda a: a)
    define(f"s_cselect_b{width}", f"{u} <- {u} {u} u32@scc", lambda a, b, scc: np.where(scc, a, b))
    define(f"s_cmov_b{width}", f"{u} <- {u} u32@scc {u}@dst", lambda a, scc, old: np.where(scc, a, old))
    flagged(f"s_not_b{width}", f"{u} <- {u}", np.invert)
    flagged(f"s_lshl_b{width}", f"{u} <- {u} u32", lambda a, count: a << (count & last))
    flagged(f"s_lshr_b{width}", f"{u} <- {u} u32", lambda a, count: a >> (count & last))
    flagged(f"s_ashr_i{width}", f"{i} <- {i} i32", lambda a, count: a >> (count & last))
    flagged(f"s_bfe_u{width}", f"{u} <- {u} u32", extract)
    flagged(f"s_bfe_i{width}", f"{i} <- {i} i32", signed_extract)
    flagged(f"s_bcnt1_i32_b{width}", f"u32 <- {u}", np.bitwise_count)
    flagged(f"s_bcnt0_i32_b{width}", f"u32 <- {u}", lambda a: np.bitwise_count(~a))
    define(f"s_bfm_b{width}", f"{u} <- u32 u32", lambda size, offset: bit(size) - 1 << (offset & last))
    define(f"s_brev_b{width}", f"{u} <- {u}", bits.reverse)
    define(f"s_ff1_i32_b{width} s_ctz_i32_b{width}", f"i32 <- {u}", bits.trailing_zeros)
    define(f"s_ff0_i32_b{width}", f"i32 <- {u}", lambda a: bits.trailing_zeros(~a))
    define(f"s_flbit_i32_b{width} s_clz_i32_u{width}", f"i32 <- {u}", bits.leading_zeros)
    define(f"s_bitset0_b{width}", f"{u} <- u32 {u}@dst", lambda position, old: old & ~bit(position))
    define(f"s_bitset1_b{width}", f"{u} <- u32 {u}@dst", lambda position, old: old | bit(position))
    define(f"s_bitcmp0_b{width}", f"u32@scc <- {u} u32", lambda a, position: a & bit(position) == 0)
    define(f"s_bitcmp1_b{width}", f"u32@scc <- {u} u32", lambda a, position: a & bit(position) != 0)


def _shift_and_add(count: int) -> Compute:
    def compute(a: Array, b: Array) -> tuple[Array, Array]:
        total = (a.astype(np.uint64) << count) + b
        return total, total >> 32 != 0

    return compute


def _replicate_bits(a: Array) -> Any:
    return sum((a.astype(np.uint64) >> position & 1) * 3 << 2 * position for position in range(32))


_define_bitwise(32)
_define_bitwise(64)

for _sign in "iu":
    for _name, _compare in _COMPARISONS.items():
        define(f"s_cmp_{_name}_{_sign}32", f"u32@scc <- {_sign}32 {_sign}32", _compare)
        define(f"s_cmpk_{_name}_{_sign}32", f"u32@scc <- {_sign}32 {_sign}16", _compare)
    define(f"s_min_{_sign}32", f"{_sign}32 u32@scc <- {_sign}32 {_sign}32", lambda a, b: (np.minimum(a, b), a < b))
    define(f"s_max_{_sign}32", f"{_sign}32 u32@scc <- {_sign}32 {_sign}32", lambda a, b: (np.maximum(a, b), a >= b))
    define(f"s_mul_hi_{_sign}32", f"{_sign}32 <- {_sign}32 {_sign}32", bits.high_product)
for _count in range(1, 5):
    define(f"s_lshl{_count}_add_u32", "u32 u32@scc <- u32 u32", _shift_and_add(_count))

define("s_cmp_eq_u64", "u32@scc <- u64 u64", np.equal)
define("s_cmp_lg_u64", "u32@scc <- u64 u64", np.not_equal)
define("s_add_u32 s_add_co_u32", "u32 u32@scc <- u32 u32", bits.add_with_carry)
define("s_addc_u32 s_add_co_ci_u32", "u32 u32@scc <- u32 u32 u32@scc", bits.add_with_carry)
define("s_sub_u32 s_sub_co_u32", "u32 u32@scc <- u32 u32", bits.subtract_with_borrow)
define("s_subb_u32 s_sub_co_ci_u32", "u32 u32@scc <- u32 u32 u32@scc", bits.subtract_with_borrow)
define("s_add_i32 s_add_co_i32", "i32 u32@scc <- i32 i32", _with_overflow(np.add))
define("s_sub_i32 s_sub_co_i32", "i32 u32@scc <- i32 i32", _with_overflow(np.subtract))
define("s_addk_i32 s_addk_co_i32", "i32 u32@scc <- i16 i32@dst", _with_overflow(np.add))
define("s_add_nc_u64", "u64 <- u64 u64", np.add)
define("s_sub_nc_u64", "u64 <- u64 u64", np.subtract)
define("s_mul_u64", "u64 <- u64 u64", np.multiply)
define("s_mul_i32", "u32 <- u32 u32", np.multiply)
define("s_mulk_i32", "i32 <- i16 i32@dst", np.multiply)
define("s_movk_i32 s_sext_i32_i16", "i32 <- i16", lambda a: a)
define("s_cmovk_i32", "i32 <- i16 u32@scc i32@dst", lambda a, scc, old: np.where(scc, a, old))
define("s_sext_i32_i8", "i32 <- u32", lambda a: a.astype(np.int8))
define("s_abs_i32", "i32 u32@scc <- i32", _with_nonzero(np.abs))
define("s_absdiff_i32", "i32 u32@scc <- i32 i32", _with_nonzero(lambda a, b: np.abs(a - b)))
define("s_flbit_i32 s_cls_i32", "i32 <- i32", bits.leading_signs)
define("s_flbit_i32_i64 s_cls_i32_i64", "i32 <- i64", bits.leading_signs)
define("s_bitreplicate_b64_b32", "u64 <- u32", _replicate_bits)
define("s_pack_ll_b32_b16", "u32 <- u32 u32", lambda a, b: a & 0xFFFF | b << 16)
define("s_pack_lh_b32_b16", "u32 <- u32 u32", lambda a, b: a & 0xFFFF | b & 0xFFFF_0000)
define("s_pack_hl_b32_b16", "u32 <- u32 u32", lambda a, b: a >> 16 | b << 16)
define("s_pack_hh_b32_b16", "u32 <- u32 u32", lambda a, b: a >> 16 | b & 0xFFFF_0000)
