"""Explicit conversions. A C-style cast is the first of the three named ones that works."""

from __future__ import annotations

from ptxc.cuda.builtin.refusal import ill_formed
from ptxc.cuda.builtin.sema import conversions, memory
from ptxc.cuda.builtin.sema.context import NOTHING, Context, Operand
from ptxc.cuda.builtin.sema.types import (
    CONST,
    NULLPTR,
    VOID,
    Number,
    Pointer,
    Reference,
    Type,
    as_number,
    is_integral,
    spelled,
)


def cast(cx: Context, kind: str, operand: Operand, target: Type) -> Operand:
    """`kind` is the keyword of a named cast, or anything else for a C-style one."""
    if target is VOID:
        memory.rvalue(cx, operand)  # a volatile one is read
        return Operand(VOID, NOTHING)
    if isinstance(target, Reference):
        return _to_reference(cx, kind, operand, target)
    source = memory.rvalue(cx, operand)
    if kind not in ("reinterpret_cast", "const_cast") and conversions.conversion(source, target):
        result = conversions.convert(cx, source, target)
        return memory.temporary(cx, result) if result.is_lvalue else Operand(target, result.value, 0, result.align)
    if not _is_allowed(kind, source.type, target):
        raise ill_formed(
            f"cannot cast `{spelled(source.type)}` to `{spelled(target)}`" + f" with `{kind}`" * ("_cast" in kind)
        )
    return Operand(target, conversions.changed(cx, source, target))


def _is_allowed(kind: str, source: Type, target: Type) -> bool:
    if isinstance(source, Pointer) and isinstance(target, Pointer):
        if kind == "const_cast":
            return _without_qualifiers(source) == _without_qualifiers(target)
        keeps_const = not source.cv & ~target.cv & CONST
        return keeps_const and source.to is VOID if kind == "static_cast" else keeps_const or kind != "reinterpret_cast"
    if as_number(source) and as_number(target):
        return source is target if kind == "reinterpret_cast" else kind != "const_cast"
    from_pointer = (
        (isinstance(source, Pointer) or source is NULLPTR) and isinstance(target, Number) and is_integral(target)
    )
    return kind not in ("static_cast", "const_cast") and (
        from_pointer or (is_integral(source) and isinstance(target, Pointer))
    )


def _without_qualifiers(type: Type) -> Type:
    return Pointer(_without_qualifiers(type.to)) if isinstance(type, Pointer) else type


def _to_reference(cx: Context, kind: str, operand: Operand, target: Reference) -> Operand:
    if kind not in ("reinterpret_cast", "const_cast") and conversions.conversion(operand, target):
        operand = conversions.bind(cx, operand, target)
    elif (
        not operand.is_lvalue
        or operand.bits
        or not _is_allowed(kind, Pointer(operand.type, operand.cv), Pointer(target.to, target.cv))
    ):
        raise conversions.cannot_convert(operand, target)
    if operand.type == target.to:
        return Operand(target.to, operand.value, target.cv, operand.align, True)
    return memory.dereferenced(operand.value, target)
