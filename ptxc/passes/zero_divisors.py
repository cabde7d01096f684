"""Lowers the `/` and `%` of CUDA source, so that a divisor of zero gives what it does under nvcc.

PTX's `div` and `rem` then give all ones, but nvcc picks the instruction: a 16-bit one for operands that it knows to
fit, a 32-bit one for 64-bit operands that turn out to fit, and none for a remainder whose quotient is at hand.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable

from ptxc.ir import I64, Block, Builder, Const, Function, Inst, Module, Value, floats, integers, ops
from ptxc.ir.analysis.cfg import Dominators, block_successors
from ptxc.ir.rewrite import rewrite
from ptxc.options import Options
from ptxc.targets import Target

_DEPTH = 4


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions:
        if any(inst.op is ops.DIVIDE for inst in function.insts()):
            _lower_divisions(function)


def _lower_divisions(function: Function) -> None:
    paired = _remainders_with_quotients(function)

    def expand(b: Builder, inst: Inst) -> Value:
        dividend, divisor = inst.args
        if inst in paired:
            by_zero = dividend
        elif max(_most_bits(dividend), _most_bits(divisor)) <= 16:
            by_zero = Const(inst.type, 0xFFFF)
        elif inst.type is I64:
            by_zero = b.select(b.icmp("ult", dividend, 1 << 32), Const(I64, 0xFFFFFFFF), -1)
        else:
            by_zero = Const(inst.type, -1)
        signed, remainder = inst.attrs[0] == "s", inst.attrs.endswith("rem")
        return integers.divided(b, dividend, divisor, signed=signed, remainder=remainder, by_zero=by_zero)

    rewrite(function, {ops.DIVIDE: expand})


def _remainders_with_quotients(function: Function) -> set[Inst]:
    """Those that nvcc computes as `a - a / b * b`."""
    quotients: dict[Hashable, list[Block]] = defaultdict(list)
    remainders: list[tuple[Inst, Block, Hashable]] = []
    for block in function.blocks:
        for inst in block.insts:
            if inst.op is ops.DIVIDE:
                operands = (inst.attrs[0], *map(_expression, inst.args))
                if inst.attrs.endswith("rem"):
                    remainders.append((inst, block, operands))
                else:
                    quotients[operands].append(block)
    if not (quotients and remainders):
        return set()
    dominates = Dominators(function.blocks[0], block_successors).dominates
    return {inst for inst, block, key in remainders if any(dominates(above, block) for above in quotients[key])}


def _expression(value: Value, depth: int = _DEPTH) -> Hashable:
    """Equal for two values that are computed alike."""
    if isinstance(value, Const):
        return value.type, value.bits
    if isinstance(value, Inst) and depth and value.op.is_pure and value.op not in (ops.PHI, ops.ALLOCA):
        return value.op, value.type, value.attrs, *(_expression(arg, depth - 1) for arg in value.args)
    return value


def _most_bits(value: Value, depth: int = _DEPTH) -> int:
    """The length of an unsigned value, as far as nvcc works it out: not for a sum, nor for a thread's index."""
    if isinstance(value, Const):
        return value.bits.bit_length()
    if not isinstance(value, Inst) or not depth or value.type.kind != "int":
        return value.type.bits
    if floats.operands_of(value, "ctpop"):
        return value.type.bits.bit_length()
    sizes = [_most_bits(arg, depth - 1) for arg in value.args] if value.op is not ops.PHI else []
    if value.op in (ops.AND, ops.ZEXT):
        return min(sizes)
    if value.op in (ops.OR, ops.XOR, ops.SELECT):
        return max(sizes)
    if value.op in (ops.MUL, ops.TRUNC):
        return min(sum(sizes), value.type.bits)
    if value.op is ops.LSHR and isinstance(count := value.args[1], Const):
        return max(sizes[0] - count.bits, 0)
    return value.type.bits
