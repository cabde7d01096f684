"""A function's definition: its parameters, and what is done to its code once the body is lowered."""

from __future__ import annotations

from ptxc import ir
from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.parse.parser import parse
from ptxc.cuda.builtin.refusal import Refusal, ill_formed
from ptxc.cuda.builtin.sema import constants, memory, passing, statements, templates, type_names
from ptxc.cuda.builtin.sema.context import Context, Operand
from ptxc.cuda.builtin.sema.entities import Function, Heading, Unusable, Variable
from ptxc.cuda.builtin.sema.layout import align_of, size_of
from ptxc.cuda.builtin.sema.mem2reg import promote
from ptxc.cuda.builtin.sema.scopes import Scope
from ptxc.cuda.builtin.sema.types import (
    AUTO,
    BOOL,
    CONST,
    RESTRICT,
    VOLATILE,
    Qualified,
    Record,
    Reference,
    Type,
    as_number,
    is_small_float,
    value_type,
)
from ptxc.diagnostics.catalog import cuda_subset as codes
from ptxc.ir import Space
from ptxc.ir.types import pointer
from ptxc.targets import MAX_BLOCK_THREADS


def _headings(function: Function) -> list[Heading]:
    """An explicit specialisation has nothing of its template's but the default arguments."""
    if function.headings or not function.template:
        return function.headings
    return [templates.bound(heading, function.arguments) for heading in function.template.headings]


def default_argument(function: Function, index: int) -> tuple[syntax.Initializer, Scope] | None:
    for heading in (function.template or function).headings:
        if node := heading.parameters[index].declarator.initializer:
            return node, (templates.bound(heading, function.arguments) if function.template else heading).scope
    return None


def symbol_of(function: Function) -> ir.Function:
    """`linking` gives it its name and, unless the result is deduced from that, asks for its body."""
    if function.type.result is AUTO:
        if function.state == "lowering":
            raise ill_formed(f"`{function.name}` is used before its result type is deduced")
        define(function)
    return _symbol(function)


def _symbol(function: Function) -> ir.Function:
    if function.symbol is None:
        types = [type for parameter in function.type.parameters for type in passing.argument_types(parameter)]
        is_kernel = function.has("__global__")
        symbol = ir.Function(function.name.text, [] if is_kernel else types, kernel=is_kernel, span=function.name.span)
        if function.type.result is not AUTO:
            set_result(symbol, function.type.result)
        function.symbol, function.unit.functions[symbol] = symbol, function
    return function.symbol


def set_result(symbol: ir.Function, type: Type) -> None:
    symbol.result = passing.result_type(type)
    if passing.is_in_memory(type):
        symbol.arguments.append(ir.Argument(pointer(Space.GENERIC)))


def definition(function: Function) -> Heading | None:
    """It may stand anywhere in the file, as may a specialisation."""
    if function.template or not any(heading.body for heading in function.headings):
        for entity in function.namespace.own(function.name.text):
            if isinstance(entity, Unusable):
                raise entity.refusal.again(function.name)
    return next((heading for heading in _headings(function) if heading.body), None)


def define(function: Function) -> None:
    if function.state == "declared":
        try:
            heading = definition(function)
            function.state = "lowering"
            if heading is None:
                raise Refusal(codes.UNDEFINED, f"`{function.name}` is declared but not defined in this file")
            _lower(function, heading)
        except Refusal as refusal:
            function.failure = refusal
        function.state = "lowered"
    if function.failure:
        raise function.failure.copy()


def _lower(function: Function, heading: Heading) -> None:
    assert heading.body
    symbol = _symbol(function)
    symbol.span = heading.name.span
    cx = Context(function.unit, heading.scope.nested(), function, symbol)
    try:
        _apply_attributes(cx, function, symbol)
        types = [type_names.parameter_type(cx, parameter) for parameter in heading.parameters]
        arguments = symbol.arguments[::-1]
        for parameter, type in zip(heading.parameters, types, strict=True):
            name = parameter.declarator.name
            if symbol.is_kernel:
                source = _kernel_parameter(cx, name.text if name else "", type)
            else:
                source = passing.received(cx, [arguments.pop() for _ in passing.argument_types(type.type)], type.type)
            if name:
                cx.scope.declare(name, _parameter_variable(cx, source, type))
        heading.body.block = heading.body.block or parse(heading.body.tokens, cx.scope)
        statements.lower_body(cx, function, heading.body.block)
    except Refusal as refusal:
        raise refusal.place(heading.name) from None
    promote(cx.finish())


def _apply_attributes(cx: Context, function: Function, symbol: ir.Function) -> None:
    for heading in _headings(function):
        attributes = (*heading.specifiers.attributes, *heading.declarator.attributes)
        words = heading.specifiers.words | {attribute.name for attribute in attributes}
        if symbol.is_kernel:
            for attribute in attributes:
                if attribute.name == "launch_bounds":
                    symbol.max_threads = _most_threads(cx.aside(heading.scope), attribute)
        elif not words.isdisjoint(("__noinline__", "noinline")):
            symbol.inline = "never"
        elif not words.isdisjoint(("__forceinline__", "always_inline")):
            symbol.inline = symbol.inline or "always"


def _most_threads(cx: Context, attribute: syntax.Attribute) -> int | None:
    """The other arguments are advice on NVIDIA's registers."""
    if not attribute.arguments or isinstance(first := attribute.arguments[0], syntax.TypeName):
        raise ill_formed("`__launch_bounds__` takes a number of threads", attribute.token)
    threads = constants.integer(cx, first).value
    return min(threads, MAX_BLOCK_THREADS) if threads > 0 else None


def _kernel_parameter(cx: Context, name: str, declared: Qualified) -> Operand:
    kernel, (type, cv) = cx.b.function, declared
    name = name or f"parameter{len(kernel.parameters)}"
    if isinstance(type, Record):
        argument = ir.Argument(pointer(Space.CONST))
        kind = ("f16" if type.name == "__half" else "bf16") if is_small_float(type) else "bytes"
        parameter = ir.Parameter(name, kind, size_of(type), align_of(type))
        source = Operand(type, argument, 0, parameter.align)
    elif number := as_number(type):
        argument = ir.Argument(ir.I8 if type is BOOL else number.ir)
        letter = "f" if number.is_float else "s" if number.is_signed else "u"
        parameter = ir.Parameter(
            name, "bool" if type is BOOL else f"{letter}{number.ir.bits}", number.size, number.size
        )
        source = Operand(type, memory.as_bool(cx, argument) if type is BOOL else argument)
    else:
        argument, size = ir.Argument(pointer(Space.GLOBAL)), value_type(type).size
        parameter = ir.Parameter(name, "pointer", size, size, restrict=bool(cv & RESTRICT))
        source = passing.received(cx, [memory.generic(cx, argument)], type)
    kernel.arguments.append(argument)
    kernel.parameters.append(parameter)
    return source


def _parameter_variable(cx: Context, source: Operand, declared: Qualified) -> Variable:
    type, cv = declared
    if isinstance(type, Reference):
        return Variable(type.to, type.cv, source.value, source.align, is_reference=True)
    is_shared_by_all_threads = source.align != 0 and source.value.type.space is Space.CONST
    if not source.align or (is_shared_by_all_threads and cv & (CONST | VOLATILE) != CONST):
        source = memory.temporary(cx, source)
    return Variable(type, cv, source.value, source.align)
