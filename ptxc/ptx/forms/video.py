"""The video instructions: arithmetic on the bytes and half-words of a register, singly or side by side.

These forms are raw because their operands carry selectors, as in `r1.b0`.

The single ones follow results recorded on sm_90, where NVIDIA expands each into ordinary instructions. Those depart
from the manual once a value leaves its range; the comments say where.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from ptxc.diagnostics.catalog import ptx as codes
from ptxc.ir import I32, I64, Type, Value, integers, ops
from ptxc.ir.types import integer, integer_range
from ptxc.ptx.forms.table import Modifiers, form
from ptxc.ptx.operands import PtxBuilder
from ptxc.ptx.syntax import Name, Negated, Operand
from ptxc.ptx.types import U32

_SIGN = "u32 s32"
_TESTS = "eq ne lt le gt ge"
_SECOND = "add min max"

_NONE = ""
_PART = "b[0-3]|h[01]"
# By the number of lanes: the selectors of sources, those of the result, and what the absent ones stand for.
_LANE_SOURCES = {2: "h[0-3]{2}", 4: "b[0-7]{4}"}
_LANE_RESULTS = {2: "h(1|0|10)", 4: "b(?=.)3?2?1?0?"}
_IN_ORDER = {2: ("h10", "h32"), 4: ("b3210", "b7654")}


def _check_count(b: PtxBuilder, m: Modifiers, operands: Sequence[Operand], wanted: int) -> None:
    if len(operands) != wanted:
        raise b.error(codes.OPERAND_COUNT, f"this `{m['opcode']}` takes {wanted} operands, not {len(operands)}")


def _selector(b: PtxBuilder, node: Operand, allowed: str) -> tuple[Operand, str]:
    """The operand without its selector, and the selector if it has one."""
    if not isinstance(node, Name) or not node.suffix[1:].isdigit():
        return node, _NONE
    if not re.fullmatch(allowed, node.suffix):
        raise b.error(codes.BAD_OPERAND, f"the selector `.{node.suffix}` is not allowed here", node)
    return Name(node.text), node.suffix


def _place(part: str) -> tuple[int, int]:
    """The position and the width of a byte, a half-word or the whole word."""
    width = {"b": 8, "h": 16}.get(part[:1], 32)
    return width * int(part[1:] or 0), width


def _field(b: PtxBuilder, word: Value, part: str, type: Type, *, signed: bool) -> Value:
    position, width = _place(part)
    return b.resize(b.resize(b.lshr(word, position), integer(width)), type, signed=signed)


def _source(b: PtxBuilder, node: Operand, type: Type, *, signed: bool) -> Value:
    node, part = _selector(b, node, _PART)
    return _field(b, b.value(node, U32), part, type, signed=signed)


def _merge(b: PtxBuilder, word: Value, part: str, value: Value) -> Value:
    position, width = _place(part)
    mask = ((1 << width) - 1) << position
    return b.or_(b.and_(word, ~mask), b.and_(b.shl(b.resize(value, I32), position), mask))


def _is_signed(m: Modifiers, slot: str) -> bool:
    return m.get(slot) == "s32"


def _operate(b: PtxBuilder, m: Modifiers, x: Value, y: Value) -> Value:
    """The operands are signed, and wide enough that nothing overflows."""
    name = m["opcode"].removeprefix("v").rstrip("24")
    if name == "set":
        return b.resize(b.icmp(m["CMP"] if m["CMP"] in ("eq", "ne") else "s" + m["CMP"], x, y), x.type)
    if name in ("min", "max"):
        result = b.intrinsic(f"s{name}", x.type, x, y)
    elif name in ("shl", "shr"):
        count = integers.minimum(b, y, 32) if m["MODE"] == "clamp" else b.and_(y, 31)
        result = b.binary(ops.SHL if name == "shl" else ops.ASHR, x, count)
    else:
        result = b.add(x, y) if name in ("add", "avrg") else b.sub(x, y)
    if name == "absdiff":
        result = integers.absolute(b, result)
    elif name == "avrg":
        result = b.ashr(b.add(result, b.resize(b.icmp("sge", result, 0), result.type)), 1)
    return result


def _wrapped(b: PtxBuilder, x: Value, width: int) -> Value:
    return b.ashr(b.shl(x, x.type.bits - width), x.type.bits - width)


def _saturated(b: PtxBuilder, m: Modifiers, x: Value, width: int) -> Value:
    signed = _is_signed(m, "D")
    if m["opcode"] in ("vshl", "vshr"):  # to the whole word even when merged, and from only 34 bits
        return _wrapped(b, integers.clamped(b, _wrapped(b, x, 34), *integer_range(32, signed=signed)), 32)
    low, high = integer_range(width, signed=signed)
    if width < 32:  # a negative value counts as a large one
        return b.intrinsic("umin", I64, x, b.const(I64, high))
    return integers.clamped(b, x, low, high) if signed else integers.maximum(b, x, 0, signed=True)  # no upper limit


@form("vadd.D.A.B{.sat}{.OP2} d, a, b, c?", raw=True, OP2=_SECOND, D=_SIGN, A=_SIGN, B=_SIGN)
@form("vsub.D.A.B{.sat}{.OP2} d, a, b, c?", raw=True, OP2=_SECOND, D=_SIGN, A=_SIGN, B=_SIGN)
@form("vabsdiff.D.A.B{.sat}{.OP2} d, a, b, c?", raw=True, OP2=_SECOND, D=_SIGN, A=_SIGN, B=_SIGN)
@form("vmin.D.A.B{.sat}{.OP2} d, a, b, c?", raw=True, OP2=_SECOND, D=_SIGN, A=_SIGN, B=_SIGN)
@form("vmax.D.A.B{.sat}{.OP2} d, a, b, c?", raw=True, OP2=_SECOND, D=_SIGN, A=_SIGN, B=_SIGN)
@form("vshl.D.A.u32{.sat}.MODE{.OP2} d, a, b, c?", raw=True, OP2=_SECOND, MODE="clamp wrap", D=_SIGN, A=_SIGN)
@form("vshr.D.A.u32{.sat}.MODE{.OP2} d, a, b, c?", raw=True, OP2=_SECOND, MODE="clamp wrap", D=_SIGN, A=_SIGN)
@form("vset.A.B.CMP{.OP2} d, a, b, c?", raw=True, OP2=_SECOND, CMP=_TESTS, A=_SIGN, B=_SIGN)
def lower_scalar(b: PtxBuilder, m: Modifiers, *operands: Operand) -> None:
    """The fourth operand is that of a second operation, or the word into which a part of the result is merged."""
    destination, part = _selector(b, operands[0], _NONE if "OP2" in m else _PART) if operands else (Name("_"), _NONE)
    _check_count(b, m, operands, 4 if part or "OP2" in m else 3)
    x, y = (_source(b, node, I64, signed=_is_signed(m, slot)) for node, slot in zip(operands[1:3], "AB", strict=True))
    result = _operate(b, m, x, y)
    if "sat" in m:
        result = _saturated(b, m, result, _place(part)[1])
    if m["opcode"] in ("vadd", "vsub"):
        result = _wrapped(b, result, 32)
    if part:  # `.h1` takes the result's own upper half
        result = _merge(b, b.value(operands[3], U32), part, b.lshr(result, 16) if part == "h1" else result)
    elif "OP2" in m:
        signed = _is_signed(m, "D" if "D" in m else "A")
        other = b.resize(b.value(operands[3], U32), I64, signed=signed)
        extreme = ("s" if signed else "u") + m["OP2"]
        result = b.add(result, other) if m["OP2"] == "add" else b.intrinsic(extreme, I64, result, other)
    b.assign(destination, b.resize(result, I32), U32)


@form("vmad.D.A.B{.po}{.sat}{.SCALE} d, a, b, c", raw=True, SCALE="shr7 shr15", D=_SIGN, A=_SIGN, B=_SIGN)
def lower_vmad(b: PtxBuilder, m: Modifiers, *operands: Operand) -> None:
    _check_count(b, m, operands, 4)
    (x, minus_x), (y, minus_y), (z, minus_z) = map(_without_minus, operands[1:])
    negates_product = minus_x != minus_y
    if ("po" in m and (minus_x or minus_y or minus_z)) or (negates_product and minus_z):
        raise b.error(codes.BAD_OPERAND, "`vmad` takes at most one of `.po`, a negated product and a negated addend")
    signed = _is_signed(m, "A") or _is_signed(m, "B") or negates_product or minus_z
    # Every whole word counts as signed, whatever its type.
    factors = _source(b, x, I32, signed=_is_signed(m, "A")), _source(b, y, I32, signed=_is_signed(m, "B"))
    first, second, addend = (b.resize(word, I64, signed=True) for word in (*factors, b.value(z, U32)))
    product = b.mul(first, second)
    if negates_product or minus_z:
        result = b.sub(product, addend) if minus_z else b.sub(addend, product)
    else:
        result = b.add(b.add(product, addend), "po" in m)
    result = (b.ashr if signed else b.lshr)(result, int(m.get("SCALE", "shr0")[3:]))
    if "sat" in m:
        result = integers.clamped(b, result, *integer_range(32, signed=signed))
    b.assign(operands[0], b.resize(result, I32), U32)


def _without_minus(node: Operand) -> tuple[Operand, bool]:
    return (node.operand, True) if isinstance(node, Negated) and node.operator == "-" else (node, False)


def lower_lanes(b: PtxBuilder, m: Modifiers, *operands: Operand) -> None:
    """The lanes that the result's selector names are summed onto the fourth operand, or merged into it."""
    _check_count(b, m, operands, 4)
    count = int(m["opcode"][-1])
    destination, mask = _selector(b, operands[0], _LANE_RESULTS[count])
    (x, x_lanes), (y, y_lanes) = (_selector(b, node, _LANE_SOURCES[count]) for node in operands[1:3])
    first, second = _IN_ORDER[count]
    mask, x_lanes, y_lanes = mask or first, x_lanes or first, y_lanes or second
    words, result = (b.value(x, U32), b.value(y, U32)), b.value(operands[3], U32)
    if _is_sum_of_differences(m) and (mask, x_lanes, y_lanes) == (first, first, second):
        b.assign(destination, b.intrinsic(f"amdgcn.sad.u{32 // count}", I32, *words, result), U32)
        return
    for lane in map(int, mask[1:]):
        inputs = []
        for lanes, slot in ((x_lanes, "A"), (y_lanes, "B")):
            word, index = divmod(int(lanes[count - lane]), count)
            inputs.append(_field(b, words[word], f"{mask[0]}{index}", I32, signed=_is_signed(m, slot)))
        value = _operate(b, m, inputs[0], inputs[1])
        if m.get("END") == "sat":
            value = integers.clamped(b, value, *integer_range(32 // count, signed=_is_signed(m, "D")))
        result = b.add(result, value) if m.get("END") == "add" else _merge(b, result, f"{mask[0]}{lane}", value)
    b.assign(destination, result, U32)


def _is_sum_of_differences(m: Modifiers) -> bool:
    return m["opcode"].startswith("vabsdiff") and (m.get("END"), m["A"], m["B"]) == ("add", "u32", "u32")


for _count in (2, 4):
    for _name in ("vadd", "vsub", "vavrg", "vabsdiff", "vmin", "vmax"):
        form(f"{_name}{_count}.D.A.B{{.END}} d, a, b, c", raw=True, END="sat add", D=_SIGN, A=_SIGN, B=_SIGN)(
            lower_lanes
        )
    form(f"vset{_count}.A.B.CMP{{.END}} d, a, b, c", raw=True, END="add", CMP=_TESTS, A=_SIGN, B=_SIGN)(lower_lanes)
