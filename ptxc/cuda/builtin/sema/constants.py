"""Constant expressions. They are lowered like any other, into a function of their own, which is then run."""

from __future__ import annotations

from ptxc import ir
from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.refusal import Refusal, ill_formed, not_constant
from ptxc.cuda.builtin.sema import conversions, expressions, functions, initializers
from ptxc.cuda.builtin.sema.context import Context, Operand
from ptxc.cuda.builtin.sema.interpreter import Interpreter, Storage
from ptxc.cuda.builtin.sema.layout import size_of
from ptxc.cuda.builtin.sema.types import BOOL, Constant, Enum, Number, Type, as_number, is_integral, spelled
from ptxc.diagnostics.catalog import cuda_subset as codes
from ptxc.ir import Const, ops

_ANY_SIZE = 1 << 62


def _interpreter(cx: Context) -> Interpreter:
    def with_body(symbol: ir.Function) -> ir.Function:
        function = cx.unit.function_of(symbol)
        if function is None or not function.has("constexpr"):
            raise not_constant(f"it calls `{function.name if function else symbol.name}`, which is not `constexpr`")
        functions.define(function)
        if function.state != "lowered":
            raise not_constant(f"`{function.name}` is not yet complete")
        return symbol

    return Interpreter(with_body)


def _computed(aside: Context, value: ir.Value, node: syntax.Initializer) -> Const:
    if isinstance(value, Const) and not aside.b.function.blocks[0].insts:
        return value
    aside.b.terminate(ops.RETURN, [value])
    try:
        result = _interpreter(aside).evaluate(aside.finish())
    except Refusal as refusal:
        raise refusal.place(node.token) from None
    if not isinstance(result, Const):
        raise not_constant("it is an address", node.token)
    return result


def number_in(constant: Const, type: Type) -> int:
    number = as_number(type)
    return constant.signed if number and number.is_signed else constant.bits


def integer(cx: Context, node: syntax.Expression) -> Constant:
    aside = cx.aside()
    operand = expressions.value(aside, node)
    if not is_integral(operand.type):
        raise ill_formed(f"an integer is needed here, not `{spelled(operand.type)}`", node.token)
    assert isinstance(operand.type, Number | Enum)
    return Constant(operand.type, number_in(_computed(aside, operand.value, node), operand.type))


def truth(cx: Context, node: syntax.Expression) -> bool:
    aside = cx.aside()
    return bool(_computed(aside, expressions.condition(aside, node), node).bits)


def scalar(cx: Context, type: Type, initializer: syntax.Initializer) -> Const:
    aside = cx.aside()
    return _computed(aside, initializers.scalar_value(aside, type, initializer), initializer)


def converted(constant: Constant, type: Type) -> Constant:
    """As a template's argument is converted, which must not change it."""
    number = as_number(type)
    if not (isinstance(type, Number | Enum) and number and is_integral(type)):
        raise ill_formed(f"`{spelled(type)}` is no integer type")
    if conversions.standard_rank(Operand(constant.type, Const(ir.I1, 1)), type) is None:
        raise ill_formed(f"cannot convert `{spelled(constant.type)}` to `{spelled(type)}`")
    if not number.holds(constant.value) and type is not BOOL:
        raise ill_formed(f"{constant.value} does not fit `{spelled(type)}`")
    return Constant(type, int(bool(constant.value)) if type is BOOL else constant.value)


def fill(cx: Context, variable: ir.Global, type: Type, initializer: syntax.Initializer | None) -> Type:
    """Give a variable its first contents and its size. Returns the type, with an array's length known."""
    aside, interpreter = cx.aside(), _interpreter(cx)
    storage = interpreter.globals[variable] = Storage(_ANY_SIZE)
    type = initializers.initialize(aside, Operand(type, variable, 0, variable.align, True), initializer)
    aside.b.terminate(ops.RETURN)
    interpreter.evaluate(aside.finish())
    variable.size, variable.data = max(size_of(type), 1), bytes(storage.data)
    for offset, (base, addend) in storage.addresses.items():
        if isinstance(base, Storage) or base.type.space is ir.Space.SHARED:
            raise not_constant("it holds the address of a local or shared variable")
        variable.relocations.append(ir.Relocation(offset, base, addend))
    return type


def check_assertion(cx: Context, node: syntax.StaticAssertion) -> None:
    if not truth(cx, node.condition):
        said = f": {expressions.text_of(node.message)}" if node.message else ""
        raise Refusal(codes.STATIC_ASSERTION, f"static assertion failed{said}", node.token)
