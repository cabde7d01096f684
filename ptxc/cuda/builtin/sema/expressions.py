"""Types an expression and builds its code, in one walk."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ptxc import ir
from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.refusal import Refusal, ill_formed, outside
from ptxc.cuda.builtin.sema import (
    arithmetic,
    calls,
    casts,
    conversions,
    initializers,
    literals,
    memory,
    operators,
    type_names,
)
from ptxc.cuda.builtin.sema.context import Context, Operand
from ptxc.cuda.builtin.sema.entities import Coordinates, Function, HostOnly, Template, Variable
from ptxc.cuda.builtin.sema.layout import align_of, aligned_at, layout_of, size_of
from ptxc.cuda.builtin.sema.scopes import Entity
from ptxc.cuda.builtin.sema.types import (
    BOOL,
    CHAR,
    CONST,
    NULLPTR,
    UNSIGNED,
    UNSIGNED_LONG,
    VOLATILE,
    Array,
    Constant,
    Pointer,
    Qualified,
    Record,
    Reference,
    spelled,
    value_type,
)
from ptxc.diagnostics.catalog import cuda
from ptxc.ir import I1, I64, Const
from ptxc.job import check_time

_FUNCTION_NAMES = ("__func__", "__FUNCTION__", "__PRETTY_FUNCTION__")


def operand(cx: Context, node: syntax.Expression) -> Operand:
    check_time()
    try:
        return _HANDLERS[type(node)](cx, node)
    except Refusal as refusal:
        raise refusal.place(node.token) from None


def value(cx: Context, node: syntax.Expression) -> Operand:
    try:
        return memory.rvalue(cx, _HANDLERS[type(node)](cx, node))
    except Refusal as refusal:
        raise refusal.place(node.token) from None


def condition(cx: Context, node: syntax.Expression) -> ir.Value:
    try:
        return conversions.to_bool(cx, _HANDLERS[type(node)](cx, node))
    except Refusal as refusal:
        raise refusal.place(node.token) from None


def discard(cx: Context, node: syntax.Expression) -> None:
    result = operand(cx, node)
    if result.cv & VOLATILE and not isinstance(node, syntax.Call):
        memory.rvalue(cx, result)


def _literal(cx: Context, node: syntax.Literal) -> Operand:
    text = node.token.text
    if node.token.kind == "keyword":
        return (
            Operand(NULLPTR, Const(value_type(NULLPTR), 0))
            if text == "nullptr"
            else Operand(BOOL, Const(I1, text == "true"))
        )
    type, constant = literals.number(text)
    result = Operand(type, constant)
    result.is_null = not constant.bits and not type.is_float and node.token.kind == "number"
    return result


def text_of(node: syntax.Text) -> str:
    return literals.string(node.pieces).decode(errors="replace")


def _string(cx: Context, data: bytes) -> Operand:
    if data not in cx.unit.strings:
        variable = cx.unit.strings[data] = cx.unit.constant_data("$string", len(data) + 1, 1)
        variable.data = data
    return Operand(Array(CHAR, len(data) + 1), cx.unit.strings[data], CONST, 1, True)


def _name(cx: Context, node: syntax.Name) -> Operand:
    name = node.token
    if name.text in _FUNCTION_NAMES and cx.function:
        return _string(cx, calls.describe(cx.function, in_full=name.text == "__PRETTY_FUNCTION__").encode())
    found = cx.scope.meaning(name)
    if isinstance(found[0], Function | Template):
        return calls.designator(cx, found, node)
    if node.arguments is not None:
        raise ill_formed(f"`{name}` is not a template")
    return named(cx, found[0], node)


def named(cx: Context, entity: Entity, node: syntax.Name) -> Operand:
    if isinstance(entity, Variable):
        result = Operand(entity.type, entity.address, entity.cv, entity.align, True)
        result.loaded = entity.constant
        return result
    if isinstance(entity, Constant):
        return Operand(entity.type, Const(value_type(entity.type), entity.value))
    if isinstance(entity, Coordinates):
        return _all_coordinates(cx, entity)
    if isinstance(entity, HostOnly):
        message = f"device code cannot use the host {entity.kind} `{node.token}`"
        raise Refusal(cuda.HOST_ONLY, message, help=f"declare `{node.token}` `__device__`")
    raise ill_formed(f"`{node.token}` is not a value")


def _all_coordinates(cx: Context, entity: Coordinates) -> Operand:
    type = (cx.unit.library or cx.unit).root.own(entity.type_name)[0]
    assert isinstance(type, Record)
    result = memory.allocate(cx, type)
    for field in layout_of(type).fields:
        memory.store(cx, memory.member(cx, result, field), cx.b.special(f"{entity.register}.{field.name}"))
    result.cv = CONST
    return result


def _member(cx: Context, node: syntax.Member) -> Operand:
    name = node.token
    if isinstance(node.owner, syntax.Name) and name.text in ("x", "y", "z") and not node.through_pointer:
        entity = cx.scope.meaning(node.owner.token)[0]
        if isinstance(entity, Coordinates):
            return Operand(UNSIGNED, cx.b.special(f"{entity.register}.{name.text}"))
    owner = _owner(cx, node)
    field = layout_of(owner.type).by_name.get(str(name)) if isinstance(owner.type, Record) else None
    if field is not None:
        return memory.member(cx, owner, field)
    if isinstance(owner.type, Record) and (static := owner.type.members.names.get(str(name))):
        return named(cx, static[0], syntax.Name(name))
    raise ill_formed(f"`{spelled(owner.type)}` has no member `{name}`")


def _owner(cx: Context, node: syntax.Member) -> Operand:
    if not node.through_pointer:
        return operand(cx, node.owner)
    pointer = value(cx, node.owner)
    if not isinstance(pointer.type, Pointer):
        raise ill_formed(f"`->` needs a pointer, not `{spelled(pointer.type)}`")
    return memory.dereferenced(pointer.value, pointer.type)


def declared_type_of_member(cx: Context, node: syntax.Member) -> Qualified:
    """Without the qualifiers of the object that has it."""
    owner = _owner(cx, node)
    field = layout_of(owner.type).by_name.get(node.token.text) if isinstance(owner.type, Record) else None
    return Qualified(field.type, field.cv) if field else operand(cx, node).qualified


def _subscript(cx: Context, node: syntax.Subscript) -> Operand:
    base = operand(cx, node.base)
    if isinstance(base.type, Array):  # its address stays in its own state space
        index = value(cx, node.position)
    else:
        base, index = memory.rvalue(cx, base), value(cx, node.position)
        base, index = (index, base) if isinstance(index.type, Pointer) else (base, index)
    if not isinstance(base.type, Array | Pointer) or not arithmetic.is_index(index):
        raise ill_formed(f"`{spelled(base.type)}` cannot be indexed with `{spelled(index.type)}`")
    if isinstance(base.type, Pointer):
        return memory.dereferenced(arithmetic.stepped(cx, base.value, base.type.to, index), base.type)
    element = base.type.element
    align = aligned_at(base.align, size_of(element) * (index.value.bits if isinstance(index.value, Const) else 1))
    return Operand(element, arithmetic.stepped(cx, base.value, element, index), base.cv, align, True)


def _cast(cx: Context, node: syntax.Cast) -> Operand:
    return casts.cast(cx, node.token.text, operand(cx, node.operand), type_names.resolve(cx, node.type).type)


def _construction(cx: Context, node: syntax.Construction) -> Operand:
    type, items = type_names.resolve(cx, node.type).type, node.initializer.items
    if isinstance(node.initializer, syntax.Parentheses) and len(items) == 1 and not isinstance(items[0], syntax.Braces):
        assert not isinstance(items[0], syntax.Designated)
        return casts.cast(cx, "(", operand(cx, items[0]), type)
    return initializers.constructed(cx, type, node.initializer)


def _measure(cx: Context, node: syntax.Measure) -> Operand:
    if isinstance(node.subject, syntax.TypeName):
        type = type_names.resolve(cx, node.subject).type
        type = type.to if isinstance(type, Reference) else type
    elif node.token.text == "alignof":
        raise outside("`alignof` of an expression")
    else:
        subject = operand(cx.aside(), node.subject)
        if subject.bits and subject.align:
            raise ill_formed("a bit-field has no size")
        type = subject.type
    return Operand(UNSIGNED_LONG, Const(I64, size_of(type) if node.token.text == "sizeof" else align_of(type)))


_HANDLERS: dict[type, Callable[[Context, Any], Operand]] = {
    syntax.Literal: _literal,
    syntax.Text: lambda cx, node: _string(cx, literals.string(node.pieces)),
    syntax.Name: _name,
    syntax.Grouped: lambda cx, node: operand(cx, node.inner),
    syntax.Member: _member,
    syntax.Subscript: _subscript,
    syntax.Cast: _cast,
    syntax.Construction: _construction,
    syntax.Measure: _measure,
    # These modules import this one, so their functions may not exist yet.
    syntax.Prefix: lambda cx, node: operators.prefix(cx, node),
    syntax.Postfix: lambda cx, node: operators.postfix(cx, node),
    syntax.Binary: lambda cx, node: operators.binary(cx, node),
    syntax.Assignment: lambda cx, node: operators.assignment(cx, node),
    syntax.Conditional: lambda cx, node: operators.conditional(cx, node),
    syntax.Call: lambda cx, node: calls.call(cx, node),
}
