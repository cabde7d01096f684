"""Instructions whose modifiers are their own: packed pairs, mixed precision, dot products and truth tables."""

from __future__ import annotations

import functools
import re
from typing import Any

import numpy as np

from ptxc.sim import floats, operands
from ptxc.sim.arrays import Array, join_words, split
from ptxc.sim.faults import unsupported
from ptxc.sim.isa import alu, float_ops, integer_ops
from ptxc.sim.isa.conversions import eight_bit_values
from ptxc.sim.isa.table import Builders, FloatMode, Operation
from ptxc.sim.operands import HIGH_HALF, KINDS, LOW_HALF, Kind, Reader
from ptxc.sim.syntax import Instruction
from ptxc.sim.waves import Group, Step

BUILDERS = Builders()

_PACKED = (
    "add_f16 mul_f16 fma_f16 fmac_f16 min_f16 max_f16 min_num_f16 max_num_f16 minimum_f16 maximum_f16 minimum3_f16 "
    "maximum3_f16 add_f32 mul_f32 fma_f32 add_i16 add_u16 sub_i16 sub_u16 mul_lo_u16 mad_i16 mad_u16 min_i16 min_u16 "
    "max_i16 max_u16 lshlrev_b16 lshrrev_b16 ashrrev_i16"
)


def _half_reader(text: str, kind: Kind, high: int, negate: int) -> Reader:
    """One half of a register, or for 32-bit elements one register of a pair."""
    if kind.width == 16:
        return operands.reader(text, kind, field=HIGH_HALF if high else LOW_HALF, negate=bool(negate))
    if high and (pair := operands.find_register(text)):
        second = pair._replace(first=pair.first + 1)
        return operands.reader(text, kind, negate=bool(negate), fetch=lambda *_: operands.word_reader(*second[:2]))
    if high:  # a constant fills only the low word, apart from an integer's sign
        text = "-1" if text.startswith("-") and text[1:].isdigit() else "0"
    return operands.reader(text, kind, negate=bool(negate))


@BUILDERS.define(" ".join(f"v_pk_{name}" for name in _PACKED.split()))
def _packed(instruction: Instruction) -> Step:
    name = instruction.name.replace("v_pk_", "v_")
    operation = float_ops.TABLE.get(name) or integer_ops.TABLE[name]
    kind = KINDS[operation.signature.split()[0]]
    destination, *sources = instruction.operands
    if "@dst" in operation.signature:
        sources.append(destination)
    clamp = instruction.flag("clamp")

    def half(selections: list[int], negations: list[int]) -> alu.Evaluate:
        readers = [_half_reader(text, kind, selections[n], negations[n]) for n, text in enumerate(sources)]
        return alu.evaluator(instruction, operation, readers, clamp=clamp)

    low = half(instruction.numbers("op_sel"), instruction.numbers("neg_lo"))
    high_selections = instruction.numbers("op_sel_hi", 1)
    if name == "v_fmac_f16" and instruction.generation >= 11 and re.fullmatch(r"-?[\d.]+", sources[0]):
        high_selections[0] = 0  # only here does an inline constant stand for both halves
    high = half(high_selections, instruction.numbers("neg_hi"))
    write = operands.bits_writer(destination, 2 * kind.width)

    def step(group: Group) -> None:
        low_bits, high_bits = (group.spread(part(group).astype(kind.dtype).view(kind.bits)) for part in (low, high))
        write(
            group, join_words(low_bits, high_bits) if kind.width == 32 else low_bits | high_bits.astype(np.uint32) << 16
        )

    return step


@BUILDERS.define("v_pk_mov_b32")
def _packed_move(instruction: Instruction) -> Step:
    destination, *sources = instruction.expect_operands(3)
    selections = instruction.numbers("op_sel")
    instruction.take("op_sel_hi")  # the instruction does not read it
    low, high = (_half_reader(text, operands.U32, selections[n], 0) for n, text in enumerate(sources))
    write = operands.bits_writer(destination, 64)
    return lambda group: write(group, join_words(group.spread(low(group)), group.spread(high(group))))


def _mixed_fma(mode: FloatMode, *sources: Array) -> Array:
    a, b, c = (source.astype(np.float32) for source in sources)
    return floats.fma(a, b, c, mode.rounding)


@BUILDERS.define("v_fma_mix_f32 v_fma_mixlo_f16 v_fma_mixhi_f16")
def _mixed(instruction: Instruction) -> Step:
    destination, *sources = instruction.expect_operands(4)
    is_half, high = instruction.numbers("op_sel_hi"), instruction.numbers("op_sel")
    readers = [
        _half_reader(text, KINDS["f16"], high[n], 0) if is_half[n] else operands.reader(text, KINDS["f32"])
        for n, text in enumerate(sources)
    ]
    if instruction.name.endswith("f32"):
        operation, write = Operation("f32 <- f32", _mixed_fma, modal=True), operands.writer(destination, KINDS["f32"])
    else:

        def rounded_again(mode: FloatMode, *values: Array) -> Array:
            return floats.narrow(floats.widen(_mixed_fma(mode, *values)), np.float16, mode.rounding)

        operation = Operation("f16 <- f32", rounded_again, modal=True)
        write = operands.writer(destination, KINDS["f16"], field=HIGH_HALF if "mixhi" in instruction.name else LOW_HALF)
    evaluate = alu.evaluator(instruction, operation, readers, clamp=instruction.flag("clamp"))
    return lambda group: write(group, evaluate(group))


@BUILDERS.define("v_dot4_i32_iu8 v_dot8_i32_iu4")
def _mixed_sign_dot(instruction: Instruction) -> Step:
    signed = instruction.numbers("neg_lo")
    dot = integer_ops.dot_product(int(instruction.name[-1]), bool(signed[0]), bool(signed[1]))
    return alu.build(instruction, Operation("i32 <- u32 u32 i32", dot, saturates=True))


@BUILDERS.define("v_dot2_f32_f16 v_dot2_f32_bf16 v_dot2_i32_i16 v_dot2_u32_u16")
def _pair_dot(instruction: Instruction) -> Step:
    is_float = instruction.name in float_ops.TABLE
    operation = (float_ops if is_float else integer_ops).TABLE[instruction.name]
    low, high = instruction.numbers("op_sel"), instruction.numbers("op_sel_hi", 1)
    negate_low, negate_high = (instruction.numbers(name) if is_float else [0] * 3 for name in ("neg_lo", "neg_hi"))
    if low[2] or not high[2]:
        raise unsupported(f"`op_sel` on the addend of `{instruction.name}`")

    def pair(words: Array, n: int) -> Any:
        chosen = words >> 16 * low[n] & 0xFFFF | (words >> 16 * high[n] & 0xFFFF) << 16
        return chosen ^ (negate_low[n] << 15 | negate_high[n] << 31)

    def compute(a: Array, b: Array, c: Array) -> Any:
        return operation.compute(pair(a, 0), pair(b, 1), -c if negate_low[2] else c)

    return alu.build(instruction, operation._replace(compute=compute))


@BUILDERS.define("v_dot4_f32_fp8_fp8 v_dot4_f32_fp8_bf8 v_dot4_f32_bf8_fp8 v_dot4_f32_bf8_bf8")
def _eight_bit_dot(instruction: Instruction) -> Step:
    a_values, b_values = (eight_bit_values(name, instruction.machine) for name in instruction.name.split("_")[3:])

    def compute(a: Array, b: Array, c: Array) -> Any:
        products = floats.widen(a_values[split(a, np.uint8)]) * b_values[split(b, np.uint8)]
        return (products.sum(axis=-1) + c).astype(np.float32)

    return alu.build(instruction, Operation("f32 <- u32 u32 f32", compute))


@BUILDERS.define("v_bitop3_b32 v_bitop3_b16")
def _truth_table(instruction: Instruction) -> Step:
    table, kind = instruction.number("bitop3"), f"u{instruction.name[-2:]}"

    def compute(a: Array, b: Array, c: Array) -> Any:
        rows = (row for row in range(8) if table >> row & 1)
        terms = ((a if row & 4 else ~a) & (b if row & 2 else ~b) & (c if row & 1 else ~c) for row in rows)
        return functools.reduce(np.bitwise_or, terms, a & 0)

    return alu.build(instruction, Operation(f"{kind} <- {kind} {kind} {kind}", compute))
