"""Keeps LLVM from combining an atomic across a wave where only one thread of a warp runs it.

That combining pays when many lanes update one address. After `if (threadIdx.x == 0)` it is up to 30 instructions for
nothing. LLVM leaves an atomic alone if its address may differ between lanes, so a hidden zero is added to it. Which
atomics are lone is a guess, on which only speed depends.
"""

from __future__ import annotations

import functools

from ptxc.ir import I32, Block, Builder, Const, Function, Inst, Module, Space, Value, ops
from ptxc.ir.analysis.cfg import Dominators, block_successors
from ptxc.ir.rewrite import rewrite
from ptxc.ir.types import integer
from ptxc.options import Options
from ptxc.targets import WARP_SIZE, Target

_DEEPEST = 6


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions if options.opt_level != 0 else ():
        if any(map(_may_be_combined, function.insts())):
            _hide_lone_addresses(function)


def _may_be_combined(inst: Inst) -> bool:
    return inst.op is ops.ATOMIC and inst.attrs.operation not in ("cas", "xchg")


def _hide_lone_addresses(function: Function) -> None:
    dominators = Dominators(function.blocks[0], block_successors)
    lone: set[Block] = set()
    for block in dominators.order[1:]:
        source, *others = dominators.predecessors[block]
        if dominators.idom[block] in lone or (not others and _admits_one_thread(source.insts[-1], block, lone)):
            lone.add(block)

    def expand(b: Builder, inst: Inst) -> Value:
        address = inst.args[0]
        if b.block in lone and _may_be_combined(inst) and address.type.space is not Space.LOCAL:
            zero = b.emit(ops.OPAQUE, I32, [Const(I32, 0)])
            inst.args[0] = b.ptradd(address, b.resize(zero, integer(address.type.bits)))
        return inst

    rewrite(function, {ops.ATOMIC: expand})


def _admits_one_thread(branch: Inst, side: Block, lone: set[Block]) -> bool:
    return branch.op is ops.BRANCH and _picks_one_thread(branch.args[0], side is branch.blocks[0], lone, _DEEPEST)


def _picks_one_thread(condition: Value, outcome: bool, lone: set[Block], depth: int) -> bool:
    if not isinstance(condition, Inst) or not depth:
        return False
    op, args = condition.op, condition.args
    picks = functools.partial(_picks_one_thread, lone=lone, depth=depth - 1)
    if op is ops.XOR and isinstance(args[1], Const):
        return picks(args[0], outcome != bool(args[1].bits))
    if op is (ops.AND if outcome else ops.OR):
        return any(picks(arg, outcome) for arg in args)
    if op is ops.PHI:  # as `&&` and `||` leave
        return all(
            source in lone or (arg.bits != outcome if isinstance(arg, Const) else picks(arg, outcome))
            for arg, source in zip(args, condition.blocks, strict=True)
        )
    is_equal = op is ops.ICMP and condition.attrs == ("eq" if outcome else "ne")
    return is_equal and _tells_lanes_apart(args[0], _DEEPEST) != _tells_lanes_apart(args[1], _DEEPEST)


def _tells_lanes_apart(value: Value, depth: int) -> bool:
    if not isinstance(value, Inst) or not depth:
        return False
    op, args = value.op, value.args
    if op is ops.SPECIAL:
        return value.attrs in ("tid.x", "laneid")
    if op in (ops.ADD, ops.SUB):
        return _tells_lanes_apart(args[0], depth - 1) != _tells_lanes_apart(args[1], depth - 1)
    if op is ops.AND:
        keeps_lane = isinstance(args[1], Const) and (args[1].bits + 1) % WARP_SIZE == 0
    elif op in (ops.UREM, ops.SREM):
        keeps_lane = not isinstance(args[1], Const) or args[1].bits >= WARP_SIZE
    else:
        keeps_lane = op in (ops.ZEXT, ops.SEXT, ops.TRUNC)
    return keeps_lane and _tells_lanes_apart(args[0], depth - 1)
