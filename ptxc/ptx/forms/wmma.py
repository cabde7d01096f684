"""`wmma`, as tiles and 16 x 8 products.

PTX leaves the fragments' layout open, but programs index them all the same, so they are laid out as on sm_80:

- A is blocks of 16 rows, B is blocks of 8 columns, and C is the 16 x 8 blocks, each block as `mma` holds it.
- An f16 factor repeats to fill its eight registers.
- m8n32k16 is m32n8k16 transposed, with the roles of A and B exchanged.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from ptxc.ir import I16, I32, I64, Builder, Const, Value, ops
from ptxc.ir.ops import Access, Tiles
from ptxc.ir.types import array, integer, vector
from ptxc.ptx.forms.matrix_moves import order_across_lanes
from ptxc.ptx.forms.mma import ELEMENT_BITS, ROUNDINGS, multiply_add, register_type, tile_width
from ptxc.ptx.forms.table import Modifiers, form
from ptxc.ptx.operands import PtxBuilder

_SPACES = "global shared shared::cta"
_EITHER = "row col"


class _Shape(NamedTuple):
    """As it is computed, with `rows` no fewer than `columns`."""

    rows: int
    columns: int
    depth: int
    exchanged: bool

    @classmethod
    def named(cls, name: str) -> _Shape:
        m, n, k = map(int, re.findall(r"\d+", name))
        return cls(max(m, n), min(m, n), k, m < n)

    def tiles(self, matrix: str, element: str) -> list[tuple[int, int]]:
        """Of the factor "a" or "b": each tile's first line, and where it starts along K."""
        starts = range(0, self.depth, tile_width(element))
        if (matrix == "a") == self.exchanged or self.rows == 8:
            return [(line, k) for line in range(0, self.columns, 8) for k in starts]
        return [(block + line, k) for block in range(0, self.rows, 16) for k in starts for line in (0, 8)]

    def factor_registers(self, matrix: str, element: str) -> int:
        return 8 if element == "f16" else len(self.tiles(matrix, element))

    def sum_registers(self, element: str) -> int:
        return self.rows * self.columns // (64 if element == "f16" else 32)


def _stride_in_bytes(b: Builder, m: Modifiers, address: Value, stride: Value | None, packed: int) -> Value:
    elements = b.resize(stride or Const(I32, packed), integer(address.type.bits))
    bits = ELEMENT_BITS[m["T"]]
    return b.mul(elements, bits // 8) if bits >= 8 else b.lshr(elements, (8 // bits).bit_length() - 1)


def lower_load_factor(b: PtxBuilder, m: Modifiers, address: Value, stride: Value | None) -> list[Value]:
    shape, matrix, bits = _Shape.named(m["SHAPE"]), m["MATRIX"], ELEMENT_BITS[m["T"]]
    tiles = shape.tiles(matrix, m["T"])
    transposed = (m["LAYOUT"] == "row") != (matrix == "a")
    origins = tuple((k, line * bits // 8) if transposed else (line, k * bits // 8) for line, k in tiles)
    stride = _stride_in_bytes(b, m, address, stride, tiles[-1][0] + 8 if transposed else shape.depth)
    word, count = I64 if bits == 64 else I32, shape.factor_registers(matrix, m["T"])
    align = min(16, count * word.size)  # PTX aligns each row as a whole fragment
    loaded = b.emit(ops.LOAD_TILES, array(word, len(tiles)), [address, stride], Tiles(bits, transposed, align, origins))
    return b.unpack(loaded) * (count // len(tiles))


def _sum_addresses(b: Builder, m: Modifiers, address: Value, stride: Value | None) -> Iterator[list[Value]]:
    """For each two neighbours of this lane's fragment: one address if they are neighbours in memory, or else two."""
    shape, size = _Shape.named(m["SHAPE"]), ELEMENT_BITS[m["T"]] // 8
    by_rows = (m["LAYOUT"] == "row") != shape.exchanged
    stride = _stride_in_bytes(b, m, address, stride, shape.columns if by_rows else shape.rows)
    down, across = (stride, Const(stride.type, size)) if by_rows else (Const(stride.type, size), stride)
    lane = b.resize(b.special("laneid"), stride.type)
    first = b.ptradd(address, b.add(b.mul(b.lshr(lane, 2), down), b.mul(b.shl(b.and_(lane, 3), 1), across)))
    for column, row in itertools.product(range(0, shape.columns, 8), range(0, shape.rows, 8)):
        columns = (column,) if by_rows else (column, column + 1)
        yield [b.ptradd(b.ptradd(first, b.mul(down, row)), b.mul(across, each)) for each in columns]


def lower_load_sum(b: PtxBuilder, m: Modifiers, address: Value, stride: Value | None) -> list[Value]:
    element, registers = integer(ELEMENT_BITS[m["T"]]), []
    order_across_lanes(b)
    for addresses in _sum_addresses(b, m, address, stride):
        if len(addresses) == 1:
            pair = b.load(vector(element, 2), addresses[0], Access(element.size))
        else:
            pair = b.pack([b.load(element, each) for each in addresses])
        registers += [pair] if element is I16 else b.unpack(pair)
    order_across_lanes(b)
    return registers


def lower_store_sum(b: PtxBuilder, m: Modifiers, address: Value, registers: list[Value], stride: Value | None) -> None:
    element = integer(ELEMENT_BITS[m["T"]])
    if element is I16:
        pairs = [b.bitcast(register, vector(I16, 2)) for register in registers]
    else:
        pairs = [b.pack(registers[i : i + 2]) for i in range(0, len(registers), 2)]
    order_across_lanes(b)
    for addresses, pair in zip(_sum_addresses(b, m, address, stride), pairs, strict=True):
        for each, value in zip(addresses, [pair] if len(addresses) == 1 else b.unpack(pair), strict=True):
            b.store(each, value, Access(element.size))
    order_across_lanes(b)


def lower_wmma(b: PtxBuilder, m: Modifiers, left: list[Value], right: list[Value], addend: list[Value]) -> list[Value]:
    shape = _Shape.named(m["SHAPE"])
    if shape.rows == 8:
        return multiply_add(b, m, left, right, addend)
    if shape.exchanged:
        left, right = right, left
    tiles, half = shape.depth // tile_width(m.get("A", "f16")), len(addend) // 2
    result = []
    for block in range(2):
        down, across = (block, 0) if shape.rows == 32 else (0, block)
        factors = left[2 * tiles * down :][: 2 * tiles], right[tiles * across :][:tiles]
        result += multiply_add(b, m, *factors, addend[half * block :][:half])
    return result


def _define_factors(name: str, elements: str) -> None:
    element = elements.split()[0]
    for matrix, along_k in (("a", "row"), ("b", "col")):
        registers = f"{register_type(element)}*{_Shape.named(name).factor_registers(matrix, element)}"
        pattern = f"wmma.load.MATRIX.sync{{.aligned}}.LAYOUT.SHAPE{{.SPACE}}.T d:{registers} = [a], stride:b32?"
        layouts = _EITHER if ELEMENT_BITS[element] >= 8 else along_k
        form(pattern, MATRIX=matrix, LAYOUT=layouts, SHAPE=name, SPACE=_SPACES, T=elements)(lower_load_factor)


def _define_sums(names: str, element: str) -> None:
    registers = f"{register_type(element)}*{_Shape.named(names.split()[0]).sum_registers(element)}"
    rest = "sync{.aligned}.LAYOUT.SHAPE{.SPACE}.T"
    for pattern, lower in (
        (f"wmma.load.c.{rest} d:{registers} = [a], stride:b32?", lower_load_sum),
        (f"wmma.store.d.{rest} [a], r:{registers}, stride:b32?", lower_store_sum),
    ):
        form(pattern, LAYOUT=_EITHER, SHAPE=names, SPACE=_SPACES, T=element)(lower)


def _define_product(name: str, element: str, result: str, addend: str, modifiers: str, **choices: str) -> None:
    shape, whole_bytes = _Shape.named(name), ELEMENT_BITS[element] >= 8
    a, b = (f"{register_type(element)}*{shape.factor_registers(matrix, element)}" for matrix in "ab")
    d, c = (f"{register_type(type)}*{shape.sum_registers(type)}" for type in (result, addend))
    choices |= {"AL": _EITHER if whole_bytes else "row", "BL": _EITHER if whole_bytes else "col"}
    if element != "f16":
        choices |= {"A": element, "B": element}
    pattern = f"wmma.mma.sync{{.aligned}}.AL.BL.SHAPE{modifiers} d:{d} = a:{a}, b:{b}, c:{c}"
    form(pattern, raw=False, valid=None, SHAPE=name, D=result, C=addend, **choices)(lower_wmma)


def _define_all() -> None:
    depth_16, typed = "m16n16k16 m32n8k16 m8n32k16", ".D.A.B.C"
    for name in depth_16.split():
        for elements in ("f16", "bf16", "s8 u8"):
            _define_factors(name, elements)
        for result, addend in itertools.product(("f16", "f32"), repeat=2):
            _define_product(name, "f16", result, addend, ".D.C")
        _define_product(name, "bf16", "f32", "f32", typed)
        for element in ("s8", "u8"):
            _define_product(name, element, "s32", "s32", typed + "{.satfinite}")
    for name, elements in (("m16n16k8", "tf32"), ("m8n8k4", "f64"), ("m8n8k32", "s4 u4"), ("m8n8k128", "b1")):
        _define_factors(name, elements)
    _define_product("m16n16k8", "tf32", "f32", "f32", typed)
    _define_product("m8n8k4", "f64", "f64", "f64", "{.RND}" + typed, RND=ROUNDINGS)
    for element in ("s4", "u4"):
        _define_product("m8n8k32", element, "s32", "s32", typed + "{.satfinite}")
    _define_product("m8n8k128", "b1", "s32", "s32", typed + ".OP.popc", OP="xor and")
    for names, element in ((depth_16, "f16"), (f"{depth_16} m16n16k8", "f32"), (depth_16, "s32")):
        _define_sums(names, element)
    _define_sums("m8n8k4", "f64")
    _define_sums("m8n8k32 m8n8k128", "s32")


_define_all()
