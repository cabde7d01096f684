"""Matrix multiply-add across a wave: WMMA on RDNA3 and RDNA4, MFMA on CDNA. Both ignore EXEC.

A lane holds part of one row of A and of one column of B. The two are laid out alike, so only which lanes share a row
matters, and not the order along K. The hardware's order of summation is not published: narrow inputs are summed in
float64 here and rounded once, and f32 and f64 inputs by one fused multiply-add after another.
"""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from ptxc.sim import floats, operands
from ptxc.sim.arrays import Array
from ptxc.sim.faults import unsupported
from ptxc.sim.isa.conversions import eight_bit_values
from ptxc.sim.isa.table import Builder
from ptxc.sim.operands import KINDS
from ptxc.sim.syntax import Instruction
from ptxc.sim.waves import Group, Step

_INPUT = r"(?:f16|bf16|f32|xf32|f64|i8|iu8|iu4|fp8|bf8)"
_NAME = re.compile(
    rf"v_(?:wmma|mfma)_(?P<result>f16|bf16|f32|f64|i32)_(?P<size>\d+)x\d+x\d+(?:_\d+b)?_?(?P<a>{_INPUT})(?:_(?P<b>{_INPUT}))?(?:_1k)?"
)
_LANE = np.arange(64)
# MFMA's `blgp`: the lane from which each lane takes B.
_B_SOURCES = [_LANE, _LANE % 32, _LANE % 32 + 32, (_LANE + 16) % 64, *(_LANE % 16 + 16 * row for row in range(4))]
_POISON = 0x7FFF_7FFF  # NaN in both 16-bit formats


class Shape(NamedTuple):
    size: int  # rows and columns of the result
    blocks: int  # independent products in one instruction
    result: str
    a: str
    b: str


def find_builder(name: str) -> Builder | None:
    if not _NAME.fullmatch(name):
        return None
    return _wmma if name.startswith("v_wmma") else _mfma


def _shape(instruction: Instruction) -> Shape:
    match = _NAME.fullmatch(instruction.name)
    assert match is not None
    size, result = int(match["size"]), match["result"]
    values = operands.register(instruction.operands[0]).length * instruction.lanes // (2 if result == "f64" else 1)
    return Shape(size, max(values // size**2, 1), result, match["a"], match["b"] or match["a"])


def _words(group: Group, text: str) -> Array:
    """The operand's registers, as [wave, lane, register]."""
    file, first, length = operands.register(text)
    return np.ascontiguousarray(group.files[file][first : first + length, group.rows].transpose(1, 2, 0))


def _write(group: Group, text: str, values: Array) -> None:
    file, first, length = operands.register(text)
    words = np.ascontiguousarray(values).view(np.uint32)
    group.files[file][first : first + length, group.rows] = words.transpose(2, 0, 1)


def _addend_words(group: Group, instruction: Instruction, result: str) -> Array:
    destination, text = instruction.operands[0], instruction.operands[3]
    if operands.find_register(text):
        return _words(group, text)
    constant = operands.reader(text, KINDS[result])(group)  # an inline constant stands for every element
    count = operands.register(destination).length * 4 // constant.itemsize
    return np.full((*group.shape, count), constant[0, 0]).view(np.uint32)


def _items(instruction: Instruction, words: Array, kind: str, signed: bool = True) -> Array:
    """The elements that each lane holds."""
    if kind == "bf16":
        return floats.from_bfloat(words.view(np.uint16))
    if kind in ("fp8", "bf8"):
        values: Array = eight_bit_values(kind, instruction.machine)[words.view(np.uint8)]
        return values
    if kind == "xf32":
        return (words & 0xFFFF_E000).view(np.float32)
    if kind == "iu4":
        nibbles = (words[..., None] >> np.arange(0, 32, 4) & 15).reshape(*words.shape[:2], -1)
        return (nibbles ^ 8) - 8 if signed else nibbles
    if kind in ("i8", "iu8"):
        return words.view(np.int8 if signed else np.uint8)
    return words.view(KINDS[kind].dtype)


def _rows(items: Array, shape: Shape) -> Array:
    """[wave, lane, item] to [wave, block, row, k]. Lanes count rows first, then blocks, then parts of K."""
    parts = items.reshape(len(items), -1, shape.blocks, shape.size, items.shape[2])
    return parts.transpose(0, 2, 3, 1, 4).reshape(len(items), shape.blocks, shape.size, -1)


def _result_places(shape: Shape, lanes: int, height: int) -> tuple[Array, Array]:
    """The lane and item of each [block, row, column]. A lane holds `height` neighbouring rows of one column."""
    size = shape.size
    block, row, column = np.indices((shape.blocks, size, size))
    if (size, shape.result) == (4, "f64"):
        return 16 * row + 4 * block + column, row * 0
    blocks_across = -(-lanes * height // size**2)
    bands_across = lanes // blocks_across // size
    band = row // height
    lane = column + size * (band % bands_across + bands_across * (block % blocks_across))
    bands_per_block = size // (height * bands_across)
    return lane, row % height + height * (band // bands_across + bands_per_block * (block // blocks_across))


def _multiply_add(a: Array, b: Array, addend: Array, places: tuple[Array, Array], kind: str) -> Array:
    """The result in the layout of `addend`, still wide."""
    total = addend[:, places[0], places[1]]
    if kind in ("f32", "f64"):
        for k in range(a.shape[-1]):
            total = floats.fma(a[..., :, None, k], b[..., None, :, k], total)
    else:
        total = a.astype(np.float64) @ b.astype(np.float64).swapaxes(-1, -2) + total
    result = np.empty(addend.shape, np.float64)
    result[:, places[0], places[1]] = total
    return result


def _rounded(total: Array, kind: str, clamp: bool = False) -> Array:
    if kind == "i32":
        return floats.to_integer(total, np.int32) if clamp else total.astype(np.int64).astype(np.int32)
    return floats.to_bfloat(total.astype(np.float32)) if kind == "bf16" else total.astype(KINDS[kind].dtype)


def _wmma(instruction: Instruction) -> Step:
    if instruction.lanes != 32:
        raise unsupported("WMMA in 64-lane waves")
    destination, *factors, _ = instruction.expect_operands(4)
    shape, replicated = _shape(instruction), instruction.generation == 11
    places = _result_places(shape, 32, height=1 if replicated else 8)
    integers = shape.result == "i32"
    signed, clamp = (instruction.numbers("neg_lo"), instruction.flag("clamp")) if integers else ([0, 0], False)
    # RDNA3 keeps each 16-bit result in one half of its own register.
    sparse = replicated and shape.result in ("f16", "bf16")
    used = slice(instruction.numbers("op_sel")[2], None, 2) if sparse else slice(None)

    def factor(group: Group, position: int) -> Array:
        words = _words(group, factors[position])
        if replicated:  # the result is undefined unless both halves of the wave hold the same data
            words = np.where(words[:, :16] == words[:, 16:], words[:, :16], _POISON)
        return _rows(_items(instruction, words, (shape.a, shape.b)[position], bool(signed[position])), shape)

    def step(group: Group) -> None:
        addend = _items(instruction, _addend_words(group, instruction, shape.result), shape.result)[..., used]
        total = _multiply_add(factor(group, 0), factor(group, 1), addend, places, shape.a)
        values = _rounded(total, shape.result, clamp)
        result = _words(group, destination).view(values.dtype)
        result[..., used] = values
        _write(group, destination, result)

    return step


def _mfma(instruction: Instruction) -> Step:
    destination, a_text, b_text, _ = instruction.expect_operands(4)
    shape = _shape(instruction)
    places = _result_places(shape, 64, height=1 if shape.result == "f64" else 4)
    sharing = 1 << instruction.number("cbsz")
    a_blocks = np.arange(shape.blocks) // sharing * sharing + instruction.number("abid")
    b_lanes = _B_SOURCES[instruction.number("blgp")]
    signs = [-1 if negated else 1 for negated in instruction.numbers("neg")]
    flushes = instruction.machine.target.half_products_flush and shape.a in ("f16", "bf16")

    def prepared(words: Array, kind: str, sign: int) -> Array:
        items = _items(instruction, words, kind)
        return floats.flush(items) if flushes else items if sign > 0 else -items

    def step(group: Group) -> None:
        a = _rows(prepared(_words(group, a_text), shape.a, signs[0]), shape)[:, a_blocks]
        b = _rows(prepared(_words(group, b_text), shape.b, signs[1])[:, b_lanes], shape)
        addend = prepared(_addend_words(group, instruction, shape.result), shape.result, signs[2])
        values = _rounded(_multiply_add(a, b, addend, places, shape.a), shape.result)
        _write(group, destination, floats.flush(values) if flushes else values)

    return step
