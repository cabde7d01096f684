"""The ways that AMD's hardware can multiply: what each wants in which lane, and the instructions that do it.

Each computes the transposed product, B's rows against A's. A lane then holds part of one row of the result, as it
does of A, and each 16 x 8 block of the result has registers of its own. So one exchange of two registers, those of
rows g and g + 8, takes either A or an accumulator from PTX's layout to the unit's. The order along K is free.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ptxc.ir import F16, F32, F64, I1, I16, I32, I64, Builder, Const, Type, Value, ops
from ptxc.ir.ops import FloatMode, Product
from ptxc.ir.types import vector
from ptxc.options import Options
from ptxc.passes.matrix.formats import Types
from ptxc.passes.matrix.layouts import Layout, Place, layout
from ptxc.targets import WARP_SIZE, Target

Convert = Callable[[Sequence[Value], int], list[Value]]  # words of the left (0) or right (1) factor, to a native type
_FALSE = Const(I1, 0)


class Instruction(NamedTuple):
    intrinsic: str
    factor: Type  # a lane's part of one


class Factors(NamedTuple):
    left: Sequence[Value]
    right: Sequence[Value]
    types: Types  # after `convert`
    convert: Convert


class Unit:
    lanes = WARP_SIZE
    blocks = 1  # how many 16 x 8 products that share A it does at once
    is_matrix_hardware = True
    instructions: Mapping[Types, Instruction]

    def layouts(self, depth: int, from_memory: bool) -> tuple[Layout, Layout]:
        """Of A and of B, `depth` tiles along K. `from_memory` asks for long runs of words, not for few exchanges."""
        raise NotImplementedError

    def exchanged(self, depth: int) -> Layout:
        """Of A's registers after the exchange."""
        return _exchanged_in_warp(depth)

    def multiply_add(self, b: Builder, product: Product, factors: Factors, sums: list[Value]) -> list[Value]:
        """`sums` has four values a block."""
        raise NotImplementedError

    def sums_in_half(self, product: Product) -> bool:
        return False


@functools.cache
def _exchanged_in_warp(depth: int) -> Layout:
    return layout(2 * depth, lambda index, lane: Place(lane % 16, index // 2 * 4 + lane // 16 * 2 + index % 2))


def _whole_rows(depth: int, row: Callable[[int], int]) -> Layout:
    return layout(4 * depth, lambda word, lane: Place(row(lane % 16), word))


def _operands(b: Builder, type: Type, words: Sequence[Value]) -> Iterator[Value]:
    """The last is filled up with zeros."""
    count = type.bits // 32
    for start in range(0, len(words), count):
        part = [*words[start : start + count], *[Const(I32, 0)] * count][:count]
        yield b.bitcast(part[0] if count == 1 else b.pack(part), type)


def _steps(b: Builder, type: Type, factors: Factors) -> Iterator[tuple[Value, Value]]:
    """The hardware's first factor, which is B, and its second."""
    left, right = factors.convert(factors.left, 0), factors.convert(factors.right, 1)
    return zip(_operands(b, type, right), _operands(b, type, left), strict=True)


def _call(b: Builder, intrinsic: str, sums: Value, *args: Value) -> Value:
    return b.intrinsic(f"amdgcn.{intrinsic}", sums.type, *args, op=ops.WAVE_INTRINSIC)


class Wmma(Unit):
    """RDNA3 gives both halves of the wave whole rows of the factors. RDNA4 gives each half of a row."""

    blocks = 2

    def __init__(self, target: Target) -> None:
        self._halves_rows = target.matrix == "wmma12"
        words = 4 if self._halves_rows else 8
        bytes_type = vector(I32, words // 2)
        self.instructions = {
            ("f16", "f16"): Instruction("wmma.f32.16x16x16.f16", vector(F16, 2 * words)),
            ("bf16", "bf16"): Instruction("wmma.f32.16x16x16.bf16", vector(I16, 2 * words)),
            **{
                (left, right): Instruction("wmma.i32.16x16x16.iu8", bytes_type)
                for left, right in itertools.product(("s8", "u8"), repeat=2)
            },
        }
        if self._halves_rows:
            names = {"e4m3": "fp8", "e5m2": "bf8"}
            for left, right in itertools.product(names, repeat=2):
                name = f"wmma.f32.16x16x16.{names[right]}.{names[left]}"
                self.instructions[left, right] = Instruction(name, bytes_type)

    def layouts(self, depth: int, from_memory: bool) -> tuple[Layout, Layout]:
        return _rdna4_layouts(depth, from_memory) if self._halves_rows else _rdna3_layouts(depth)

    def sums_in_half(self, product: Product) -> bool:
        return self._halves_rows and product.left == "f16" and product.half_addend and product.half_result

    def multiply_add(self, b: Builder, product: Product, factors: Factors, sums: list[Value]) -> list[Value]:
        intrinsic, type = self.instructions[factors.types]
        total = b.pack(sums)
        for first, second in _steps(b, type, factors):
            if total.type.scalar is I32:
                second_signed, first_signed = (Const(I1, name == "s8") for name in factors.types)
                total = _call(b, intrinsic, total, first_signed, first, second_signed, second, total, _FALSE)
            elif total.type.scalar is F16:
                total = _call(b, "wmma.f16.16x16x16.f16", total, first, second, total, _FALSE)
            else:
                total = _call(b, intrinsic, total, first, second, total)
        return b.unpack(total)


@functools.cache
def _rdna3_layouts(depth: int) -> tuple[Layout, Layout]:
    """Row i of the result is in register i / 2 of half i % 2."""
    return _whole_rows(depth, lambda i: i), _whole_rows(depth, lambda i: i >> 1 & 3 | (i & 1) << 2 | i & 8)


@functools.cache
def _rdna4_layouts(depth: int, from_memory: bool) -> tuple[Layout, Layout]:
    """Row i of the result is in register i % 8 of half i / 8."""

    def word(index: int, lane: int) -> int:
        return lane // 16 * 2 * depth + index if from_memory else index // 2 * 4 + lane // 16 * 2 + index % 2

    left = layout(2 * depth, lambda index, lane: Place(lane % 16, word(index, lane)))
    right = layout(2 * depth, lambda index, i: Place(i & 3 | (i & 4) << 1 | (i & 8) >> 1, word(index, i)))
    return left, right


def _mfma_instructions(target: Target, options: Options, shapes: Mapping[str, Instruction]) -> dict[Types, Instruction]:
    instructions = {(name, name): instruction for name, instruction in shapes.items()}
    if target.half_products_flush and not options.fast_math:
        instructions["normal f16", "normal f16"] = instructions.pop(("f16", "f16"))
    return instructions


class WaveMfma(Unit):
    """CDNA's 16 x 16 products. Each warp's matrices are spread over the whole wave, so both warps must be running."""

    lanes = 2 * WARP_SIZE
    blocks = 2

    def __init__(self, target: Target, options: Options) -> None:
        shapes = {
            "f16": Instruction("mfma.f32.16x16x16f16", vector(F16, 4)),
            "bf16": Instruction("mfma.f32.16x16x16bf16.1k", vector(I16, 4)),
            "f32": Instruction("mfma.f32.16x16x4f32", F32),
            "s8": Instruction("mfma.i32.16x16x32.i8", I64),
        }
        if target.matrix == "mfma908":
            shapes["bf16"] = Instruction("mfma.f32.16x16x8bf16", vector(I16, 2))
        if target.matrix in ("mfma908", "mfma90a"):
            shapes["s8"] = Instruction("mfma.i32.16x16x16i8", I32)
        if target.matrix == "mfma942":
            shapes["tf32"] = Instruction("mfma.f32.16x16x8.xf32", vector(F32, 2))
        self.instructions = _mfma_instructions(target, options, shapes)

    def layouts(self, depth: int, from_memory: bool) -> tuple[Layout, Layout]:
        return _wave_layouts(depth, from_memory)

    def exchanged(self, depth: int) -> Layout:
        return _wave_layouts(depth, False)[0]

    def multiply_add(self, b: Builder, product: Product, factors: Factors, sums: list[Value]) -> list[Value]:
        intrinsic, type = self.instructions[factors.types]
        totals = []
        for warp in range(2):
            total = b.pack([sums[2 * warp + index] for index in (0, 1, 4, 5)])
            own = factors._replace(left=factors.left[warp::2], right=factors.right[warp::2])
            for first, second in _steps(b, type, own):
                total = _call(b, intrinsic, total, first, second, total, *[Const(I32, 0)] * 3)
            totals.append(b.unpack(total))
        return [totals[index // 2 % 2][index // 4 * 2 + index % 2] for index in range(8)]


@functools.cache
def _wave_layouts(depth: int, from_memory: bool) -> tuple[Layout, Layout]:
    """Registers alternate between the warps. Row i of the result is in register i % 4 of quarter i / 4."""

    def factor(row: Callable[[int], int]) -> Layout:
        def place(index: int, lane: int) -> Place:
            word = lane // 16 * depth + index // 2 if from_memory else index // 2 * 4 + lane // 16
            return Place(row(lane % 16), word, index % 2)

        return layout(2 * depth, place, 2 * WARP_SIZE)

    return factor(lambda i: i), factor(lambda i: i & 1 | i >> 2 << 1 | (i & 2) << 2)


class QuadMfma(Unit):
    """CDNA's sixteen 4 x 4 products, one for each quad of lanes. No data passes between the warps."""

    _SHARED_BY_FOUR_QUADS = Const(I32, 2)  # MFMA's `cbsz`: `abid` then names the quad whose first factor all four use

    def __init__(self, target: Target, options: Options) -> None:
        shapes = {
            "f16": Instruction("mfma.f32.4x4x4f16", vector(F16, 4)),
            "bf16": Instruction("mfma.f32.4x4x4bf16.1k", vector(I16, 4)),
            "f32": Instruction("mfma.f32.4x4x1f32", F32),
            "s8": Instruction("mfma.i32.4x4x4i8", I32),
        }
        if target.matrix == "mfma908":
            shapes["bf16"] = Instruction("mfma.f32.4x4x2bf16", vector(I16, 2))
        self.instructions = _mfma_instructions(target, options, shapes)

    def layouts(self, depth: int, from_memory: bool) -> tuple[Layout, Layout]:
        return _quad_layouts(depth)

    def multiply_add(self, b: Builder, product: Product, factors: Factors, sums: list[Value]) -> list[Value]:
        intrinsic, type = self.instructions[factors.types]
        total, depth = b.pack(sums), len(factors.right)
        for quad in range(4):
            modifiers = self._SHARED_BY_FOUR_QUADS, Const(I32, quad), Const(I32, 0)
            for first, second in _steps(b, type, factors._replace(left=factors.left[quad * depth :][:depth])):
                total = _call(b, intrinsic, total, first, second, total, *modifiers)
        return b.unpack(total)


@functools.cache
def _quad_layouts(depth: int) -> tuple[Layout, Layout]:
    right = layout(depth, lambda index, lane: Place(lane % 4 + lane // 16 * 4, lane // 4 % 4 * depth + index))
    return _whole_rows(depth, lambda i: i), right


class VectorUnits(Unit):
    """Dot products or multiply-adds. Accumulators stay as PTX has them; a lane gathers its two rows of each factor."""

    is_matrix_hardware = False

    def __init__(self, target: Target) -> None:
        instructions = {
            ("s8", "s8"): Instruction("amdgcn.sdot4", I32),  # `native_arithmetic` expands these where they are missing
            ("u8", "u8"): Instruction("amdgcn.udot4", I32),
            ("f32", "f32"): Instruction("fma", F32),
            ("f64", "f64"): Instruction("fma", F64),
        }
        if target.dot_products:
            instructions["f16", "f16"] = Instruction("amdgcn.fdot2", vector(F16, 2))
        self.instructions = instructions

    def layouts(self, depth: int, from_memory: bool) -> tuple[Layout, Layout]:
        return _vector_layouts(depth)

    def multiply_add(self, b: Builder, product: Product, factors: Factors, sums: list[Value]) -> list[Value]:
        intrinsic, type = self.instructions[factors.types]
        words = len(factors.left) // 2
        rows, columns = (
            [[b.bitcast(word, type) for word in factors.convert(line, side)] for line in (all[:words], all[words:])]
            for side, all in enumerate((factors.left, factors.right))
        )
        totals = []
        for total, (row, column) in zip(sums, itertools.product(rows, columns), strict=True):
            for x, y in zip(row, column, strict=True):
                if intrinsic == "fma":
                    total = b.fma(x, y, total, FloatMode(product.rounding))
                else:
                    total = b.intrinsic(intrinsic, total.type, x, y, total, _FALSE)
            totals.append(total)
        return totals


@functools.cache
def _vector_layouts(depth: int) -> tuple[Layout, Layout]:
    words = 4 * depth
    left = layout(2 * words, lambda index, lane: Place(index // words * 8 + lane // 4, index % words))
    return left, layout(2 * words, lambda index, lane: Place(lane % 4 * 2 + index // words, index % words))
