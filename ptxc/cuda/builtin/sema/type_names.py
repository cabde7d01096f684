"""From specifiers and declarators to types."""

from __future__ import annotations

from collections.abc import Iterable

from ptxc.cuda.builtin import limits
from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.parse.tokens import Token
from ptxc.cuda.builtin.refusal import Refusal, ill_formed, outside
from ptxc.cuda.builtin.sema import constants, expressions, records
from ptxc.cuda.builtin.sema.context import Context
from ptxc.cuda.builtin.sema.entities import Heading, Variable
from ptxc.cuda.builtin.sema.layout import align_of
from ptxc.cuda.builtin.sema.types import (
    AUTO,
    CONST,
    FUNDAMENTALS,
    NULLPTR,
    RESTRICT,
    VOID,
    VOLATILE,
    Array,
    FunctionType,
    Placeholder,
    Pointer,
    Qualified,
    Reference,
    Tagged,
    Type,
    decayed,
    spelled,
    value_type,
)
from ptxc.ir import Argument

_QUALIFIERS = {"const": CONST, "volatile": VOLATILE, "__restrict__": RESTRICT}
_ADVICE = (
    *("always_inline", "noinline", "flatten", "hot", "cold", "pure", "const", "nothrow", "noreturn", "nonnull"),
    *("unused", "used", "deprecated", "visibility", "warn_unused_result", "nodebug", "may_alias", "maxnreg"),
)
_LARGEST_ALIGNMENT = 1 << 16
_DEPENDENT = Placeholder(None)


def qualifiers(words: Iterable[str]) -> int:
    return sum(_QUALIFIERS.get(word, 0) for word in words)


def resolve(cx: Context, node: syntax.TypeName) -> Qualified:
    check_attributes(node.specifiers.attributes)
    if node.specifiers.base == "auto":
        raise outside("`auto` here", node.token)
    return derived(cx, specified(cx, node.specifiers), node.declarator)


def specified(cx: Context, specifiers: syntax.Specifiers, *, stands_alone: bool = False) -> Qualified:
    """It defines the struct or enumeration that the specifiers hold, if any."""
    base = specifiers.base
    if isinstance(base, syntax.Record):
        found = Qualified(records.record(cx, base, stands_alone=stands_alone))
    elif isinstance(base, syntax.Enumeration):
        found = Qualified(records.enumeration(cx, base))
    elif isinstance(base, syntax.Decltype):
        found = _declared_type(cx, base)
    else:
        found = named(cx, base)
    if not specifiers.words or isinstance(found.type, Reference):
        return found
    return Qualified(found.type, found.cv | qualifiers(specifiers.words))


def named(cx: Context, base: str | syntax.Name) -> Qualified:
    if isinstance(base, str):
        return Qualified(FUNDAMENTALS[base])
    entity = cx.scope.meaning(base.token)[0]
    if not isinstance(entity, Qualified | Tagged):
        raise ill_formed(f"`{base.token}` is not a type", base.token)
    return entity if isinstance(entity, Qualified) else Qualified(entity)


def _declared_type(cx: Context, node: syntax.Decltype) -> Qualified:
    if cx.in_signature_of_template:
        return Qualified(_DEPENDENT)
    subject = node.subject
    operand = expressions.operand(cx.aside(), subject)
    if isinstance(subject, syntax.Name):
        entity = cx.scope.meaning(subject.token)[0]
        is_reference = isinstance(entity, Variable) and entity.is_reference
        return Qualified(Reference(*operand.qualified)) if is_reference else operand.qualified
    if isinstance(subject, syntax.Member):
        return expressions.declared_type_of_member(cx.aside(), subject)
    return Qualified(Reference(*operand.qualified) if operand.is_lvalue else operand.type)


def derived(cx: Context, base: Qualified, declarator: syntax.Declarator) -> Qualified:
    type, cv = base
    for step in declarator.steps:
        if isinstance(step, syntax.Signature):
            type, cv = _function(cx, type, step), 0
        elif step.token.text == "&" and type is not VOID:
            type, cv = type if isinstance(type, Reference) else Reference(type, cv), 0
        elif isinstance(step, syntax.Pointer) and step.token.text == "*" and not isinstance(type, Reference):
            type, cv = Pointer(type, cv), qualifiers(step.qualifiers)
        elif isinstance(step, syntax.Bound) and _can_be_element(type):
            type = Array(type, _length(cx, step.length) if step.length else None)
        else:
            raise ill_formed(f"`{step.token.text}` cannot be applied to the type `{spelled(type)}`", step.token)
    return Qualified(type, cv)


def _can_be_element(type: Type) -> bool:
    is_unbounded = isinstance(type, Array) and type.length is None
    return not (is_unbounded or type is VOID or type is AUTO or isinstance(type, Reference | FunctionType))


def _length(cx: Context, node: syntax.Expression) -> int | Placeholder:
    try:
        length = constants.integer(cx, node).value
    except Refusal:
        if not cx.in_signature_of_template:
            raise
        # It depends on a parameter, or else each instance is refused for the same reason.
        entity = cx.scope.meaning(node.token)[0] if isinstance(node, syntax.Name) else None
        return entity if isinstance(entity, Placeholder) else _DEPENDENT
    if length < 0:
        raise ill_formed(f"an array cannot have {length} elements", node.token)
    return length


def parameter_type(cx: Context, parameter: syntax.TypeName) -> Qualified:
    """As it is inside the function."""
    type, cv = resolve(cx, parameter)
    if type is VOID:
        raise ill_formed("a parameter cannot be `void`", parameter.token)
    return Qualified(decayed(type, cv), 0 if isinstance(type, Array) else cv)


def _function(cx: Context, result: Type, signature: syntax.Signature) -> FunctionType:
    parameters = [parameter_type(cx, parameter) for parameter in signature.parameters]
    if signature.result:
        if result is not AUTO:
            raise ill_formed("a function with `->` starts with `auto`", signature.token)
        result = _trailing_result(cx, signature.result, zip(signature.parameters, parameters, strict=True))
    if isinstance(result, Array | FunctionType):
        raise ill_formed(f"a function cannot return `{spelled(result)}`", signature.token)
    made = FunctionType(result, tuple(type for type, _ in parameters), signature.is_variadic)
    _check_size(made, signature.token)
    return made


def _trailing_result(
    cx: Context, node: syntax.TypeName, parameters: Iterable[tuple[syntax.TypeName, Qualified]]
) -> Type:
    inner = cx.aside(cx.scope.nested())
    inner.in_signature_of_template = cx.in_signature_of_template
    for parameter, (type, cv) in parameters:
        if name := parameter.declarator.name:
            target = (type.to, type.cv) if isinstance(type, Reference) else (type, cv)
            nowhere = Argument(value_type(NULLPTR))
            inner.scope.declare(name, Variable(*target, nowhere, 1, is_reference=isinstance(type, Reference)))
    return resolve(inner, node).type


def function_type(cx: Context, heading: Heading) -> FunctionType:
    if heading.specifiers.base == "auto" and len(heading.declarator.steps) > 1:
        raise outside("a deduced result that is a pointer or a reference", heading.name)
    type = derived(cx, specified(cx, heading.specifiers), heading.declarator).type
    assert isinstance(type, FunctionType)
    return type


def check_attributes(attributes: Iterable[syntax.Attribute], *understood: str) -> None:
    for attribute in attributes:
        if attribute.name not in _ADVICE and attribute.name not in understood:
            raise outside(f"the attribute `{attribute.token.text}` here", attribute.token)


def alignment(cx: Context, attributes: Iterable[syntax.Attribute]) -> int:
    """What the attributes ask for, or 0."""
    align = 0
    for attribute in attributes:
        if attribute.name != "aligned":
            continue
        if len(attribute.arguments) != 1:
            raise outside("an alignment with no argument, or several", attribute.token)
        node = attribute.arguments[0]
        asked = (
            align_of(resolve(cx, node).type) if isinstance(node, syntax.TypeName) else constants.integer(cx, node).value
        )
        if not 0 <= asked <= _LARGEST_ALIGNMENT or asked & (asked - 1):
            raise ill_formed(f"an alignment is a power of two up to {_LARGEST_ALIGNMENT}, not {asked}", attribute.token)
        align = max(align, asked)
    return align


def _check_size(type: FunctionType, token: Token) -> None:
    """It can double with each declaration, or grow with each instance, and types are compared part by part."""
    parts: list[tuple[Type, int]] = [(type, 0)]
    for part, depth in parts:
        if len(parts) > limits.MOST_TYPE_PARTS or depth > limits.DEEPEST_TYPE:
            raise limits.exceeded("this function's type has grown too large", token.span)
        if isinstance(part, FunctionType):
            parts += [(inner, depth + 1) for inner in (part.result, *part.parameters)]
        elif isinstance(part, Pointer | Reference | Array):
            parts.append((part.element if isinstance(part, Array) else part.to, depth + 1))
