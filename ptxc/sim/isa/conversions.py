"""Conversions between number formats, and packing two results in a register."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from ptxc.sim import floats
from ptxc.sim.arrays import Array, join, split
from ptxc.sim.isa import alu
from ptxc.sim.isa.table import Builders, Compute, Operation, Table
from ptxc.sim.operands import KINDS
from ptxc.sim.syntax import Instruction, Machine
from ptxc.sim.waves import Step

TABLE = Table()
BUILDERS = Builders()
define = TABLE.define


def _define_plain(result: str, source: str) -> None:
    names, dtype = f"v_cvt_{result}_{source} s_cvt_{result}_{source}", KINDS[result].dtype
    signature = f"{result} <- {source}"
    if KINDS[result].is_float:
        define(names, signature, lambda mode, a: floats.narrow(floats.widen(a), dtype, mode.rounding), modal=True)
    else:
        define(names, signature, lambda a: floats.to_integer(a, dtype))


def _pair(convert: Compute) -> Compute:
    def compute(low: Array, high: Array) -> Any:
        low_bits, high_bits = (convert(half).view(np.uint16).astype(np.uint32) for half in (low, high))
        return low_bits | high_bits << 16

    return compute


def _to_half(rounding: int) -> Compute:
    return lambda a: floats.narrow(floats.widen(a), np.float16, rounding)


def _normalized(dtype: Any) -> Compute:
    return lambda a: floats.to_integer(np.rint(floats.widen(a).clip(-1, 1) * np.iinfo(dtype).max), dtype)


def _define_packing(kind: str) -> None:
    dtype, word = KINDS[kind].dtype, kind.replace("16", "32")
    saturated = _pair(lambda a: floats.to_integer(a, dtype))
    define(f"v_cvt_pk_{kind}_{word}", f"u32 <- {word} {word}", saturated)
    define(f"v_cvt_pk_{kind}_f32", "u32 <- f32 f32", saturated)
    define(f"v_cvt_norm_{kind}_f16", f"{kind} <- f16", _normalized(dtype))
    define(f"v_cvt_{word}_{kind}", f"{word} <- {kind}", lambda a: a)
    for source in ("f16", "f32"):
        names = f"v_cvt_pknorm_{kind}_{source} v_cvt_pk_norm_{kind}_{source}"
        define(names, f"u32 <- {source} {source}", _pair(_normalized(dtype)))


def _byte_to_float(position: int) -> Compute:
    return lambda a: (a >> 8 * position & 255).astype(np.float32)


def _insert_byte(a: Array, position: Array, word: Array) -> Any:
    shift = (position & 3) * 8
    return word & ~(255 << shift) | floats.to_integer(np.rint(a), np.uint8) << shift


for _one, _other in [("f32", "f16"), ("f32", "f64")] + [
    (float_kind, sign + width) for float_kind, width in (("f16", "16"), ("f32", "32"), ("f64", "32")) for sign in "iu"
]:
    _define_plain(_one, _other)
    _define_plain(_other, _one)
for _position in range(4):
    define(f"v_cvt_f32_ubyte{_position}", "f32 <- u32", _byte_to_float(_position))
_define_packing("i16")
_define_packing("u16")

define("s_cvt_hi_f32_f16", "f32 <- f16x2", lambda a: floats.widen(split(a, np.float16)[..., 1]).astype(np.float32))
define("v_cvt_f32_bf16", "f32 <- bf16", floats.from_bfloat)
define("v_cvt_flr_i32_f32 v_cvt_floor_i32_f32", "i32 <- f32", lambda a: floats.to_integer(np.floor(a), np.int32))
define(
    "v_cvt_rpi_i32_f32 v_cvt_nearest_i32_f32",
    "i32 <- f32",
    lambda a: floats.to_integer(np.floor(floats.widen(a) + 0.5), np.int32),
)
define("v_cvt_off_f32_i4", "f32 <- i32", lambda a: (a << 28 >> 28).astype(np.float32) / 16)
define("v_cvt_pk_u8_f32", "u32 <- f32 u32 u32", _insert_byte)
define("v_pack_b32_f16", "u32 <- f16 f16", _pair(lambda a: a))
define("v_cvt_pk_f16_f32", "u32 <- f32 f32", _pair(_to_half(floats.NEAREST)))
define("v_cvt_pk_bf16_f32", "u32 <- f32 f32", _pair(floats.to_bfloat))
define(
    "v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32 s_cvt_pk_rtz_f16_f32",
    "u32 <- f32 f32",
    _pair(_to_half(floats.TOWARD_ZERO)),
)


def eight_bit_type(name: str, machine: Machine) -> Any:
    """The type that "fp8" or "bf8" means: CDNA3 has formats of its own, and later chips have the OCP ones."""
    import ml_dtypes

    if machine.target.fnuz_fp8:
        return ml_dtypes.float8_e4m3fnuz if name == "fp8" else ml_dtypes.float8_e5m2fnuz
    return ml_dtypes.float8_e4m3fn if name == "fp8" else ml_dtypes.float8_e5m2


@functools.cache
def eight_bit_values(name: str, machine: Machine) -> Array:
    """The float32 value of each byte."""
    return np.asarray(np.arange(256, dtype=np.uint8).view(eight_bit_type(name, machine)), np.float32)


@BUILDERS.define("v_cvt_f32_fp8 v_cvt_f32_bf8")
def _from_eight_bits(instruction: Instruction) -> Step:
    values, shift = eight_bit_values(instruction.name[-3:], instruction.machine), 8 * instruction.number("byte_sel")
    return alu.build(instruction, Operation("f32 <- u32", lambda a: values[a >> shift & 255]))


@BUILDERS.define("v_cvt_pk_f32_fp8 v_cvt_pk_f32_bf8")
def _pair_from_eight_bits(instruction: Instruction) -> Step:
    values = eight_bit_values(instruction.name[-3:], instruction.machine)
    return alu.build(instruction, Operation("u64 <- u16", lambda a: join(values[split(a, np.uint8)], np.uint64)))


@BUILDERS.define("v_cvt_pk_fp8_f32 v_cvt_pk_bf8_f32")
def _pair_to_eight_bits(instruction: Instruction) -> Step:
    dtype = eight_bit_type(instruction.name.split("_")[3], instruction.machine)

    def compute(low: Array, high: Array) -> Any:
        return low.astype(dtype).view(np.uint8) | high.astype(dtype).view(np.uint8).astype(np.uint16) << 8

    return alu.build(instruction, Operation("u16 <- f32 f32", compute))
