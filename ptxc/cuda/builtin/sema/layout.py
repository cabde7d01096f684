"""Sizes, alignments and the places of members, as nvcc has them.

That is the Itanium C++ ABI. Packing is outside it, and there nvcc differs from GCC and clang: packing also limits a
bit-field of width 0, and `#pragma pack` leaves alone a member that asks for an alignment.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ptxc import ir
from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.refusal import Refusal, ill_formed
from ptxc.cuda.builtin.sema.types import Array, Record, Type, as_number, is_scalar, spelled, stored_type
from ptxc.diagnostics.catalog import inputs

_POINTER_BYTES = 8
_LARGEST_OBJECT = 1 << 40
_MOST_PARTS = 16


class Bits(NamedTuple):
    """A bit-field, within the integer that is read and written for it."""

    unit_bytes: int
    shift: int
    width: int


class Field(NamedTuple):
    name: str | None
    type: Type
    cv: int
    default: syntax.Initializer | None = None
    offset: int = 0
    bits: Bits | None = None


class Member(NamedTuple):
    """A field as declared."""

    field: Field
    width: int | None
    align: int  # asked for, or 0
    is_packed: bool


class Part(NamedTuple):
    offset: int
    type: ir.Type


class Layout(NamedTuple):
    size: int
    align: int
    fields: tuple[Field, ...]  # what a braced list initialises
    by_name: dict[str, Field]  # with the fields of anonymous members
    parts: tuple[Part, ...] | None  # the scalars that a small one is copied and passed as
    has_defaults: bool


def layout_of(record: Record) -> Layout:
    if record.layout is None:
        record.find_definition()
    if record.layout is None:
        raise ill_formed(f"`{spelled(record)}` is incomplete here")
    return record.layout


def size_of(type: Type) -> int:
    if number := as_number(type):
        return number.size
    if isinstance(type, Record):
        return layout_of(type).size
    if isinstance(type, Array) and isinstance(type.length, int):
        return _within_limit(type.length * size_of(type.element))
    if not is_scalar(type):
        raise ill_formed(f"`{spelled(type)}` has no size")
    return _POINTER_BYTES


def _within_limit(size: int) -> int:
    if size > _LARGEST_OBJECT:
        raise Refusal(inputs.TOO_LARGE, "this type is too large")
    return size


def innermost(type: Type) -> Type:
    while isinstance(type, Array):
        type = type.element
    return type


def align_of(type: Type) -> int:
    type = innermost(type)
    return layout_of(type).align if isinstance(type, Record) else size_of(type)


def aligned_at(align: int, offset: int) -> int:
    """The alignment that is left after an offset."""
    return min(align, offset & -offset) if offset else align


def parts_of(type: Type) -> tuple[Part, ...] | None:
    """None for what is handled as a block of memory. That includes all arrays, since they may be indexed."""
    if isinstance(type, Record):
        return layout_of(type).parts
    return None if isinstance(type, Array) else (Part(0, stored_type(type)),)


def has_defaults(type: Type) -> bool:
    type = innermost(type)
    return isinstance(type, Record) and layout_of(type).has_defaults


def _rounded_up(number: int, step: int) -> int:
    return number + -number % step


def lay_out(members: Sequence[Member], *, is_union: bool, is_packed: bool, asked: int, pack: int | None) -> Layout:
    """`asked` is the alignment in the struct's attributes, or 0. `pack` is the limit of `#pragma pack`."""
    starts, end, align = [], 0, max(asked, 1)  # positions are in bits
    for member in members:
        start, member_align = _place(member, 0 if is_union else end, pack)
        starts.append(start)
        end = max(end, start + (8 * size_of(member.field.type) if member.width is None else member.width))
        align = max(align, member_align)
    align = asked if is_packed and asked else align
    size = _within_limit(_rounded_up(-(-end // 8) if any(member.width != 0 for member in members) else 1, align))
    is_overlaid = is_union or any(member.width is not None for member in members)
    locations = _locations(members, starts) if is_overlaid and not is_union else []
    fields = tuple(
        member.field._replace(offset=start // 8) if member.width is None else _bit_field(member, start, locations, size)
        for member, start in zip(members, starts, strict=True)
        if member.field.name or member.width is None
    )
    parts = _words(size, align) if is_overlaid else _scalars(fields)
    defaults = any(field.default is not None or has_defaults(field.type) for field in fields)
    return Layout(size, align, fields, dict(_named(fields)), parts, defaults)


def _place(member: Member, end: int, pack: int | None) -> tuple[int, int]:
    """The member's first bit, and the alignment that it gives the whole."""
    natural = align_of(member.field.type)
    limited = min(natural, pack) if pack and not member.align else natural
    align = max(1 if member.is_packed else limited, member.align)
    if member.width is None:
        return _rounded_up(end, 8 * align), align
    straddles = end % (8 * natural) + member.width > 8 * natural
    starts_a_unit = member.width == 0 if pack else not member.is_packed and (member.width == 0 or straddles)
    if starts_a_unit:
        end = _rounded_up(end, 8 * align)
    return end, limited if pack and member.width else align if member.field.name else 1


def _locations(members: Sequence[Member], starts: Sequence[int]) -> list[range]:
    """The bytes of each plain member, and of each run of bit-fields up to one of width 0."""
    found: list[range] = []
    is_in_run = False
    for member, start in zip(members, starts, strict=True):
        bits = 8 * size_of(member.field.type) if member.width is None else member.width
        first = found.pop().start if is_in_run and member.width else start // 8
        found.append(range(first, -(-(start + bits) // 8)))
        is_in_run = bool(member.width)
    return found


def _bit_field(member: Member, start: int, locations: Sequence[range], whole_size: int) -> Field:
    """The unit is one of the declared type, unless writing that would touch a neighbour that another thread may own."""
    assert member.width is not None
    size, end = size_of(member.field.type), -(-(start + member.width) // 8)
    offset, taken = start // 8 // size * size, [other for other in locations if other and start // 8 not in other]
    if not end <= offset + size <= whole_size or any(r.start < offset + size and offset < r.stop for r in taken):
        offset, size = start // 8, end - start // 8
    return member.field._replace(offset=offset, bits=Bits(size, start - 8 * offset, member.width))


def _words(size: int, align: int) -> tuple[Part, ...] | None:
    step = min(align, 4)
    if size > step * _MOST_PARTS:
        return None
    return tuple(Part(offset, ir.types.integer(8 * step)) for offset in range(0, size, step))


def _scalars(fields: Sequence[Field]) -> tuple[Part, ...] | None:
    parts: list[Part] = []
    for field in fields:
        inner = parts_of(field.type)
        if inner is None:
            return None
        parts += [Part(field.offset + offset, type) for offset, type in inner]
    return tuple(parts) if len(parts) <= _MOST_PARTS else None


def _named(fields: Sequence[Field]) -> Iterator[tuple[str, Field]]:
    for field in fields:
        if field.name:
            yield field.name, field
        elif isinstance(field.type, Record):
            for name, inner in layout_of(field.type).by_name.items():
                yield name, inner._replace(offset=field.offset + inner.offset, cv=field.cv | inner.cv)
