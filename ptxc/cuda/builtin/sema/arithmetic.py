"""The built-in operators, on rvalues.

Where C++ leaves a result undefined, it is NVIDIA's: signed arithmetic wraps, a shift by the width or more loses every
bit, and a division by zero has a value.
"""

from __future__ import annotations

from ptxc import ir
from ptxc.cuda.builtin.refusal import Refusal, ill_formed
from ptxc.cuda.builtin.sema import conversions
from ptxc.cuda.builtin.sema.context import Context, Operand
from ptxc.cuda.builtin.sema.layout import size_of
from ptxc.cuda.builtin.sema.types import (
    BOOL,
    CONST,
    FLOAT,
    LONG,
    NULLPTR,
    Enum,
    Number,
    Pointer,
    Type,
    as_number,
    common_type,
    is_arithmetic,
    is_integral,
    spelled,
)
from ptxc.ir import I1, I32, I64, Const, Value, integers, ops
from ptxc.ir.ops import FloatMode
from ptxc.ir.types import integer

_RELATIONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_FLOAT = {"+": ops.FADD, "-": ops.FSUB, "*": ops.FMUL, "/": ops.FDIV}
_WRAPPING = {"+": ops.ADD, "-": ops.SUB, "*": ops.MUL}
_BITWISE = {"&": ops.AND, "|": ops.OR, "^": ops.XOR}
_DIVISIONS = {("/", True): ops.SDIV, ("/", False): ops.UDIV, ("%", True): ops.SREM, ("%", False): ops.UREM}


def _invalid(symbol: str, *operands: Operand) -> Refusal:
    types = " and ".join(f"`{spelled(operand.type)}`" for operand in operands)
    return ill_formed(f"`{symbol}` cannot be applied to {types}")


def promote(cx: Context, operand: Operand) -> tuple[Number, Value]:
    type = conversions.promoted_type(operand)
    return type, operand.value if type is operand.type else conversions.changed(cx, operand, type)


def unary(cx: Context, symbol: str, operand: Operand) -> Operand:
    if symbol == "+" and isinstance(operand.type, Pointer):
        return operand
    if not is_arithmetic(operand.type) or (symbol == "~" and not is_integral(operand.type)):
        raise _invalid(symbol, operand)
    type, value = promote(cx, operand)
    if symbol == "~":
        value = cx.b.not_(value)
    elif symbol == "-":
        value = (
            cx.build(ops.FNEG, type.ir, [conversions.flushed(cx, value)])
            if type.is_float
            else _integers(cx, "-", type, Const(type.ir, 0), value)
        )
    return Operand(type, value)


def binary(cx: Context, symbol: str, left: Operand, right: Operand) -> Operand:
    if is_arithmetic(left.type) and is_arithmetic(right.type):
        return _on_numbers(cx, symbol, left, right)
    if symbol in _RELATIONS:
        if isinstance(left.type, Enum) and left.type is right.type:
            return _compared(cx, symbol, left.value, right.value, signed=left.type.underlying.is_signed)
        if type := common_pointer(left, right):
            one, other = (conversions.changed(cx, operand, type) for operand in (left, right))
            return _compared(cx, symbol, one, other, signed=False)
    elif symbol in "+-":
        base, index = (right, left) if symbol == "+" and isinstance(right.type, Pointer) else (left, right)
        if isinstance(base.type, Pointer) and is_index(index):
            return Operand(base.type, stepped(cx, base.value, base.type.to, index, backward=symbol == "-"))
        if (
            symbol == "-"
            and isinstance(left.type, Pointer)
            and isinstance(right.type, Pointer)
            and left.type.to == right.type.to
        ):
            distance = cx.b.sub(*(cx.build(ops.PTRTOINT, I64, [operand.value]) for operand in (left, right)))
            shift, factor = integers.exact_division_steps(size_of(left.type.to) or 1, I64.bits)
            return Operand(LONG, cx.b.mul(cx.b.ashr(distance, shift), factor))
    raise _invalid(symbol, left, right)


def is_index(operand: Operand) -> bool:
    return is_arithmetic(operand.type) and is_integral(operand.type)


def stepped(cx: Context, address: Value, element: Type, index: Operand, *, backward: bool = False) -> Value:
    number, size, width = as_number(index.type), size_of(element), integer(address.type.bits)
    assert number
    count = cx.b.resize(index.value, width, signed=number.is_signed)
    offset = count if size == 1 and not backward else cx.b.mul(count, -size if backward else size, "nsw")
    if isinstance(offset, Const) and not offset.bits:
        return address
    return cx.build(ops.PTRADD, address.type, [address, offset])


def common_pointer(left: Operand, right: Operand) -> Type | None:
    one, other = left.type, right.type
    if isinstance(one, Pointer) and isinstance(other, Pointer):
        cv = one.cv | other.cv
        candidates: tuple[Type, ...] = (Pointer(one.to, cv), Pointer(other.to, cv), Pointer(one.to, cv | CONST))
    else:
        candidates = (one, other)
    for type in candidates:
        fits = all(conversions.standard_rank(operand, type) is not None for operand in (left, right))
        if fits and (isinstance(type, Pointer) or type is NULLPTR):
            return type
    return None


def _on_numbers(cx: Context, symbol: str, left: Operand, right: Operand) -> Operand:
    type = common_type(conversions.promoted_type(left), conversions.promoted_type(right))
    if type.is_float and symbol not in _FLOAT and symbol not in _RELATIONS:
        raise _invalid(symbol, left, right)
    if symbol in ("<<", ">>"):
        type, value = promote(cx, left)
        op = ops.SHL if symbol == "<<" else ops.ASHR if type.is_signed else ops.LSHR
        count = cx.b.resize(promote(cx, right)[1], I32)  # nvcc drops the upper half of a long one
        return Operand(type, integers.shifted(cx.b, op, value, count))
    one = left.value if left.type is type else conversions.changed(cx, left, type)
    other = right.value if right.type is type else conversions.changed(cx, right, type)
    if symbol in _RELATIONS:
        return _compared(cx, symbol, one, other, signed=type.is_signed)
    return Operand(type, (_floats if type.is_float else _integers)(cx, symbol, type, one, other))


def _compared(cx: Context, symbol: str, left: Value, right: Value, *, signed: bool) -> Operand:
    relation = _RELATIONS[symbol]
    if left.type.kind == "float":
        operands = [conversions.flushed(cx, left), conversions.flushed(cx, right)]
        return Operand(BOOL, cx.build(ops.FCMP, I1, operands, "une" if relation == "ne" else f"o{relation}"))
    sign = "" if relation in ("eq", "ne") else "s" if signed else "u"
    return Operand(BOOL, cx.build(ops.ICMP, I1, [left, right], sign + relation))


def _floats(cx: Context, symbol: str, type: Number, left: Value, right: Value) -> Value:
    is_fast = cx.unit.options.fast_math and type is FLOAT
    if is_fast and symbol == "/" and not (isinstance(left, Const) and isinstance(right, Const)):
        from ptxc.ptx.inline import lower_operation  # slow to import

        return lower_operation(cx.b, ir.Module(), "div.approx.ftz.f32", type.ir, left, right)
    flushes = cx.unit.options.flushes_subnormals and type is FLOAT
    return cx.build(_FLOAT[symbol], type.ir, [left, right], FloatMode(ftz=flushes, contract=symbol != "/"))


def _integers(cx: Context, symbol: str, type: Number, left: Value, right: Value) -> Value:
    if symbol in _WRAPPING:
        return cx.b.binary(_WRAPPING[symbol], left, right)
    if symbol in _BITWISE:
        return cx.b.binary(_BITWISE[symbol], left, right)
    op = _DIVISIONS[symbol, type.is_signed]
    if isinstance(right, Const) and right.signed not in (0, -1):
        return cx.build(op, type.ir, [left, right])
    return cx.build(ops.DIVIDE, type.ir, [left, right], op.name)
