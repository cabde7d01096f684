"""Objects in memory. Every local starts there; `promotion` then moves those that it can into IR variables."""

from __future__ import annotations

from collections.abc import Sequence

from ptxc import ir
from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.refusal import Refusal, ill_formed
from ptxc.cuda.builtin.sema.context import Context, Operand
from ptxc.cuda.builtin.sema.layout import Field, Part, align_of, aligned_at, innermost, parts_of, size_of
from ptxc.cuda.builtin.sema.types import (
    BOOL,
    VOID,
    VOLATILE,
    Array,
    FunctionType,
    Pointer,
    Record,
    Reference,
    Type,
    as_number,
    decayed,
    is_scalar,
    stored_type,
    value_type,
)
from ptxc.diagnostics.catalog import inputs
from ptxc.ir import I1, I8, I32, I64, Const, Space, Value, ops
from ptxc.ir.ops import Access
from ptxc.ir.types import integer, pointer

_LARGEST_LOCAL = 512 << 10  # CUDA's limit for a thread


def allocate(cx: Context, type: Type, align: int = 0, *, is_lvalue: bool = False) -> Operand:
    align = max(align, align_of(type))
    slot = ir.Inst(ops.ALLOCA, pointer(Space.LOCAL), slot_shape(type), align, cx.b.span)
    cx.slots.append(slot)
    return Operand(type, slot, 0, align, is_lvalue)


def slot_shape(type: Type) -> list[Value]:
    """LLVM can keep an indexed array in registers if it knows the one scalar type that fills it."""
    size, scalars = size_of(type), {part.type for part in parts_of(innermost(type)) or ()}
    if size > _LARGEST_LOCAL:
        raise Refusal(inputs.TOO_LARGE, f"a local variable cannot have {size} bytes")
    element = scalars.pop() if len(scalars) == 1 else I8
    element = I8 if size % element.size else element
    return [Const(element, 0), Const(I32, max(size // element.size, 1))]


def generic(cx: Context, address: Value) -> Value:
    return cx.b.cast_space(address, Space.GENERIC)


def moved(cx: Context, address: Value, offset: int) -> Value:
    if not offset:
        return address
    return cx.build(ops.PTRADD, address.type, [address, Const(integer(address.type.bits), offset)])


def dereferenced(address: Value, type: Pointer | Reference) -> Operand:
    """The lvalue that a pointer or a reference leads to."""
    target = innermost(type.to)
    if target is VOID:
        raise ill_formed("a pointer to `void` cannot be dereferenced")
    if isinstance(target, Record) and target.layout is None:
        target.find_definition()
    is_sized = not isinstance(target, FunctionType) and not (isinstance(target, Record) and target.layout is None)
    return Operand(type.to, address, type.cv, align_of(target) if is_sized else 1, True)


def part_at(cx: Context, whole: Operand, type: Type, offset: int) -> Operand:
    return Operand(type, moved(cx, whole.value, offset), whole.cv, aligned_at(whole.align, offset), whole.is_lvalue)


def member(cx: Context, owner: Operand, field: Field) -> Operand:
    found = part_at(cx, owner, field.type, field.offset)
    found.cv |= field.cv
    found.bits = field.bits
    return found


def _access(place: Operand, offset: int = 0) -> Access:
    return Access(aligned_at(place.align, offset), "volatile" if place.cv & VOLATILE else "weak")


def rvalue(cx: Context, operand: Operand) -> Operand:
    """What an operand gives where a value is wanted. A struct stays where it is."""
    type = operand.type
    if not operand.align:
        return operand
    if isinstance(type, Array | FunctionType):
        return Operand(decayed(type, operand.cv), generic(cx, operand.value))
    if not is_scalar(type):
        return Operand(type, operand.loaded, 0, align_of(type)) if operand.loaded else operand
    result = Operand(type, operand.loaded or _load(cx, operand))
    result.bits = operand.bits
    return result


def settle(cx: Context, operand: Operand) -> Operand:
    """Read a scalar now, before later operands can change it. It can still be bound to a reference."""
    if operand.align and not operand.loaded and not operand.cv & VOLATILE and is_scalar(operand.type):
        operand.loaded = _load(cx, operand)
    return operand


def settle_before(cx: Context, operand: Operand, later: Sequence[syntax.Expression | syntax.Braces]) -> Operand:
    """Also copy a struct, in case it is passed by value and one of the later operands changes it."""
    is_struct = operand.is_lvalue and isinstance(operand.type, Record) and operand.type.layout is not None
    is_safe = all(isinstance(node, syntax.Name | syntax.Literal) for node in later)
    if is_struct and not is_safe and not operand.loaded and not operand.cv & VOLATILE:
        operand.loaded = temporary(cx, operand).value
    return settle(cx, operand)


def _load(cx: Context, place: Operand) -> Value:
    if place.bits:
        unit = cx.b.load(integer(8 * place.bits.unit_bytes), place.value, _access(place))
        return _field_value(cx, place, cx.b.lshr(unit, place.bits.shift))
    value = cx.b.load(stored_type(place.type), place.value, _access(place))
    return as_bool(cx, value) if place.type is BOOL else value


def as_bool(cx: Context, byte: Value) -> Value:
    """Any byte but 0 is true. Under nvcc, a copy of it or a conversion to a number is that very byte, not 1."""
    truth = cx.b.icmp("ne", byte, 0)
    cx.bool_bytes[truth] = byte
    return truth


def _field_value(cx: Context, place: Operand, low_bits: Value) -> Value:
    b, number = cx.b, as_number(place.type)
    assert number and place.bits
    value, spare = b.resize(low_bits, number.ir), number.ir.bits - place.bits.width
    return b.binary(ops.ASHR if number.is_signed else ops.LSHR, b.shl(value, spare), spare) if spare > 0 else value


def store(cx: Context, place: Operand, value: Value) -> Value:
    """Of a scalar. Returns what the place then holds."""
    b = cx.b
    if place.bits is None:
        stored = cx.bool_bytes.get(value) or b.resize(value, I8) if value.type is I1 else value
        b.store(place.value, stored, _access(place))
        return value
    unit_bytes, shift, width = place.bits
    unit, mask = integer(8 * unit_bytes), ((1 << width) - 1) << shift
    others = b.and_(b.load(unit, place.value, _access(place)), ~mask)
    b.store(place.value, b.or_(others, b.and_(b.shl(b.resize(value, unit), shift), mask)), _access(place))
    return _field_value(cx, place, value)


def load_parts(cx: Context, place: Operand, parts: tuple[Part, ...]) -> list[Value]:
    return [cx.b.load(type, moved(cx, place.value, offset), _access(place, offset)) for offset, type in parts]


def store_parts(cx: Context, place: Operand, parts: tuple[Part, ...], values: list[Value]) -> None:
    for (offset, _), value in zip(parts, values, strict=True):
        cx.b.store(moved(cx, place.value, offset), value, _access(place, offset))


def assign(cx: Context, place: Operand, source: Operand) -> None:
    """From an rvalue of the same type."""
    if not isinstance(place.type, Record):
        store(cx, place, source.value)
    elif (parts := parts_of(place.type)) is not None:
        store_parts(cx, place, parts, load_parts(cx, source, parts))
    else:
        block_operation(cx, "memcpy", place, source, Const(I64, size_of(place.type)))


def temporary(cx: Context, source: Operand) -> Operand:
    copy = allocate(cx, source.type)
    assign(cx, copy, source)
    return copy


def clear(cx: Context, place: Operand) -> None:
    if is_scalar(place.type):
        store(cx, place, Const(value_type(place.type), 0))
    elif (parts := parts_of(place.type)) is not None:
        store_parts(cx, place, parts, [Const(type, 0) for _, type in parts])
    elif size := size_of(place.type):
        block_operation(cx, "memset", place, Operand(BOOL, Const(I8, 0)), Const(I64, size))


def block_operation(cx: Context, name: str, place: Operand, source: Operand, size: Value) -> None:
    """LLVM's `memcpy` or `memset`."""
    is_volatile = Const(I1, bool((place.cv | source.cv) & VOLATILE))
    cx.b.intrinsic(name, ir.VOID, place.value, source.value, size, is_volatile, op=ops.EFFECT_INTRINSIC)
