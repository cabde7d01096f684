"""`asm` statements. Their PTX goes through the PTX front end, with each operand as a register."""

from __future__ import annotations

import re

from ptxc import ir
from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.refusal import Refusal, ill_formed, outside
from ptxc.cuda.builtin.sema import constants, expressions, memory
from ptxc.cuda.builtin.sema.context import Context, Operand
from ptxc.cuda.builtin.sema.types import CONST, as_number, is_scalar, spelled, value_type
from ptxc.errors import CompileError
from ptxc.ir import F32, F64, I16, I32, I64, ops

_REGISTERS = {"h": I16, "r": I32, "l": I64, "f": F32, "d": F64}
_PLACEHOLDER = re.compile(r"%(%|=|\d+)")
_CARRY = re.compile(r"\b(addc|subc|madc)\b|\.cc\b")


def lower(cx: Context, node: syntax.Asm) -> None:
    from ptxc.ptx.inline import lower_asm  # slow to import, and many kernels have no `asm`

    b, text = cx.b, expressions.text_of(node.template)
    spellings = {"%": "%", "=": "0"}
    registers: dict[str, ir.Variable] = {}
    inputs, outputs = [], []
    for index, (quoted, expression) in enumerate((*node.outputs, *node.inputs)):
        constraint, is_output = expressions.text_of(quoted), index < len(node.outputs)
        if constraint in ("n", "i") and not is_output:
            spellings[str(index)] = str(constants.integer(cx, expression).value)
            continue
        type = _REGISTERS.get(constraint[is_output:].removeprefix("&"))
        if type is None or (is_output and constraint[0] not in "=+"):
            raise outside(f"the constraint `{constraint}` here", quoted.token)
        spellings[str(index)] = f"%{index}"
        register = registers[f"%{index}"] = ir.Variable(type, "operand")
        operand = expressions.operand(cx, expression)
        if is_output:
            if not operand.is_lvalue or operand.cv & CONST:
                raise ill_formed("an output of `asm` must be something that can be assigned to", expression.token)
            outputs.append((_checked(operand, type, quoted), register))
        if constraint[0] != "=":
            inputs.append((register, _to_register(cx, _checked(memory.rvalue(cx, operand), type, quoted), type)))
    for register, value in inputs:
        b.write(register, value)
    _follow_carry(cx, text)
    try:
        lower_asm(b, cx.unit.remarks, _substituted(text, spellings) if node.is_extended else text, registers)
    except CompileError as error:
        raise Refusal.of(error.diagnostics[0]) from None
    for place, register in outputs:
        memory.store(cx, place, _from_register(cx, b.read(register), value_type(place.type)))


def _substituted(text: str, spellings: dict[str, str]) -> str:
    try:
        return _PLACEHOLDER.sub(lambda found: spellings[found[1]], text)
    except KeyError as missing:
        raise ill_formed(f"this `asm` has no operand %{missing.args[0]}") from None


def _follow_carry(cx: Context, text: str) -> None:
    """nvcc inlines functions, which lets one take the carry flag from another. Here each has a flag of its own."""
    if first := _CARRY.search(text):
        if first[1] and not cx.holds_carry:
            raise outside("a carry flag that passes between functions")
        cx.holds_carry = True


def _checked(operand: Operand, register: ir.Type, constraint: syntax.Text) -> Operand:
    own = value_type(operand.type)
    is_narrower_integer = own.kind == register.kind == "int" and 1 < own.bits < register.bits
    if not is_scalar(operand.type) or not (own.bits == register.bits or is_narrower_integer):
        raise ill_formed(f"`{spelled(operand.type)}` does not fit this constraint", constraint.token)
    return operand


def _to_register(cx: Context, operand: Operand, type: ir.Type) -> ir.Value:
    number = as_number(operand.type)
    value = operand.value if number else cx.build(ops.PTRTOINT, I64, [operand.value])
    if number and value.type.bits < type.bits:
        return cx.b.resize(value, type, signed=number.is_signed)
    return cx.b.bitcast(value, type)


def _from_register(cx: Context, value: ir.Value, type: ir.Type) -> ir.Value:
    if type.kind == "pointer":
        return cx.build(ops.INTTOPTR, type, [cx.b.as_bits(value)])
    return cx.b.bitcast(value, type) if value.type.bits == type.bits else cx.b.resize(value, type)
