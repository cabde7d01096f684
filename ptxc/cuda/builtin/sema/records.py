"""Definitions of structs, unions and enumerations."""

from __future__ import annotations

from collections.abc import Iterator

from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.parse.tokens import Token
from ptxc.cuda.builtin.refusal import Refusal, ill_formed, outside
from ptxc.cuda.builtin.sema import constants, declarations, type_names
from ptxc.cuda.builtin.sema.context import Context
from ptxc.cuda.builtin.sema.entities import Unusable
from ptxc.cuda.builtin.sema.layout import Field, Member, lay_out, size_of
from ptxc.cuda.builtin.sema.scopes import Scope
from ptxc.cuda.builtin.sema.types import (
    BOOL,
    INT,
    LONG,
    PROMOTED_INTEGERS,
    UNSIGNED,
    UNSIGNED_LONG,
    Array,
    Constant,
    Enum,
    FunctionType,
    Number,
    Record,
    Reference,
    as_number,
    is_integral,
    spelled,
)


def record(cx: Context, node: syntax.Record, *, stands_alone: bool) -> Record:
    """`stands_alone` is for `struct S;`, which declares a new S even where an outer scope has one."""
    is_union, name, scope = node.token.text == "union", node.name, cx.scope
    if name is None:
        made = Record(None, scope, is_union=is_union)
    elif node.members is not None or stands_alone:
        made = _declared(scope, name, is_union=is_union)
    elif isinstance(found := scope.find_tag(name), Record):
        made = found
    else:
        around = next(outer for outer in scope.outward() if outer.owner is None)
        made = _declared(around if around.parent is None or cx.function else _outermost(scope), name, is_union=is_union)
    if node.members is not None:
        _define(cx.aside(_braces_of(made, scope)), made, node)
    return made


def _outermost(scope: Scope) -> Scope:
    return list(scope.outward())[-1]


def _declared(scope: Scope, name: Token, *, is_union: bool) -> Record:
    scope.declared_here(name.text)  # which reads the earlier declarations
    made = scope.tags.get(name.text)
    if made is None:
        made = scope.tags[name.text] = Record(name.text, scope, is_union=is_union)
        if scope.parent is None:
            made.find_definition = lambda: _read_all(scope, name)
    if not isinstance(made, Record) or made.is_union != is_union:
        raise ill_formed(f"`{name}` was declared as another kind of type", name)
    scope.declare(name, made)
    return made


def _read_all(scope: Scope, name: Token) -> None:
    for entity in scope.namespace.own(name.text):
        if isinstance(entity, Unusable):
            raise entity.refusal.again(name)


def _braces_of(made: Record, scope: Scope) -> Scope:
    """A struct may have been declared long before the definition, which sees all that came since."""
    made.members = scope.nested(made)
    return made.members


def _define(cx: Context, made: Record, node: syntax.Record) -> None:
    if made.layout:
        raise ill_formed(f"`{made.name}` is defined twice", node.name)
    pack = cx.scope.namespace.unit.packs.get(cx.scope.position)
    if pack == 0:
        raise outside("this form of `#pragma pack`", node.token)
    type_names.check_attributes(node.attributes, "aligned", "packed")
    members: list[Member] = []
    for item in node.members or ():
        try:
            if isinstance(item, syntax.Declaration) and item.specifiers.words.isdisjoint(("typedef", "static")):
                members += _members(cx, item, node.attributes)
            else:
                declarations.declare(cx, item)
        except Refusal as refusal:
            raise refusal.place(item.token) from None
    asked, is_packed = type_names.alignment(cx, node.attributes), any(one.name == "packed" for one in node.attributes)
    made.layout = lay_out(members, is_union=made.is_union, is_packed=is_packed, asked=asked, pack=pack)
    if made.is_union and made.layout.has_defaults:
        made.layout = None
        raise outside("a union whose members have default values", node.token)


def _members(cx: Context, node: syntax.Declaration, of_record: tuple[syntax.Attribute, ...]) -> Iterator[Member]:
    specifiers = node.specifiers
    base = type_names.specified(cx, specifiers, stands_alone=not node.declarators)
    is_anonymous = isinstance(specifiers.base, syntax.Record) and specifiers.base.name is None
    for declarator in node.declarators or (syntax.Declarator(),) * is_anonymous:
        type, cv = type_names.derived(cx, base, declarator)
        if isinstance(type, FunctionType | Reference):
            raise outside("member functions" if isinstance(type, FunctionType) else "members that are references")
        if isinstance(type, Array) and type.length is None:
            type = Array(type.element, 0)  # C's flexible array member
        is_nameless = bool(node.declarators) and declarator.name is None and declarator.width is None
        if not specifiers.words <= {"const", "volatile", "__restrict__"} or is_nameless:
            raise ill_formed("this cannot be a member")
        attributes = (*specifiers.attributes, *declarator.attributes)
        type_names.check_attributes(attributes, "aligned", *("packed",) * (declarator.width is None))
        is_packed = any(attribute.name == "packed" for attribute in (*attributes, *of_record))
        field = Field(declarator.name.text if declarator.name else None, type, cv, declarator.initializer)
        size_of(type)  # it must be complete here
        if declarator.name:
            _hide_outer_name(cx.scope, declarator.name)
        align = type_names.alignment(cx, attributes)
        yield Member(field, _width(cx, field, declarator.width, align) if declarator.width else None, align, is_packed)


def _hide_outer_name(members: Scope, name: Token) -> None:
    if any(isinstance(entity, Unusable) for entity in members.names.get(name.text, ())):
        raise ill_formed(f"there are two members named `{name}`", name)
    members.declare(name, Unusable(outside(f"the member `{name}` without an object")))


def _width(cx: Context, field: Field, node: syntax.Expression, align: int) -> int:
    width, number = constants.integer(cx, node).value, as_number(field.type)
    if not number or number.is_float or width < bool(field.name):
        raise ill_formed(f"a bit-field cannot be `{spelled(field.type)}` with {width} bits", node.token)
    if align or width > 8 * number.size:
        raise outside("a bit-field that is aligned, or wider than its type", node.token)
    return width


def enumeration(cx: Context, node: syntax.Enumeration) -> Enum:
    if node.enumerators is None:
        assert node.name
        if not isinstance(found := cx.scope.find_tag(node.name), Enum):
            raise outside("an enumeration before its definition", node.name)
        return found
    fixed = type_names.named(cx, node.base).type if node.base else INT if node.is_scoped else None
    if fixed is not None and not (isinstance(fixed, Number) and is_integral(fixed) and fixed is not BOOL):
        raise outside(f"an enumeration based on `{spelled(fixed)}`", node.token)
    made = Enum(node.name.text if node.name else None, cx.scope, is_scoped=node.is_scoped, fixed=fixed)
    if node.name:
        cx.scope.declared_here(node.name.text)
        if cx.scope.tags.setdefault(node.name.text, made) is not made:
            raise ill_formed(f"`{node.name}` is defined twice", node.name)
        cx.scope.declare(node.name, made)
    values = _enumerators(cx.aside(made.members), node, fixed)
    if fixed is None:
        made.underlying = _holding(values, (UNSIGNED, INT, UNSIGNED_LONG, LONG), node.token)
        made.promoted = _holding(values, PROMOTED_INTEGERS, node.token)
    for (name, _), value in zip(node.enumerators, values, strict=True):
        made.members.names[name.text] = [Constant(made, value)]
        if not node.is_scoped:
            cx.scope.declare(name, Constant(made, value))
    return made


def _enumerators(cx: Context, node: syntax.Enumeration, fixed: Number | None) -> list[int]:
    """Until the closing brace, each has the type of its own value."""
    values, last = [], Constant(INT, -1)
    for name, expression in node.enumerators or ():
        type, value = constants.integer(cx, expression) if expression else (last.type, last.value + 1)
        own = type.promoted if isinstance(type, Enum) else type
        last = Constant(_holding([value], (fixed,) if fixed else (own, *PROMOTED_INTEGERS), name), value)
        cx.scope.declare(name, last)
        values.append(value)
    return values


def _holding(values: list[int], types: tuple[Number, ...], token: Token) -> Number:
    for type in types:
        if all(map(type.holds, values)):
            return type
    raise ill_formed("the enumeration's type cannot hold this", token)
