"""Implicit conversions: how good each is, and the code for it. The rules are C++17's [conv] and [over.ics].

The only user-defined conversions are the library's: `__ptxc_convert(To &, From)` stands for a constructor or a
conversion operator of half, bfloat16 and dim3.
"""

from __future__ import annotations

import enum
from typing import NamedTuple

from ptxc import ir
from ptxc.cuda.builtin.refusal import Refusal, ill_formed
from ptxc.cuda.builtin.sema import calls, memory, overloads
from ptxc.cuda.builtin.sema.context import Context, Operand
from ptxc.cuda.builtin.sema.entities import Function
from ptxc.cuda.builtin.sema.types import (
    BOOL,
    CHAR,
    CONST,
    DOUBLE,
    FLOAT,
    INT,
    NULLPTR,
    UNSIGNED,
    VOID,
    VOLATILE,
    Array,
    Enum,
    FunctionType,
    Number,
    Pointer,
    Record,
    Reference,
    Type,
    as_number,
    decayed,
    is_arithmetic,
    is_small_float,
    promoted,
    spelled,
    value_type,
)
from ptxc.ir import F32, F64, I1, I32, I64, Const, Value, floats, ops


class Rank(enum.IntEnum):
    EXACT = 0
    QUALIFICATION = 1
    TO_FIXED_TYPE = 2  # of an enumeration, which is better than its other promotion
    PROMOTION = 3
    CONVERSION = 4
    POINTER_TO_BOOL = 5
    USER_DEFINED = 6
    ELLIPSIS = 7


class Conversion(NamedTuple):
    rank: Rank
    to: Type

    def is_better_than(self, other: Conversion) -> bool:
        if self.rank != other.rank:
            return self.rank < other.rank
        one, another = self.to, other.to
        if isinstance(one, Reference) and isinstance(another, Reference) and one.to == another.to:
            return one.cv != another.cv and not one.cv & ~another.cv
        if (
            self.rank in (Rank.QUALIFICATION, Rank.CONVERSION)
            and isinstance(one, Pointer)
            and isinstance(another, Pointer)
        ):
            return one != another and _only_adds_qualifiers(one, another)
        return False


def promoted_type(operand: Operand) -> Number:
    """Of a number or an enumeration."""
    type = operand.type
    if isinstance(type, Enum):
        return type.promoted
    assert isinstance(type, Number)
    if operand.bits and operand.bits.width <= 32:
        return INT if type.is_signed or operand.bits.width < 32 else UNSIGNED
    return promoted(type)


def _only_adds_qualifiers(source: Type, target: Type) -> bool:
    is_const_so_far = True
    while isinstance(source, Pointer) and isinstance(target, Pointer):
        if source.cv & ~target.cv & (CONST | VOLATILE) or (
            target.cv & ~source.cv & (CONST | VOLATILE) and not is_const_so_far
        ):
            return False
        is_const_so_far = is_const_so_far and bool(target.cv & CONST)
        source, target = source.to, target.to
    return source == target


def standard_rank(operand: Operand, target: Type) -> Rank | None:
    source = operand.type
    if source is target:
        return Rank.EXACT
    if isinstance(target, Number):
        if not is_arithmetic(source):
            is_address = isinstance(source, Pointer | Array | FunctionType)
            return Rank.POINTER_TO_BOOL if target is BOOL and is_address else None
        if isinstance(source, Enum) and source.is_fixed and target is source.underlying:
            return Rank.TO_FIXED_TYPE
        return Rank.PROMOTION if target is (DOUBLE if source is FLOAT else promoted_type(operand)) else Rank.CONVERSION
    if operand.is_null or source is NULLPTR:
        return Rank.CONVERSION if isinstance(target, Pointer) or target is NULLPTR else None
    source = decayed(source, operand.cv)
    if not isinstance(source, Pointer) or not isinstance(target, Pointer):
        return None
    if _only_adds_qualifiers(source, target):
        return Rank.EXACT if source == target else Rank.QUALIFICATION
    to_void = not isinstance(source.to, FunctionType) and _only_adds_qualifiers(Pointer(VOID, source.cv), target)
    return Rank.CONVERSION if to_void else None


def conversion(operand: Operand, target: Type) -> Conversion | None:
    """How the operand would initialise a parameter of this type, if it can."""
    wanted = target
    if isinstance(target, Reference):
        if _binds_directly(operand, target):
            return Conversion(Rank.EXACT, target)
        if not _binds_temporary(operand, target):
            return None
        wanted = target.to
    rank = standard_rank(operand, wanted)
    if rank is None and _converter(operand, wanted):
        rank = Rank.USER_DEFINED
    return None if rank is None else Conversion(rank, target)


def _binds_directly(operand: Operand, reference: Reference) -> bool:
    is_object = operand.is_lvalue or (operand.align != 0 and reference.cv == CONST)
    keeps_qualifiers = not operand.cv & ~reference.cv & (CONST | VOLATILE)
    return is_object and not operand.bits and keeps_qualifiers and operand.type == reference.to


def _binds_temporary(operand: Operand, reference: Reference) -> bool:
    return reference.cv & (CONST | VOLATILE) == CONST and not (operand.cv & VOLATILE and operand.type == reference.to)


def _converter(operand: Operand, target: Type) -> Function | None:
    records = [type for type in (operand.type, target) if isinstance(type, Record)]
    if not records or not all(
        is_small_float(r) or (r.name in ("dim3", "uint3") and r.is_from_library) for r in records
    ):
        return None
    candidates = [
        function
        for function in records[0].around.namespace.own("__ptxc_convert")
        if isinstance(function, Function)
        and function.type.parameters[0] == Reference(target)
        and standard_rank(operand, function.type.parameters[1]) is not None
    ]
    return overloads.best_converter(candidates, operand)


def cannot_convert(operand: Operand, target: Type) -> Refusal:
    source = spelled(
        operand.type, operand.cv if isinstance(target, Reference) or isinstance(operand.type, Array) else 0
    )
    kind = "a temporary " if isinstance(target, Reference) and not operand.is_lvalue else ""
    return ill_formed(f"cannot convert {kind}`{source}` to `{spelled(target)}`")


def bind(cx: Context, operand: Operand, reference: Reference) -> Operand:
    """The object that the reference comes to name."""
    if _binds_directly(operand, reference):
        return operand
    if not _binds_temporary(operand, reference):
        raise cannot_convert(operand, reference)
    return memory.temporary(cx, convert(cx, operand, reference.to))


def convert(cx: Context, operand: Operand, target: Type) -> Operand:
    """An rvalue of the type."""
    if operand.type is target:
        return memory.rvalue(cx, operand)
    if standard_rank(operand, target) is not None:
        return Operand(target, changed(cx, memory.rvalue(cx, operand), target))
    converter = _converter(operand, target)
    if converter is None:
        raise cannot_convert(operand, target)
    result = memory.allocate(cx, target, is_lvalue=True)
    calls.invoke(cx, converter, [result, operand])
    result.is_lvalue = False
    return memory.rvalue(cx, result)


def to_bool(cx: Context, operand: Operand) -> Value:
    return Const(I1, 0) if operand.type is NULLPTR else convert(cx, operand, BOOL).value


def changed(cx: Context, scalar: Operand, target: Type) -> Value:
    """The value of a scalar rvalue in another scalar type, by whatever cast."""
    value, source, wanted = scalar.value, as_number(scalar.type), as_number(target)
    if wanted is BOOL:
        if value.type.kind == "float":
            return cx.build(ops.FCMP, I1, [flushed(cx, value), Const(value.type, 0)], "une")
        return value if value.type is I1 else cx.build(ops.ICMP, I1, [value, Const(value.type, 0)], "ne")
    if source and wanted:
        return _as_number(cx, value, source, wanted)
    if wanted:
        return cx.b.resize(cx.build(ops.PTRTOINT, I64, [value]), wanted.ir)
    if source:
        return cx.build(ops.INTTOPTR, value_type(target), [cx.b.resize(value, I64, signed=source.is_signed)])
    return value


def flushed(cx: Context, value: Value) -> Value:
    """Under --use-fast-math a subnormal float counts as zero."""
    return floats.flushed(cx.b, value) if cx.unit.options.flushes_subnormals and value.type is F32 else value


def _as_number(cx: Context, value: Value, source: Number, target: Number) -> Value:
    if byte := cx.bool_bytes.get(value):
        value, source = byte, CHAR
    if not source.is_float:
        if target.is_float:
            return cx.build(ops.SITOFP if source.is_signed else ops.UITOFP, target.ir, [value])
        return cx.b.resize(value, target.ir, signed=source.is_signed)
    if not target.is_float:
        return cx.b.resize(_truncated(cx, value, I64 if target.size == 8 else I32, signed=target.is_signed), target.ir)
    if source is target:
        return value
    return flushed(cx, cx.build(ops.FPEXT if target is DOUBLE else ops.FPTRUNC, target.ir, [flushed(cx, value)]))


def _truncated(cx: Context, value: Value, type: ir.Type, *, signed: bool) -> Value:
    """C++ leaves a float that is out of range undefined. This is what nvcc's `cvt.rzi` makes of it."""
    whole = cx.build(ops.INTRINSIC, type, [value], "fptosi.sat" if signed else "fptoui.sat")
    if value.type is F64 or type is I64:
        return cx.b.select(cx.build(ops.FCMP, I1, [value, value], "uno"), 1 << (type.bits - 1), whole)
    return whole
