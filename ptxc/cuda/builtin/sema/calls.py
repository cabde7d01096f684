"""Calls: finding the function, passing its arguments, and inlining the library's."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ptxc import ir
from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.parse.tokens import Token
from ptxc.cuda.builtin.refusal import Refusal, ill_formed, outside, undeclared
from ptxc.cuda.builtin.sema import (
    conversions,
    expressions,
    functions,
    initializers,
    inlining,
    intrinsics,
    memory,
    overloads,
    passing,
    templates,
)
from ptxc.cuda.builtin.sema.context import Context, Operand
from ptxc.cuda.builtin.sema.entities import Function, HostOnly, Template, Unusable
from ptxc.cuda.builtin.sema.scopes import END, Entity, Namespace, visible
from ptxc.cuda.builtin.sema.types import FunctionType, Pointer, Record, Reference, Tagged, Type, spelled, tagged_in
from ptxc.diagnostics.catalog import ptx

# LLVM inlines the library's larger functions, so that our passes see each once however often it is called.
_MOST_INLINED_INSTRUCTIONS = 48
_Argument = Operand | syntax.Braces


def call(cx: Context, node: syntax.Call) -> Operand:
    callee = node.callee.inner if isinstance(node.callee, syntax.Grouped) else node.callee
    found = cx.scope.lookup(callee.token) if isinstance(callee, syntax.Name) else None
    if found is None or (found and not isinstance(found[0], Function | Template | HostOnly)):
        return _call_through_pointer(cx, node)
    assert isinstance(callee, syntax.Name)
    name = callee.token
    arguments = _arguments(cx, node)
    typed = [argument for argument in arguments if isinstance(argument, Operand)]
    if callee is node.callee and not name.path:
        found = _with_associated(cx, found, name, typed)
    if not found:
        raise undeclared(name)
    if isinstance(found[0], HostOnly):
        return expressions.named(cx, found[0], callee)
    choices = [entity for entity in found if isinstance(entity, Function | Template)]
    operands = typed if len(typed) == len(arguments) else _with_braces(cx, _only_choice(choices, arguments), arguments)
    viable = overloads.viable(cx, choices, templates.explicit_arguments(cx, callee.arguments), operands)
    if not viable:
        raise overloads.no_match(choices, name, operands)
    span = cx.b.span
    cx.b.span = name.span or span
    result = invoke(cx, overloads.best(cx, viable, name, operands).function, operands)
    cx.b.span = span
    return result


def _arguments(cx: Context, node: syntax.Call) -> list[_Argument]:
    return [
        argument
        if isinstance(argument, syntax.Braces)
        else memory.settle_before(cx, expressions.operand(cx, argument), node.arguments[index + 1 :])
        for index, argument in enumerate(node.arguments)
    ]


def _only_choice(choices: Sequence[Function | Template], arguments: Sequence[_Argument]) -> FunctionType:
    fitting = [one for one in choices if isinstance(one, Template) or overloads.takes(one, len(arguments))]
    if len(fitting) != 1 or isinstance(fitting[0], Template):
        raise outside("braces as an argument of an overloaded function or a template")
    return fitting[0].type


def _with_braces(cx: Context, type: FunctionType, arguments: Sequence[_Argument]) -> list[Operand]:
    if len(arguments) > len(type.parameters):
        raise ill_formed(f"too many arguments for `{spelled(type)}`")
    return [
        one
        if isinstance(one, Operand)
        else initializers.constructed(cx, to.to if isinstance(to, Reference) else to, one)
        for one, to in zip(arguments, type.parameters, strict=False)
    ]


def candidates(cx: Context, name: Token, operands: Sequence[Operand]) -> list[Entity]:
    return _with_associated(cx, cx.scope.lookup(name), name, operands)


def _with_associated(cx: Context, found: list[Entity], name: Token, operands: Sequence[Operand]) -> list[Entity]:
    """Argument-dependent lookup. From a template it also finds what is declared later."""
    homes = {_home(cx, tagged) for operand in operands if (tagged := tagged_in(operand.type))}
    if not homes:
        return found
    position = END if cx.function and cx.function.template else cx.scope.position
    extra: list[Entity] = []
    for home in sorted(homes, key=lambda namespace: namespace.path):
        for namespace in home.with_inline_children():
            extra += namespace.own(name.text, position) + (
                namespace.library.own(name.text) if namespace.library else []
            )
    more = [entity for entity in extra if isinstance(entity, Function | Template | Unusable)]
    return visible(found + more, name) if more else found


def _home(cx: Context, type: Tagged) -> Namespace:
    home = cx.unit.root if type.is_from_library else type.around.namespace
    while home.parent and home in home.parent.inline_children:
        home = home.parent
    return home


def _call_through_pointer(cx: Context, node: syntax.Call) -> Operand:
    callee = expressions.value(cx, node.callee)
    type = callee.type.to if isinstance(callee.type, Pointer) else None
    if not isinstance(type, FunctionType):
        raise ill_formed(f"`{spelled(callee.type)}` is not a function")
    operands = _with_braces(cx, type, _arguments(cx, node))
    if len(operands) != len(type.parameters):
        raise ill_formed(f"too few arguments for `{spelled(type)}`")
    cx.holds_carry = False
    return _with_passing(cx, type, operands, lambda result, values: cx.b.call(callee.value, result, values))


def designator(cx: Context, found: list[Entity], node: syntax.Name) -> Operand:
    """A function's name where it is not called."""
    function = found[0]
    if isinstance(function, Template) and node.arguments is not None:
        function = (
            templates.for_call(cx, function, templates.explicit_arguments(cx, node.arguments) or (), ()) or function
        )
    if len(found) > 1 or not isinstance(function, Function) or (node.arguments is not None and not function.template):
        raise outside(f"the address of `{node.token}`, which is overloaded or a template")
    _check_callable(function)
    symbol = functions.symbol_of(function)
    return Operand(function.type, symbol, 0, 1, True)


def _check_callable(function: Function) -> None:
    if function.has("__global__"):
        raise Refusal(ptx.DEVICE_LAUNCH, f"`{function.name}` is a kernel, and device-side launch is not supported")


def invoke(cx: Context, function: Function, given: Sequence[Operand]) -> Operand:
    defaulted = range(len(given), len(function.type.parameters))
    operands = [*given, *(_default(cx, function, index) for index in defaulted)]
    is_from_library = function.namespace.unit.is_library
    if is_from_library and not function.template and function.headings[-1].body is None:
        return intrinsics.call(cx, function, operands)
    _check_callable(function)
    cx.constexpr_calls += function.has("constexpr")
    cx.holds_carry &= is_from_library
    if is_from_library:
        functions.define(function)
    symbol = functions.symbol_of(function)
    if is_from_library and function.state == "lowered" and _is_worth_inlining(cx, symbol):
        return _with_passing(
            cx, function.type, operands, lambda _, values: inlining.inline(cx.b, cx.slots, symbol, values)
        )
    return _with_passing(cx, function.type, operands, lambda result, values: cx.b.call(symbol, result, values))


def _is_worth_inlining(cx: Context, callee: ir.Function) -> bool:
    size = sum(len(block.insts) for block in callee.blocks)
    return callee.inline != "never" and (cx.unit.is_library or size <= _MOST_INLINED_INSTRUCTIONS)


def _default(cx: Context, function: Function, index: int) -> Operand:
    found = functions.default_argument(function, index)
    assert found
    cx.unit.count_repeat()
    scope, (node, cx.scope) = cx.scope, found
    argument = node if isinstance(node, syntax.Braces) else expressions.operand(cx, initializers.single(node))
    operand = _with_braces(cx, FunctionType(function.type.result, function.type.parameters[index:]), [argument])[0]
    cx.scope = scope
    return operand


def _with_passing(
    cx: Context, type: FunctionType, operands: Sequence[Operand], enter: Callable[[ir.Type, list[ir.Value]], ir.Value]
) -> Operand:
    values: list[ir.Value] = []
    for operand, parameter in zip(operands, type.parameters, strict=True):
        values += passing.passed(cx, converted(cx, operand, parameter), parameter)
    if not isinstance(type.result, Record):
        return passing.received(cx, [enter(passing.result_type(type.result), values)], type.result)
    if passing.is_in_memory(type.result):
        result = memory.allocate(cx, type.result)
        enter(ir.VOID, [*values, memory.generic(cx, result.value)])
        return result
    whole = enter(passing.result_type(type.result), values)
    return passing.received(cx, passing.unpacked(cx, whole), type.result)


def converted(cx: Context, operand: Operand, type: Type) -> Operand:
    """For a parameter or a result."""
    return (
        conversions.bind(cx, operand, type) if isinstance(type, Reference) else conversions.convert(cx, operand, type)
    )


def describe(function: Function, *, in_full: bool) -> str:
    if not in_full:
        return function.name.text
    name = "::".join((*function.namespace.path, function.name.text))
    return f"{spelled(function.type.result)} {name}({', '.join(map(spelled, function.type.parameters))})"
