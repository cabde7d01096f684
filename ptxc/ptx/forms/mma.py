"""`mma.sync`. In every shape but Volta's, each register of A and B is one tile, as `ptxc.ir.ops` defines it."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, cast

from ptxc.diagnostics.catalog import matrix as codes
from ptxc.ir import F16, F32, I16, I32, Builder, Const, Value, ops
from ptxc.ir.ops import Product, Rounding
from ptxc.ir.types import array
from ptxc.ptx.forms.table import Choices, Modifiers, form
from ptxc.ptx.operands import PtxBuilder

ELEMENT_BITS = {
    **{"b1": 1, "s4": 4, "u4": 4, "s8": 8, "u8": 8, "e4m3": 8, "e5m2": 8},
    **{"f16": 16, "bf16": 16, "tf32": 32, "f32": 32, "s32": 32, "f64": 64},
}
ROUNDINGS = "rn rz rm rp"


def tile_width(element: str) -> int:
    """In elements."""
    return max(128 // ELEMENT_BITS[element], 4)


def register_type(element: str) -> str:
    return element if element in ("f32", "s32", "f64") else "b32"


def multiply_add(
    b: Builder, m: Modifiers, left: Sequence[Value], right: Sequence[Value], addend: Sequence[Value]
) -> list[Value]:
    """A product of 16 x 8, or of 8 x 8 if A has no more tiles than B. The modifiers A to D name the types."""
    left, right, addend = ([b.as_bits(value) for value in values] for values in (left, right, addend))
    word = left[0].type
    if len(left) == len(right):
        twice = [tile for tile in left for _ in range(2)]
        return multiply_add(b, m, twice, right, [*addend, Const(word, 0), Const(word, 0)])[:2]
    if m.get("OP") == "xor":  # bits differ where one is set and the other is clear
        left, right = [*left, *map(b.not_, left)], [*map(b.not_, right), *right]
    factors = m.get("A", "f16"), m.get("B", "f16")
    product = Product(*factors, m["C"] == "f16", m["D"] == "f16", cast(Rounding, m.get("RND", "rn")))
    start = [Const(I32, 0)] * len(addend) if "satfinite" in m else addend
    result = b.unpack(b.emit(ops.MMA, array(word, 2 if product.half_result else 4), [*left, *right, *start], product))
    if "satfinite" in m:  # the products alone cannot overflow
        return [b.intrinsic("sadd.sat", I32, *terms) for terms in zip(result, addend, strict=True)]
    return result


def lower_mma(b: PtxBuilder, m: Modifiers, left: list[Value], right: list[Value], addend: list[Value]) -> list[Value]:
    return multiply_add(b, m, left, right, addend)


def _define(
    shapes: str, factors: str, result: str, addend: str | None = None, before: str = "", after: str = "", **choices: Any
) -> None:
    element, addend = factors.split()[0], addend or result
    for shape in shapes.split():
        halves, tiles = 2 if shape.startswith("m16") else 1, int(shape.partition("k")[2]) // tile_width(element)
        d, c = (f"{register_type(type)}*{halves * (1 if type == 'f16' else 2)}" for type in (result, addend))
        word = register_type(element)
        operands = f"d:{d} = a:{word}*{halves * tiles}, b:{word}*{tiles}, c:{c}"
        pattern = f"mma.sync.aligned.{shape}.row.col{before}.D.A.B.C{after} {operands}"
        form(pattern, valid=_is_row_col, D=result, A=factors, B=factors, C=addend, **choices)(lower_mma)


def _is_row_col(m: Modifiers) -> bool:
    """Modifiers are matched in any order, but `.col.row` would be another product."""
    return [word for word in m if word in ("row", "col")] == ["row", "col"]


for _sum in ("f16", "f32"):
    _define("m16n8k8 m16n8k16", "f16", _sum)
    _define("m16n8k16 m16n8k32", "e4m3 e5m2", _sum)
_define("m16n8k8 m16n8k16", "bf16", "f32")
_define("m16n8k4 m16n8k8", "tf32", "f32")
_define("m8n8k4 m16n8k4 m16n8k8 m16n8k16", "f64", "f64", after="{.RND}", RND=ROUNDINGS)
_define("m8n8k16 m16n8k16 m16n8k32", "s8 u8", "s32", before="{.satfinite}")
_define("m8n8k32 m16n8k32 m16n8k64", "s4 u4", "s32", before="{.satfinite}")
_define("m8n8k128 m16n8k128 m16n8k256", "b1", "s32", after=".OP.popc", OP="xor and")

_VOLTA = "mma.sync.aligned.m8n8k4.AL.BL.D.A.B.C"
_VOLTA_CHOICES: Choices = {"AL": "row col", "BL": "row col", "A": "f16", "B": "f16"}


@form(f"{_VOLTA} d:b32*4 = a:b32*2, b:b32*2, c:b32*4", D="f16", C="f16", **_VOLTA_CHOICES)
@form(f"{_VOLTA} d:f32*8 = a:b32*2, b:b32*2, c:b32*4", D="f32", C="f16", **_VOLTA_CHOICES)
@form(f"{_VOLTA} d:f32*8 = a:b32*2, b:b32*2, c:f32*8", D="f32", C="f32", **_VOLTA_CHOICES)
def lower_volta(b: PtxBuilder, m: Modifiers, left: list[Value], right: list[Value], addend: list[Value]) -> list[Value]:
    """Four products of 8 x 8, each on one quad of the warp's lower half and the same quad of its upper half."""
    b.remark(
        codes.VECTOR_FALLBACK, "`mma.m8n8k4` on f16 fits no AMD matrix instruction, so it runs on the vector units"
    )
    quads = _QuadPairs(b)
    sums = []
    for index in range(8):
        row, column = quads.place(index, m["D"])
        if m["C"] == "f32":
            total = addend[index]
        else:
            pair = addend[index // 4 * 2 :][:2]
            total = quads.element(pair, row, b.and_(column, 3))
        for k in range(4):
            x = quads.factor(left, row, k, along_k=m["AL"] == "row")
            total = b.fma(x, quads.factor(right, column, k, along_k=m["BL"] == "col"), total)
        sums.append(total)
    if m["D"] == "f32":
        return sums
    return [b.pack([b.cast(ops.FPTRUNC, total, F16) for total in sums[i : i + 2]]) for i in range(0, 8, 2)]


class _QuadPairs:
    """The eight lanes of one of Volta's products, numbered 0 to 7."""

    def __init__(self, b: Builder) -> None:
        self._b = b
        lane = b.special("laneid")
        self._first = b.and_(lane, 12)
        self._own = b.or_(b.and_(lane, 3), b.and_(b.lshr(lane, 2), 4))

    def place(self, index: int, type: str) -> tuple[Value, Value]:
        """The row and the column of one of this lane's results."""
        b = self._b
        if type == "f16":
            return self._own, Const(I32, index)
        return b.or_(b.and_(self._own, 5), index & 2), b.or_(b.and_(self._own, 2), index & 5)

    def factor(self, registers: Sequence[Value], line: Value, k: int, *, along_k: bool) -> Value:
        """An element of a row of A or a column of B."""
        b = self._b
        if along_k:
            return self.element(registers, line, Const(I32, k))
        return self.element(registers, b.or_(b.and_(line, 4), k), b.and_(line, 3))

    def element(self, registers: Sequence[Value], member: Value, index: Value) -> Value:
        """One of the four f16 in a member's two registers, as f32."""
        b = self._b
        lane = b.or_(self._first, b.or_(b.and_(member, 3), b.shl(b.and_(member, 4), 2)))
        read = functools.partial(read_lane, b, lane=lane)
        word = b.select(b.icmp("ult", index, 2), read(registers[0]), read(registers[1]))
        half = b.resize(b.lshr(word, b.shl(b.and_(index, 1), 4)), I16)
        return b.cast(ops.FPEXT, b.bitcast(half, F16), F32)


def read_lane(b: Builder, value: Value, lane: Value) -> Value:
    return b.emit(ops.SHUFFLE, I32, [value, lane, Const(I32, 31), Const(I32, -1)], "idx")
