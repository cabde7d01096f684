"""Initialisation, with C's rules for braces that are left out."""

from __future__ import annotations

from collections import deque

from ptxc import ir
from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.refusal import Refusal, ill_formed, outside
from ptxc.cuda.builtin.sema import conversions, expressions, literals, memory
from ptxc.cuda.builtin.sema.context import NOTHING, Context, Operand
from ptxc.cuda.builtin.sema.layout import Field, has_defaults, innermost, layout_of, size_of
from ptxc.cuda.builtin.sema.types import (
    CHAR,
    SIGNED_CHAR,
    UNSIGNED_CHAR,
    VOID,
    Array,
    Enum,
    Record,
    Type,
    is_scalar,
    is_small_float,
    spelled,
    value_type,
)

# An expression that had to be typed, to see whether it is a whole struct, waits as its operand.
_Items = deque[syntax.Expression | syntax.Braces | syntax.Designated | Operand]
_CONSTRUCTED_LIKE_AGGREGATES = ("dim3", "__half2", "__nv_bfloat162")
_MOST_DEFAULTED_ELEMENTS = 1024


def constructed(cx: Context, type: Type, initializer: syntax.Braces | syntax.Parentheses) -> Operand:
    """The value of `T{...}` or `T(...)`."""
    if type is VOID and not initializer.items:
        return Operand(VOID, NOTHING)
    if is_scalar(type):
        return Operand(type, scalar_value(cx, type, initializer))
    if not isinstance(type, Record):
        raise outside(f"a temporary of type `{spelled(type)}`", initializer.token)
    result = memory.allocate(cx, type)
    initialize(cx, result, initializer)
    return result


def single(initializer: syntax.Initializer) -> syntax.Expression:
    """The one expression of an initialiser, in whichever brackets."""
    if not isinstance(initializer, syntax.Braces | syntax.Parentheses):
        return initializer
    if len(initializer.items) != 1 or isinstance(only := initializer.items[0], syntax.Braces | syntax.Designated):
        raise ill_formed("expected one value here", initializer.token)
    return only


def scalar_value(cx: Context, type: Type, initializer: syntax.Initializer) -> ir.Value:
    if isinstance(initializer, syntax.Braces | syntax.Parentheses) and not initializer.items:
        return ir.Const(value_type(type), 0)
    source = expressions.operand(cx, single(initializer))
    is_underlying = isinstance(type, Enum) and type.is_fixed and isinstance(initializer, syntax.Braces)
    target = type.underlying if isinstance(type, Enum) and is_underlying and source.type is not type else type
    try:
        return conversions.convert(cx, source, target).value
    except Refusal as refusal:
        raise refusal.place(initializer.token) from None


def initialize(cx: Context, place: Operand, initializer: syntax.Initializer | None) -> Type:
    """Returns the place's type, with the length that the initialiser gives an array of none."""
    type = place.type
    if initializer is None:
        _by_default(cx, place, zeroed=False)
    elif is_scalar(type):
        memory.store(cx, place, scalar_value(cx, type, initializer))
    elif text := _text_for(type, initializer):
        return _from_text(cx, place, text)
    elif _is_list_of_members(type, initializer):
        assert isinstance(initializer, syntax.Braces | syntax.Parentheses)
        items = _Items(initializer.items)
        type = _fill(cx, place, items, has_own_braces=True)
        if items:
            raise ill_formed(f"too many initialisers for `{spelled(type)}`", initializer.token)
    elif isinstance(initializer, syntax.Braces | syntax.Parentheses) and not initializer.items:
        _by_default(cx, place, zeroed=True)
    else:
        _copy(cx, place, expressions.operand(cx, single(initializer)))
    return type


def _is_aggregate(type: Type) -> bool:
    return isinstance(type, Array | Record) and not is_small_float(type)


def _is_list_of_members(type: Type, initializer: syntax.Initializer) -> bool:
    if isinstance(initializer, syntax.Parentheses) and len(initializer.items) > 1:
        return isinstance(type, Record) and type.is_from_library and type.name in _CONSTRUCTED_LIKE_AGGREGATES
    return (
        isinstance(initializer, syntax.Braces)
        and _is_aggregate(type)
        and (bool(initializer.items) or isinstance(type, Array))
    )


def _copy(cx: Context, place: Operand, source: Operand) -> None:
    if isinstance(place.type, Array):
        raise ill_formed("an array is initialised with braces")
    memory.assign(cx, place, conversions.convert(cx, source, place.type))


def _text_for(type: Type, initializer: object) -> syntax.Text | None:
    if isinstance(initializer, syntax.Braces) and len(initializer.items) == 1:
        initializer = initializer.items[0]
    is_of_characters = isinstance(type, Array) and type.element in (CHAR, SIGNED_CHAR, UNSIGNED_CHAR)
    return initializer if is_of_characters and isinstance(initializer, syntax.Text) else None


def _from_text(cx: Context, place: Operand, text: syntax.Text) -> Type:
    assert isinstance(place.type, Array)
    size, length = len(literals.string(text.pieces)) + 1, place.type.length
    length = length if isinstance(length, int) else size
    if size > length:
        raise ill_formed(f"this string does not fit `{spelled(place.type)}`", text.token)
    memory.block_operation(cx, "memcpy", place, expressions.operand(cx, text), ir.Const(ir.I64, size))
    memory.clear(cx, memory.part_at(cx, place, Array(CHAR, length - size), size))
    return Array(place.type.element, length)


def _fill(cx: Context, place: Operand, items: _Items, *, has_own_braces: bool) -> Type:
    """Take from `items` what an array or a struct needs."""
    if isinstance(place.type, Array):
        return _fill_array(cx, place, place.type, items)
    assert isinstance(place.type, Record)
    if (has_own_braces and len(items) > 1) or not _take_whole(cx, place, items, from_records_only=has_own_braces):
        _fill_record(cx, place, place.type, items, has_own_braces=has_own_braces)
    return place.type


def _take_whole(cx: Context, place: Operand, items: _Items, *, from_records_only: bool) -> bool:
    """In a struct's own braces a number is its first member, even where it could convert to the whole."""
    first = items[0]
    if isinstance(first, syntax.Braces | syntax.Designated | syntax.Text):
        return False
    source = items[0] = first if isinstance(first, Operand) else expressions.operand(cx, first)
    if (from_records_only and not isinstance(source.type, Record)) or not conversions.conversion(source, place.type):
        return False
    items.popleft()
    _copy(cx, place, source)
    return True


def _fill_one(cx: Context, place: Operand, items: _Items) -> None:
    first = items[0]
    if isinstance(first, syntax.Designated):
        raise outside("a designator here", first.token)
    if _is_aggregate(place.type) and not isinstance(first, syntax.Braces) and not _text_for(place.type, first):
        count = len(items)
        _fill(cx, place, items, has_own_braces=False)
        if len(items) == count:
            raise ill_formed(f"`{spelled(place.type)}` has nothing to initialise")
        return
    items.popleft()
    if isinstance(first, Operand):
        _copy(cx, place, first)
    else:
        initialize(cx, place, first)


def _fill_array(cx: Context, place: Operand, type: Array, items: _Items) -> Type:
    size, count = size_of(type.element), 0
    while items and count != type.length:
        _fill_one(cx, memory.part_at(cx, place, type.element, count * size), items)
        count += 1
    if not isinstance(type.length, int):
        return Array(type.element, count)
    if count < type.length:
        _by_default(cx, memory.part_at(cx, place, Array(type.element, type.length - count), count * size), zeroed=True)
    return type


def _fill_record(cx: Context, place: Operand, record: Record, items: _Items, *, has_own_braces: bool) -> None:
    fields = layout_of(record).fields
    if record.is_union or any(field.bits for field in fields):
        memory.clear(cx, place)
    if record.is_union:
        named = items[0].token.text if has_own_braces and isinstance(items[0], syntax.Designated) else None
        fields = tuple(field for field in fields if named in (None, field.name))[:1]
    for field in fields:
        first, part = items[0] if items else None, memory.member(cx, place, field)
        if isinstance(first, syntax.Designated) and has_own_braces and first.token.text == field.name:
            items.popleft()
            initialize(cx, part, first.value)
        elif first is None or isinstance(first, syntax.Designated):
            _field_by_default(cx, part, record, field, zeroed=True)
        else:
            _fill_one(cx, part, items)


def _by_default(cx: Context, place: Operand, *, zeroed: bool) -> None:
    """Members with an initialiser of their own get that. The others are zero, or else left alone."""
    type = place.type
    if zeroed:
        memory.clear(cx, place)
    if not has_defaults(type):
        return
    if isinstance(type, Record):
        for field in layout_of(type).fields:
            _field_by_default(cx, memory.member(cx, place, field), type, field, zeroed=False)
        return
    assert isinstance(type, Array)
    if size_of(type) > _MOST_DEFAULTED_ELEMENTS * size_of(innermost(type)):
        raise outside("so long an array of structs with default values")
    for offset in range(0, size_of(type), size_of(type.element)):
        _by_default(cx, memory.part_at(cx, place, type.element, offset), zeroed=False)


def _field_by_default(cx: Context, place: Operand, record: Record, field: Field, *, zeroed: bool) -> None:
    cx.unit.count_repeat()
    if field.default is None:
        return _by_default(cx, place, zeroed=zeroed)
    scope, cx.scope = cx.scope, record.members
    initialize(cx, place, field.default)
    cx.scope = scope
