"""Function templates: deducing their arguments, and their instances. An instance is the same syntax in a new scope."""

from __future__ import annotations

from collections.abc import Sequence

from ptxc.cuda.builtin import limits
from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.refusal import Refusal, ill_formed, outside
from ptxc.cuda.builtin.sema import constants, type_names
from ptxc.cuda.builtin.sema.context import Context, Operand
from ptxc.cuda.builtin.sema.entities import Function, Heading, Template
from ptxc.cuda.builtin.sema.scopes import Entity, Scope
from ptxc.cuda.builtin.sema.types import (
    UNSIGNED_LONG,
    Array,
    Constant,
    FunctionType,
    Number,
    Placeholder,
    Pointer,
    Qualified,
    Reference,
    TemplateArgument,
    Type,
    decayed,
    is_integral,
    spelled,
)
from ptxc.diagnostics.catalog import cuda

_DEEPEST_INSTANTIATION = 1024  # as in clang


def scope_with(around: Scope, parameters: Sequence[syntax.TemplateParameter], meanings: Sequence[Entity]) -> Scope:
    scope = around.nested()
    for parameter, meaning in zip(parameters, meanings, strict=False):
        if parameter.name:
            scope.declare(parameter.name, meaning)
    return scope


def placeholders(parameters: Sequence[syntax.TemplateParameter]) -> list[Entity]:
    return [Placeholder(index) if one.type else Qualified(Placeholder(index)) for index, one in enumerate(parameters)]


def bound(heading: Heading, arguments: Sequence[TemplateArgument]) -> Heading:
    return heading._replace(scope=scope_with(heading.scope, heading.template_parameters, arguments))


def explicit_arguments(
    cx: Context, nodes: Sequence[syntax.TypeName | syntax.Expression] | None
) -> tuple[TemplateArgument, ...] | None:
    if nodes is None:
        return None
    return tuple(
        type_names.resolve(cx, n) if isinstance(n, syntax.TypeName) else constants.integer(cx, n) for n in nodes
    )


class Deduction:
    """Matching is loose where a type has no parameter: whether the argument converts is checked afterwards.

    A strict match, as for ordering two templates, allows no difference.
    """

    def __init__(self, explicit: Sequence[TemplateArgument] = (), *, is_strict: bool = False) -> None:
        self.found: dict[int, TemplateArgument] = dict(enumerate(explicit))
        self._given = len(explicit)
        self._is_strict = is_strict

    def from_argument(self, pattern: Type, argument: Qualified) -> bool:
        if isinstance(pattern, Reference):
            return self.match(pattern.to, pattern.cv, *argument)
        return self.match(pattern, 0, decayed(*argument), 0)

    def match(self, pattern: Type, pattern_cv: int, type: Type, cv: int) -> bool:
        if not self._is_open(pattern) and not self._is_strict:
            return True
        if self._is_strict and (pattern_cv & ~cv or (cv != pattern_cv and not isinstance(pattern, Placeholder))):
            return False
        if isinstance(pattern, Placeholder):
            return self._settle(pattern, Qualified(type, cv & ~pattern_cv))
        if isinstance(pattern, Pointer | Reference) and isinstance(type, pattern.__class__):
            return self.match(pattern.to, pattern.cv, type.to, type.cv)
        if isinstance(pattern, Array) and isinstance(type, Array):
            return self._match_length(pattern, type) and self.match(pattern.element, pattern_cv, type.element, cv)
        if isinstance(pattern, FunctionType) and isinstance(type, FunctionType):
            ours, theirs = (pattern.result, *pattern.parameters), (type.result, *type.parameters)
            return len(ours) == len(theirs) and all(self.match(p, 0, t, 0) for p, t in zip(ours, theirs, strict=True))
        return pattern == type

    def _match_length(self, pattern: Array, type: Array) -> bool:
        if not isinstance(pattern.length, Placeholder) or type.length is None:
            return pattern.length == type.length
        return self._settle(
            pattern.length,
            Constant(UNSIGNED_LONG, type.length) if isinstance(type.length, int) else Qualified(type.length),
        )

    def _settle(self, placeholder: Placeholder, argument: TemplateArgument) -> bool:
        index = placeholder.index
        return index is None or index < self._given or self.found.setdefault(index, argument) == argument

    def _is_open(self, part: Type | int | None) -> bool:
        """Whether it holds a parameter that is to be deduced."""
        if isinstance(part, Pointer | Reference):
            return self._is_open(part.to)
        if isinstance(part, Array):
            return self._is_open(part.element) or self._is_open(part.length)
        if isinstance(part, FunctionType):
            return any(map(self._is_open, (part.result, *part.parameters)))
        return isinstance(part, Placeholder) and part.index is not None and part.index >= self._given


def for_call(
    cx: Context, template: Template, explicit: Sequence[TemplateArgument], operands: Sequence[Operand]
) -> Function | None:
    deduction, patterns = Deduction(explicit), template.type.parameters
    pairs = zip(patterns, operands, strict=False)
    if len(operands) <= len(patterns) and all(
        deduction.from_argument(pattern, one.qualified) for pattern, one in pairs
    ):
        return _instance(cx, template, deduction.found)
    return None


def for_type(
    cx: Context, template: Template, explicit: Sequence[TemplateArgument], type: FunctionType
) -> Function | None:
    """The instance that a specialisation or an explicit instantiation means."""
    deduction = Deduction(explicit)
    instance = _instance(cx, template, deduction.found) if deduction.match(template.type, 0, type, 0) else None
    return instance if instance and instance.type == type else None


def is_more_specialised(one: Template, other: Template, count: int) -> bool:
    """By their first `count` parameters, after [temp.func.order]."""

    def covers(general: Template, special: Template) -> bool:
        deduction = Deduction(is_strict=True)
        sides = (
            [t.to if isinstance(t, Reference) else t for t in side.type.parameters[:count]]
            for side in (general, special)
        )
        return all(deduction.match(pattern, 0, type, 0) for pattern, type in zip(*sides, strict=False))

    def adds_qualifiers(general: Template, special: Template) -> bool:
        pairs = zip(general.type.parameters[:count], special.type.parameters, strict=False)
        return any(isinstance(a, Reference) and isinstance(b, Reference) and b.cv & ~a.cv for a, b in pairs)

    if not covers(other, one):
        return False
    return not covers(one, other) or (adds_qualifiers(other, one) and not adds_qualifiers(one, other))


def _instance(cx: Context, template: Template, found: dict[int, TemplateArgument]) -> Function | None:
    arguments = _completed(cx, template, found)
    if arguments is None:
        return None
    unit = template.namespace.unit
    if unit.is_library and not all(isinstance(argument.type, Number) for argument in arguments):
        unit = cx.unit
    known = unit.instances.get((template, arguments))
    if known:
        return known
    heading = bound(template.headings[0], arguments)
    type = type_names.function_type(Context(unit, heading.scope), heading)
    instance = Function(template.name, template.namespace, type, unit)
    instance.template, instance.arguments = template, arguments
    instance.depth = cx.function.depth + 1 if cx.function and not unit.is_library else 0
    if instance.depth > _DEEPEST_INSTANTIATION:
        message = f"instantiating `{template.name}` goes more than {_DEEPEST_INSTANTIATION} levels deep"
        raise Refusal(cuda.EXPLOSION, message, help="look for a recursion that has no end")
    if len(unit.instances) >= limits.MOST_INSTANCES and not unit.is_library:
        message = f"`{template.name}` takes the number of template instances past {limits.MOST_INSTANCES:,}"
        raise limits.exceeded(message, (unit.latest or template.name).span)
    unit.instances[template, arguments] = instance
    return instance


def _completed(
    cx: Context, template: Template, found: dict[int, TemplateArgument]
) -> tuple[TemplateArgument, ...] | None:
    """All the arguments, with defaults filled in and numbers converted. None if they do not fit."""
    first = template.headings[0]
    arguments: list[TemplateArgument] = []
    for index, parameter in enumerate(first.template_parameters):
        argument = found.get(index) or _default(cx, template, arguments)
        if argument is None or isinstance(argument, Constant) != bool(parameter.type):
            return None
        if isinstance(argument, Constant) and parameter.type:
            type = type_names.resolve(cx.aside(bound(first, arguments).scope), parameter.type).type
            if not is_integral(type):
                raise outside(f"a template parameter of type `{spelled(type)}`", parameter.type.token)
            argument = constants.converted(argument, type)
        arguments.append(argument)
    return tuple(arguments) if len(found) <= len(arguments) else None


def _default(cx: Context, template: Template, earlier: Sequence[TemplateArgument]) -> TemplateArgument | None:
    for heading in template.headings:
        if node := heading.template_parameters[len(earlier)].default:
            given = explicit_arguments(cx.aside(bound(heading, earlier).scope), [node])
            return given[0] if given else None
    return None


def deduced_type(pattern: Qualified, argument: Operand) -> Qualified:
    """What stands for `auto`, which is placeholder 0 in the pattern."""
    deduction = Deduction()
    deduced = deduction.found.get(0) if deduction.from_argument(pattern.type, argument.qualified) else None
    if not isinstance(deduced, Qualified):
        raise ill_formed(f"cannot deduce `auto` from `{spelled(argument.type)}`")
    return _substituted(pattern, deduced)


def _substituted(pattern: Qualified, deduced: Qualified) -> Qualified:
    if isinstance(pattern.type, Pointer | Reference):
        inner = _substituted(Qualified(pattern.type.to, pattern.type.cv), deduced)
        return Qualified(pattern.type.__class__(*inner), pattern.cv)
    if not isinstance(pattern.type, Placeholder):
        raise outside("`auto` in this declarator")
    return Qualified(deduced.type, deduced.cv | pattern.cv)
