"""How values pass between device functions: a small struct as its scalars, a large one as the address of a copy.

A large result is written through one more argument, after the others.
"""

from __future__ import annotations

from ptxc import ir
from ptxc.cuda.builtin.sema import memory
from ptxc.cuda.builtin.sema.context import NOTHING, Context, Operand
from ptxc.cuda.builtin.sema.layout import align_of, parts_of
from ptxc.cuda.builtin.sema.types import VOID, Record, Reference, Type, value_type


def is_in_memory(type: Type) -> bool:
    return isinstance(type, Record) and parts_of(type) is None


def argument_types(type: Type) -> list[ir.Type]:
    parts = parts_of(type) if isinstance(type, Record) else None
    return [value_type(type)] if parts is None else [part.type for part in parts]


def result_type(type: Type) -> ir.Type:
    types = [] if type is VOID or is_in_memory(type) else argument_types(type)
    return ir.types.struct(*types) if len(types) > 1 else types[0] if types else ir.VOID


def passed(cx: Context, operand: Operand, type: Type) -> list[ir.Value]:
    """Of an operand that has been converted or bound."""
    if isinstance(type, Reference):
        return [memory.generic(cx, operand.value)]
    if not isinstance(type, Record):
        return [operand.value]
    if (parts := parts_of(type)) is not None:
        return memory.load_parts(cx, operand, parts)
    return [memory.generic(cx, memory.temporary(cx, operand).value)]


def received(cx: Context, values: list[ir.Value], type: Type) -> Operand:
    if isinstance(type, Reference):
        return memory.dereferenced(values[0], type)
    if not isinstance(type, Record):
        return Operand(type, NOTHING if type is VOID else values[0])
    if (parts := parts_of(type)) is None:
        return Operand(type, values[0], 0, align_of(type))
    place = memory.allocate(cx, type)
    memory.store_parts(cx, place, parts, values)
    return place


def packed(cx: Context, values: list[ir.Value]) -> list[ir.Value]:
    """The operands of `return`."""
    return [cx.b.pack(values, ir.types.struct(*(value.type for value in values)))] if len(values) > 1 else values


def unpacked(cx: Context, result: ir.Value) -> list[ir.Value]:
    if result.type.kind == "struct":
        return cx.b.unpack(result)
    return [] if result.type is ir.VOID else [result]
