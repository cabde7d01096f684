"""The functions that the library declares and cannot define."""

from __future__ import annotations

from collections.abc import Sequence

from ptxc import ir
from ptxc.cuda.builtin.refusal import Refusal, ill_formed, outside
from ptxc.cuda.builtin.sema import arithmetic, conversions, memory, passing
from ptxc.cuda.builtin.sema.context import Context, Operand
from ptxc.cuda.builtin.sema.entities import Function
from ptxc.cuda.builtin.sema.types import DOUBLE, FLOAT, LONG, VOID, Array, Pointer, is_arithmetic, is_scalar, spelled
from ptxc.diagnostics.catalog import ptx
from ptxc.ir import I8, I64, ops
from ptxc.ptx.builtins import BUILTINS

_FROM_PTX_LIBRARY = ("vprintf", "__assertfail")


def call(cx: Context, function: Function, operands: Sequence[Operand]) -> Operand:
    name, type = function.name.text.removeprefix("__builtin_"), function.type
    fixed = [conversions.convert(cx, one, parameter) for one, parameter in zip(operands, type.parameters, strict=False)]
    if name in BUILTINS:
        return Operand(type.result, BUILTINS[name].build(cx.b, *(operand.value for operand in fixed)))
    if name in ("memcpy", "memset"):
        place, source, size = fixed
        source.value = cx.b.resize(source.value, I8) if name == "memset" else source.value
        memory.block_operation(cx, name, place, source, size.value)
        return place
    if name == "printf":
        name, fixed = "vprintf", [*fixed, _packed_arguments(cx, operands[1:])]
    if name in ("malloc", "free"):
        raise Refusal(ptx.DEVICE_MALLOC, f"`{name}`: device `malloc` is not supported")
    if name not in _FROM_PTX_LIBRARY:
        raise outside(f"`{name}`")
    values = [cx.build(ops.PTRTOINT, I64, [one.value]) if isinstance(one.type, Pointer) else one.value for one in fixed]
    result = passing.result_type(type.result)
    declared = ir.Function(name, [value.type for value in values], result)  # `linking` puts the real one in its place
    return passing.received(cx, [cx.b.call(declared, result, values)], type.result)


def _packed_arguments(cx: Context, operands: Sequence[Operand]) -> Operand:
    """After C's default promotions, each at its own alignment."""
    buffer, offset = memory.allocate(cx, Array(LONG, len(operands))), 0
    for given in operands:
        operand = memory.rvalue(cx, given)
        if not is_scalar(operand.type):
            raise ill_formed(f"`printf` cannot print `{spelled(operand.type)}`")
        if operand.type is FLOAT:
            operand = conversions.convert(cx, operand, DOUBLE)
        elif is_arithmetic(operand.type):
            operand = Operand(*arithmetic.promote(cx, operand))
        value = operand.value if operand.value.type.size >= 4 else cx.b.resize(operand.value, ir.I32)
        offset += -offset % value.type.size
        memory.store(cx, memory.part_at(cx, buffer, operand.type, offset), value)
        offset += value.type.size
    return Operand(Pointer(VOID), memory.generic(cx, buffer.value))
