"""Bitwise logic, shifts and byte permutations."""

from __future__ import annotations

from ptxc.ir import I32, Builder, Const, Value, integers, ops
from ptxc.ptx.forms.table import Modifiers, form

BITS = "b16 b32 b64"
BITWISE = {"and": ops.AND, "or": ops.OR, "xor": ops.XOR}

# For each mode of prmt, the selector that each value of the operand's two low bits stands for.
_MODE_SELECTORS = {
    "f4e": (0x3210, 0x4321, 0x5432, 0x6543),
    "b4e": (0x5670, 0x6701, 0x7012, 0x0123),
    "rc8": (0x0000, 0x1111, 0x2222, 0x3333),
    "ecl": (0x3210, 0x3211, 0x3222, 0x3333),
    "ecr": (0x0000, 0x1110, 0x2210, 0x3210),
    "rc16": (0x1010, 0x3232, 0x1010, 0x3232),
}


@form("and.T d = a, b", T=f"pred {BITS}")
@form("or.T d = a, b", T=f"pred {BITS}")
@form("xor.T d = a, b", T=f"pred {BITS}")
def lower_bitwise(b: Builder, m: Modifiers, x: Value, y: Value) -> Value:
    return b.binary(BITWISE[m["opcode"]], x, y)


@form("not.T d = a", T=f"pred {BITS}")
def lower_not(b: Builder, m: Modifiers, x: Value) -> Value:
    return b.not_(x)


@form("cnot.T d = a", T=BITS)
def lower_cnot(b: Builder, m: Modifiers, x: Value) -> Value:
    return b.resize(b.icmp("eq", x, 0), x.type)


@form("lop3.b32 d = a, b, c, #table")
def lower_lop3(b: Builder, m: Modifiers, x: Value, y: Value, z: Value, table: int) -> Value:
    return _truth_table(b, table & 0xFF, [x, y, z])


@form("lop3.BOOL.b32 d|p = a, b, c, #table, !q", BOOL="and or")
def lower_lop3_with_test(
    b: Builder, m: Modifiers, x: Value, y: Value, z: Value, table: int, other: Value
) -> tuple[Value, Value]:
    result = lower_lop3(b, m, x, y, z, table)
    return result, b.binary(BITWISE[m["BOOL"]], b.icmp("ne", result, 0), other)


def _truth_table(b: Builder, table: int, inputs: list[Value]) -> Value:
    """The first input chooses between the table's upper and lower half."""
    rows = 1 << len(inputs)
    if table in (0, (1 << rows) - 1):
        return Const(I32, -1 if table else 0)
    first, *rest = inputs
    full = (1 << rows // 2) - 1
    when_set, when_clear = table >> rows // 2, table & full
    if when_set == when_clear:
        return _truth_table(b, when_set, rest)
    if when_set == full:
        return b.or_(first, _truth_table(b, when_clear, rest))
    if when_set == 0:
        return b.and_(b.not_(first), _truth_table(b, when_clear, rest))
    if when_clear == full:
        return b.or_(b.not_(first), _truth_table(b, when_set, rest))
    return b.xor(b.and_(first, _truth_table(b, when_set ^ when_clear, rest)), _truth_table(b, when_clear, rest))


@form("shl.T d = a, b:u32", T=BITS)
def lower_shl(b: Builder, m: Modifiers, x: Value, count: Value) -> Value:
    return integers.shifted(b, ops.SHL, x, count)


@form("shr.T d = a, b:u32", T=f"{BITS} u16 u32 u64 s16 s32 s64")
def lower_shr(b: Builder, m: Modifiers, x: Value, count: Value) -> Value:
    return integers.shifted(b, ops.ASHR if m.type().signed else ops.LSHR, x, count)


@form("shf.SIDE.MODE.b32 d = a, b, c:u32", SIDE="l r", MODE="clamp wrap")
def lower_shf(b: Builder, m: Modifiers, low: Value, high: Value, count: Value) -> Value:
    wrapped = b.intrinsic(f"fsh{m['SIDE']}", I32, high, low, count)
    if m["MODE"] == "wrap":
        return wrapped
    return b.select(b.icmp("ult", count, 32), wrapped, low if m["SIDE"] == "l" else high)


@form("prmt.b32 d = a, b, c")
def lower_prmt(b: Builder, m: Modifiers, low: Value, high: Value, selector: Value) -> Value:
    """Each nibble of the selector picks a byte. With its top bit set, it picks that byte's sign, eight times."""
    nibbles = _nibbles_to_bytes(b, selector)
    picked = b.intrinsic("amdgcn.perm", I32, high, low, b.and_(nibbles, 0x07070707))
    wants_sign = b.and_(b.lshr(nibbles, 3), 0x01010101)
    if isinstance(wants_sign, Const) and wants_sign.bits == 0:
        return picked
    signs = b.and_(b.lshr(picked, 7), wants_sign)
    return b.or_(b.and_(picked, b.not_(_fill_bytes(b, wants_sign))), _fill_bytes(b, signs))


@form("prmt.b32.MODE d = a, b, c", MODE=" ".join(_MODE_SELECTORS))
def lower_prmt_mode(b: Builder, m: Modifiers, low: Value, high: Value, choice: Value) -> Value:
    selectors = [_nibbles_to_bytes(b, Const(I32, selector)) for selector in _MODE_SELECTORS[m["MODE"]]]
    odd, upper = (b.icmp("ne", b.and_(choice, bit), 0) for bit in (1, 2))
    selector = b.select(upper, b.select(odd, selectors[3], selectors[2]), b.select(odd, selectors[1], selectors[0]))
    return b.intrinsic("amdgcn.perm", I32, high, low, selector)


def _nibbles_to_bytes(b: Builder, selector: Value) -> Value:
    """The four low nibbles, one a byte."""
    pairs = b.or_(b.and_(selector, 0xFF), b.shl(b.and_(selector, 0xFF00), 8))
    return b.or_(b.and_(pairs, 0x000F000F), b.shl(b.and_(pairs, 0x00F000F0), 4))


def _fill_bytes(b: Builder, ones: Value) -> Value:
    """Each byte that is 1 becomes 0xFF."""
    return b.sub(b.shl(ones, 8), ones)
