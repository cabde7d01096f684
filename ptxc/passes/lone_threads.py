"""A guess at the blocks that only one thread of a warp runs, as after `if (threadIdx.x == 0)`."""

from __future__ import annotations

import functools

from ptxc.ir import Block, Const, Function, Inst, Value, ops
from ptxc.ir.analysis.cfg import Dominators, block_successors
from ptxc.targets import WARP_SIZE

_DEEPEST = 6


def lone_blocks(function: Function) -> set[Block]:
    dominators = Dominators(function.blocks[0], block_successors)
    lone: set[Block] = set()
    for block in dominators.order[1:]:
        source, *others = dominators.predecessors[block]
        if dominators.idom[block] in lone or (not others and _admits_one_thread(source.insts[-1], block, lone)):
            lone.add(block)
    return lone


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
