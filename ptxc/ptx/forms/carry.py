"""Extended-precision arithmetic, through the carry flag.

NVIDIA's hardware subtracts by adding the complement, so after a subtraction the flag is 1 for *no* borrow. The manual
says otherwise; the difference shows in chains that mix additions and subtractions.
"""

from __future__ import annotations

from ptxc.ir import I1, Builder, Value
from ptxc.ir.types import struct
from ptxc.ptx.forms.integer import lower_mul
from ptxc.ptx.forms.table import Modifiers, form

_TYPES = "u32 s32 u64 s64"


@form("add.cc.T d = a, b", T=_TYPES)
@form("addc{.cc}.T d = a, b", T=_TYPES)
@form("sub.cc.T d = a, b", T=_TYPES)
@form("subc{.cc}.T d = a, b", T=_TYPES)
def lower_chained(b: Builder, m: Modifiers, x: Value, y: Value) -> Value:
    flag = b.named_variable("carry", I1)
    subtracts = m["opcode"].startswith("sub")
    name = "usub.with.overflow" if subtracts else "uadd.with.overflow"
    # LLVM joins two overflowing steps and their `or` into one instruction with a carry.
    result, carry = b.unpack(b.intrinsic(name, struct(x.type, I1), x, y))
    if m["opcode"].endswith("c"):
        incoming = b.resize(b.xor(b.read(flag), subtracts), x.type)
        result, second_carry = b.unpack(b.intrinsic(name, struct(x.type, I1), result, incoming))
        carry = b.or_(carry, second_carry)
    if "cc" in m:
        b.write(flag, b.xor(carry, subtracts))
    return result


@form("mad.HALF.cc.T d = a, b, c", HALF="lo hi", T=_TYPES)
@form("madc.HALF{.cc}.T d = a, b, c", HALF="lo hi", T=_TYPES)
def lower_chained_mad(b: Builder, m: Modifiers, x: Value, y: Value, addend: Value) -> Value:
    return lower_chained(b, m, lower_mul(b, m, x, y), addend)
