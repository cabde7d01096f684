"""Declarations, in a namespace, a block or a struct."""

from __future__ import annotations

from typing import NoReturn

from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.refusal import Refusal, ill_formed, outside, undeclared
from ptxc.cuda.builtin.sema import constants, expressions, templates, type_names, variables
from ptxc.cuda.builtin.sema.context import Context
from ptxc.cuda.builtin.sema.entities import Body, Function, Heading, HostOnly, Template
from ptxc.cuda.builtin.sema.scopes import Namespace
from ptxc.cuda.builtin.sema.types import VOID, FunctionType, Qualified, Tagged
from ptxc.diagnostics.catalog import cuda_subset as codes

DEVICE_WORDS = frozenset(("__device__", "__global__", "constexpr"))


def declare(
    cx: Context,
    node: syntax.Declaration | syntax.Template | syntax.Using | syntax.StaticAssertion,
    body: Body | None = None,
    *,
    has_c_linkage: bool = False,
) -> None:
    if isinstance(node, syntax.StaticAssertion):
        constants.check_assertion(cx, node)
    elif isinstance(node, syntax.Using):
        _using(cx, node)
    elif isinstance(node, syntax.Template):
        _template(cx, node, body)
    else:
        _declarators(cx, node, body, has_c_linkage)


def _using(cx: Context, node: syntax.Using) -> None:
    name, scope = node.token, cx.scope
    if node.alias:
        if not isinstance(aliased := scope.qualifier(name), Namespace):
            raise undeclared(name)
        scope.add(node.alias.text, aliased)
    elif not node.is_directive:
        for entity in scope.meaning(name):
            scope.add(name.text, entity)
    elif isinstance(target := scope.qualifier(name), Namespace):  # one that is not known is from a header for the host
        if scope.parent:
            scope.directives.append(target)
        else:
            scope.namespace.directives.append((scope.position, target))


def _is_function(declarator: syntax.Declarator) -> bool:
    return bool(declarator.steps) and isinstance(declarator.steps[-1], syntax.Signature)


def _refuse_shape(cx: Context, node: syntax.Declaration, shape: str) -> NoReturn:
    """With a type that is not known, `f(Type *p)` reads as a variable. Then that name is what to report."""
    for declarator in node.declarators:
        if isinstance(given := declarator.initializer, syntax.Parentheses) and isinstance(
            given.items[0], syntax.Binary | syntax.Name
        ):
            expressions.operand(cx.aside(), given.items[0])
    raise outside(shape)


def _declarators(cx: Context, node: syntax.Declaration, body: Body | None, has_c_linkage: bool) -> None:
    specifiers = node.specifiers
    is_typedef = "typedef" in specifiers.words
    if body and (is_typedef or len(node.declarators) != 1 or not _is_function(node.declarators[0])):
        _refuse_shape(cx, node, "a declaration of this shape")
    base = type_names.specified(cx, specifiers, stands_alone=not node.declarators)
    if not node.declarators:
        type_names.check_attributes(specifiers.attributes)
        if isinstance(specifiers.base, syntax.Record) and specifiers.base.name is None:
            variables.declare_anonymous(cx, specifiers, base)
    for declarator in node.declarators:
        name = declarator.name
        if name is None or declarator.width:
            raise ill_formed("only a member can be a bit-field" if name else "this declaration names nothing")
        try:
            if declarator.arguments is not None:
                raise ill_formed("a specialisation starts with `template <>`")
            if is_typedef:
                _typedef(cx, specifiers, base, declarator)
            elif _is_function(declarator):
                _function(cx, Heading(name, specifiers, declarator, cx.scope, body), has_c_linkage)
            else:
                variables.declare(cx, specifiers, base, declarator, has_c_linkage=has_c_linkage)
        except Refusal as refusal:
            raise refusal.place(name) from None


def _typedef(cx: Context, specifiers: syntax.Specifiers, base: Qualified, declarator: syntax.Declarator) -> None:
    assert declarator.name
    type_names.check_attributes((*specifiers.attributes, *declarator.attributes))
    if declarator.initializer or specifiers.base == "auto":
        raise ill_formed("this cannot be a typedef")
    aliased = type_names.derived(cx, base, declarator)
    if isinstance(aliased.type, Tagged) and aliased.type.name is None and not isinstance(specifiers.base, syntax.Name):
        aliased.type.name = declarator.name.text  # symbols know it by that
    cx.scope.declare(declarator.name, aliased)


def _checked(cx: Context, heading: Heading, type: FunctionType) -> FunctionType:
    type_names.check_attributes((*heading.specifiers.attributes, *heading.declarator.attributes), "launch_bounds")
    if heading.scope.parent:
        raise outside("a function declared in a block or a struct")
    if heading.declarator.initializer or (type.is_variadic and not cx.unit.is_library):
        raise outside("variadic functions" if type.is_variadic else "a function declared like this")
    if "__global__" in heading.specifiers.words and type.result is not VOID:
        raise ill_formed("a kernel must return `void`")
    return type


def _add_heading(cx: Context, owner: Function | Template, heading: Heading) -> None:
    if heading.body and any(earlier.body for earlier in owner.headings):
        raise ill_formed(f"`{heading.name}` is defined twice")
    owner.headings.append(heading)
    if "__global__" in heading.specifiers.words:
        cx.unit.kernels[owner] = None


def _function(cx: Context, heading: Heading, has_c_linkage: bool) -> None:
    name, words = heading.name, heading.specifiers.words
    if words.isdisjoint(DEVICE_WORDS) and cx.scope.parent is None:
        type_names.check_attributes((*heading.specifiers.attributes, *heading.declarator.attributes))  # as `global`
        return cx.scope.add(name.text, HostOnly("function"))
    type = _checked(cx, heading, type_names.function_type(cx, heading))
    for function in cx.scope.declared_here(name.text):
        if (
            isinstance(function, Function)
            and function.namespace is cx.scope.namespace
            and function.type.parameters == type.parameters
        ):
            if function.type != type and heading.specifiers.base != "auto":
                raise ill_formed(f"`{name}` was declared with another result type")
            break
    else:
        function = Function(name, cx.scope.namespace, type, cx.unit)
        cx.scope.declare(name.respelled("name", name.text), function)
    function.has_c_linkage |= has_c_linkage or '"C"' in words
    _add_heading(cx, function, heading)


def _template(cx: Context, node: syntax.Template, body: Body | None) -> None:
    specifiers, declarators = node.declaration.specifiers, node.declaration.declarators
    if len(declarators) != 1 or not _is_function(declarators[0]) or (name := declarators[0].name) is None:
        _refuse_shape(cx, node.declaration, "templates of anything but functions")
    heading = Heading(name, specifiers, declarators[0], cx.scope, body, node.parameters or ())
    try:
        if node.parameters:
            _primary(cx, heading)
        else:
            _of_instance(cx, heading, is_specialisation=node.parameters is not None)
    except Refusal as refusal:
        raise refusal.place(name) from None


def _primary(cx: Context, heading: Heading) -> None:
    name, parameters = heading.name, heading.template_parameters
    inner = cx.aside(templates.scope_with(cx.scope, parameters, templates.placeholders(parameters)))
    inner.in_signature_of_template = True
    type = _checked(cx, heading, type_names.function_type(inner, heading))
    if heading.declarator.arguments is not None:
        raise ill_formed("a function template has no partial specialisations")
    for template in cx.scope.declared_here(name.text):
        if isinstance(template, Template) and template.type == type and _kinds(template.headings[0]) == _kinds(heading):
            break
    else:
        template = Template(name, cx.scope.namespace, type)
        cx.scope.declare(name.respelled("name", name.text), template)
    _add_heading(cx, template, heading)


def _kinds(heading: Heading) -> list[bool]:
    return [parameter.type is None for parameter in heading.template_parameters]


def _of_instance(cx: Context, heading: Heading, *, is_specialisation: bool) -> None:
    """An explicit specialisation or instantiation."""
    name = heading.name
    overloads = [found for found in cx.scope.meaning(name) if isinstance(found, Template)]
    if not overloads and heading.specifiers.words.isdisjoint(DEVICE_WORDS):
        return
    type = _checked(cx, heading, type_names.function_type(cx, heading))
    explicit = templates.explicit_arguments(cx, heading.declarator.arguments) or ()
    instances = [found for template in overloads if (found := templates.for_type(cx, template, explicit, type))]
    if len(instances) != 1:
        raise Refusal(codes.NO_OVERLOAD, f"{len(instances) or 'no'} templates named `{name}` have such an instance")
    if is_specialisation:
        if instances[0].unit.is_library or instances[0].state != "declared":
            raise outside("a specialisation of this")
        _add_heading(cx, instances[0], heading)
    if instances[0].has("__global__"):
        cx.unit.kernels[instances[0]] = None
