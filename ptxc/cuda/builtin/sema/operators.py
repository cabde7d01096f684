"""Expressions with an operator: the order of their operands, and whether a function overloads them."""

from __future__ import annotations

from ptxc import ir
from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.parse.tokens import Token
from ptxc.cuda.builtin.refusal import Refusal, ill_formed, outside
from ptxc.cuda.builtin.sema import arithmetic, calls, conversions, expressions, initializers, memory, overloads
from ptxc.cuda.builtin.sema.context import NOTHING, Context, Operand
from ptxc.cuda.builtin.sema.entities import Function, Template
from ptxc.cuda.builtin.sema.layout import parts_of
from ptxc.cuda.builtin.sema.types import (
    BOOL,
    CONST,
    FLOAT,
    INT,
    VOID,
    VOLATILE,
    Array,
    Enum,
    FunctionType,
    Pointer,
    Record,
    Tagged,
    Type,
    common_type,
    decayed,
    is_arithmetic,
    is_scalar,
    is_small_float,
    spelled,
)
from ptxc.diagnostics.catalog import cuda_subset as codes
from ptxc.ir import I1, I32, Const, Value


def _overloaded(cx: Context, symbol: Token, *operands: Operand) -> Operand | None:
    """The result of the operator function that applies, if one does."""
    if not isinstance(operands[0].type, Tagged) and not isinstance(operands[-1].type, Tagged):
        return None
    name = symbol.respelled("name", f"operator{symbol.text}")
    candidates = [found for found in calls.candidates(cx, name, operands) if isinstance(found, Function | Template)]
    viable = overloads.viable(cx, candidates, None, operands)
    if not any(isinstance(operand.type, Record) for operand in operands):
        viable = [found for found in viable if _takes_an_enumeration(found, operands)]
    if not viable:
        return None
    chosen = overloads.best(cx, viable, name, operands)
    if not symbol.text.endswith("=") or symbol.text in ("==", "!=", "<=", ">="):
        _check_against_built_in(symbol, chosen, operands)
    if symbol.text in ("&&", "||", ","):
        raise outside(f"an overloaded `{symbol.text}`")
    return calls.invoke(cx, chosen.function, operands)


def _takes_an_enumeration(candidate: overloads.Candidate, operands: tuple[Operand, ...]) -> bool:
    pairs = zip(operands, candidate.conversions, strict=True)
    return any(isinstance(operand.type, Enum) and how.rank is conversions.Rank.EXACT for operand, how in pairs)


def _check_against_built_in(symbol: Token, chosen: overloads.Candidate, operands: tuple[Operand, ...]) -> None:
    """A built-in operator competes with the function wherever all operands can become numbers."""
    competes = all(is_arithmetic(operand.type) or is_small_float(operand.type) for operand in operands)
    if competes and any(how.rank >= conversions.Rank.CONVERSION for how in chosen.conversions):
        types = " and ".join(f"`{spelled(operand.type)}`" for operand in operands)
        raise Refusal(codes.NO_OVERLOAD, f"`{symbol.text}` is ambiguous for {types}", help="cast one operand")


def _modifiable(operand: Operand, symbol: Token) -> Operand:
    if not operand.is_lvalue or isinstance(operand.type, Array | FunctionType):
        raise ill_formed(f"`{symbol.text}` needs something that can be assigned to", symbol)
    if operand.cv & CONST:
        raise ill_formed(f"`{symbol.text}` cannot change a `{spelled(operand.type, operand.cv)}`", symbol)
    if operand.value.type.space is ir.Space.CONST:
        raise ill_formed("device code cannot change a `__constant__` variable", symbol)
    return operand


def _stored(cx: Context, place: Operand, source: Operand) -> Operand:
    converted = conversions.convert(cx, source, place.type)
    if isinstance(place.type, Record):
        memory.assign(cx, place, converted)
        place.loaded = None
    else:
        place.loaded = memory.store(cx, place, converted.value)
    return place


def assignment(cx: Context, node: syntax.Assignment) -> Operand:
    """The right side comes first, as C++17 has it."""
    if isinstance(node.value, syntax.Braces):
        if node.token.text != "=":
            raise outside(f"braces after `{node.token.text}`")
        cx.unit.count_repeat()
        source = initializers.constructed(cx, expressions.operand(cx.aside(), node.target).type, node.value)
    else:
        source = _read_now(cx, expressions.operand(cx, node.value))
    place = expressions.operand(cx, node.target)
    if node.token.text == "=":
        return _stored(cx, _modifiable(place, node.token), source)
    if result := _overloaded(cx, node.token, place, source):
        return result
    if place.type is FLOAT and is_small_float(source.type):
        source = conversions.convert(cx, source, FLOAT)
    old = memory.rvalue(cx, _modifiable(place, node.token))
    return _stored(cx, place, arithmetic.binary(cx, node.token.text[:-1], old, memory.rvalue(cx, source)))


def _read_now(cx: Context, operand: Operand) -> Operand:
    return (
        memory.rvalue(cx, operand) if operand.cv & VOLATILE and is_scalar(operand.type) else memory.settle(cx, operand)
    )


def _step(cx: Context, symbol: Token, place: Operand) -> tuple[Operand, Operand]:
    """The old value, and the place."""
    if place.type is BOOL:
        raise ill_formed(f"`{symbol.text}` cannot be applied to `bool`")
    old = memory.rvalue(cx, _modifiable(place, symbol))
    return old, _stored(cx, place, arithmetic.binary(cx, symbol.text[0], old, Operand(INT, Const(I32, 1))))


def postfix(cx: Context, node: syntax.Postfix) -> Operand:
    place = expressions.operand(cx, node.operand)
    if result := _overloaded(cx, node.token, place, Operand(INT, Const(I32, 0))):
        return result
    return Operand(place.type, _step(cx, node.token, place)[0].value)


def prefix(cx: Context, node: syntax.Prefix) -> Operand:
    symbol, operand = node.token.text, expressions.operand(cx, node.operand)
    if result := _overloaded(cx, node.token, operand):
        return result
    if symbol == "&":
        if not operand.is_lvalue or operand.bits:
            raise ill_formed(f"{'a bit-field' if operand.bits else 'a temporary'} has no address")
        return Operand(Pointer(operand.type, operand.cv), memory.generic(cx, operand.value))
    if symbol in ("++", "--"):
        return _step(cx, node.token, operand)[1]
    if symbol == "!":
        return Operand(BOOL, cx.b.not_(conversions.to_bool(cx, operand)))
    value = memory.rvalue(cx, operand)
    if symbol != "*":
        return arithmetic.unary(cx, symbol, value)
    if not isinstance(value.type, Pointer):
        raise ill_formed(f"`{spelled(value.type)}` is not a pointer")
    return memory.dereferenced(value.value, value.type)


def binary(cx: Context, node: syntax.Binary) -> Operand:
    """A loop takes the operators down the left side, since generated code has sums of thousands of terms."""
    chain = [node]
    while isinstance(first := chain[-1].left, syntax.Binary):
        chain.append(first)
    left = expressions.operand(cx, first)
    for symbol, _, right_node in reversed(chain):
        try:
            left = _apply(cx, symbol, left, right_node)
        except Refusal as refusal:
            raise refusal.place(symbol) from None
    return left


def _apply(cx: Context, symbol: Token, left: Operand, right_node: syntax.Expression) -> Operand:
    if symbol.text in ("&&", "||"):
        return _short_circuit(cx, symbol, left, right_node)
    left = memory.settle_before(cx, _read_now(cx, left), () if symbol.text == "," else [right_node])
    right = expressions.operand(cx, right_node)
    if result := _overloaded(cx, symbol, left, right):
        return result
    if symbol.text == ",":
        right.is_null = False
        return right
    return arithmetic.binary(cx, symbol.text, memory.rvalue(cx, left), memory.rvalue(cx, right))


def _short_circuit(cx: Context, symbol: Token, left: Operand, right_node: syntax.Expression) -> Operand:
    def second(where: Context) -> Value:
        right = expressions.operand(where, right_node)
        _overloaded(where, symbol, left, right)
        return conversions.to_bool(where, right)

    first, decided = conversions.to_bool(cx, left), Const(I1, symbol.text == "||")
    if isinstance(first, Const):
        value = second(cx.aside() if first.bits == decided.bits else cx)
        return Operand(BOOL, decided if first.bits == decided.bits else value)
    b = cx.b
    start, rest, join = b.block, b.new_block(), b.new_block()
    b.branch(first, *((join, rest) if decided.bits else (rest, join)))
    b.block = rest
    value, end = second(cx), b.block
    b.jump(join)
    b.block = join
    return Operand(BOOL, b.phi((start, decided), (end, value)))


def conditional(cx: Context, node: syntax.Conditional) -> Operand:
    b, condition = cx.b, expressions.condition(cx, node.condition)
    if isinstance(condition, Const):
        places = (cx, cx.aside()) if condition.bits else (cx.aside(), cx)
        arms = [
            expressions.operand(where, arm) for where, arm in zip(places, (node.if_true, node.if_false), strict=True)
        ]
        return _as_result(cx, arms[1 - condition.bits], arms)
    blocks, join, arms = [b.new_block(), b.new_block()], b.new_block(), []
    b.branch(condition, blocks[0], blocks[1])
    for index, arm_node in enumerate((node.if_true, node.if_false)):
        b.block = blocks[index]
        arms.append(expressions.operand(cx, arm_node))
        blocks[index] = b.block
    values = []
    for index, arm in enumerate(arms):
        b.block = blocks[index]
        result = _as_result(cx, arm, arms)
        values.append(_to_join(cx, result))
        blocks[index] = b.block
        b.jump(join)
    b.block = join
    return _joined(cx, result, [b.phi(*zip(blocks, pair, strict=True)) for pair in zip(*values, strict=True)])


def _to_join(cx: Context, arm: Operand) -> list[Value]:
    """An object is also read in its arm. If only the value is used, no address is left to keep a local in memory."""
    if not arm.align:
        return [] if arm.type is VOID else [arm.value]
    address = memory.generic(cx, arm.value)
    if arm.cv & VOLATILE or isinstance(arm.type, Array | FunctionType):
        return [address]
    source = memory.rvalue(cx, arm)
    return [address, *(memory.load_parts(cx, source, parts_of(arm.type) or ()) if source.align else [source.value])]


def _joined(cx: Context, like: Operand, values: list[Value]) -> Operand:
    result = Operand(like.type, values[0] if values else NOTHING, like.cv, like.align, like.is_lvalue)
    if len(values) > 1 and isinstance(like.type, Record):
        copy = memory.allocate(cx, like.type)
        memory.store_parts(cx, copy, parts_of(like.type) or (), values[1:])
        result.loaded = copy.value
        return result if like.is_lvalue else copy
    result.loaded = values[1] if len(values) > 1 else None
    return result


def _as_result(cx: Context, arm: Operand, arms: list[Operand]) -> Operand:
    one, other = arms
    cv = one.cv | other.cv
    if one.is_lvalue and other.is_lvalue and one.type == other.type and cv in (one.cv, other.cv):
        if one.bits or other.bits:
            raise outside("`?:` between a bit-field and another variable of its type")
        result = Operand(arm.type, arm.value, cv, min(one.align, other.align), True)
        result.loaded = arm.loaded
        return result
    type = _common_type(one, other)
    if type is VOID:
        return arm
    result = conversions.convert(cx, arm, type)
    return memory.temporary(cx, result) if isinstance(type, Record) else Operand(type, result.value)


def _common_type(one: Operand, other: Operand) -> Type:
    if one.type == other.type and not isinstance(one.type, Array | FunctionType):
        return one.type
    if is_arithmetic(one.type) and is_arithmetic(other.type):
        return common_type(conversions.promoted_type(one), conversions.promoted_type(other))
    values = [Operand(decayed(arm.type, arm.cv), NOTHING) for arm in (one, other)]
    values[0].is_null, values[1].is_null = one.is_null, other.is_null
    if type := arithmetic.common_pointer(*values):
        return type
    raise ill_formed(f"`?:` cannot choose between `{spelled(one.type)}` and `{spelled(other.type)}`")
