"""Guarded instructions to branches or selects.

Neighbours with one guard form a run, and only its merges are used outside it. A run without effects is computed
anyway, and its merges become selects. Any other gets a block of its own, and its merges become phis.
"""

from __future__ import annotations

import itertools
import operator

from ptxc.ir import Block, Builder, Function, Inst, Module, Value, ops
from ptxc.ir.rewrite import retarget_phis
from ptxc.options import Options
from ptxc.targets import Target

_guard_of = operator.attrgetter("guard")


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions:
        expand_guards(function)


def expand_guards(function: Function) -> None:
    new_ends: dict[Block, Block] = {}
    b = Builder(function, function.blocks[0])
    for block in [block for block in function.blocks if any(map(_guard_of, block.insts))]:
        insts, block.insts, b.block = block.insts, [], block
        for guard, run in itertools.groupby(insts, _guard_of):
            if guard is None:
                b.block.insts += run
            else:
                _expand_run(b, guard, list(run))
        if b.block is not block:
            new_ends[block] = b.block
    retarget_phis(new_ends)


def _expand_run(b: Builder, guard: Value, run: list[Inst]) -> None:
    merges = _separate_merges(run)
    work = [inst for inst in run if inst.op is not ops.MERGE]
    if all(inst.op.is_pure for inst in work):
        for merge in merges:
            merge.op, merge.args = ops.SELECT, [guard, *merge.args]
        b.block.insts += work + merges
        return
    before, guarded, after = b.block, b.new_block(), b.new_block()
    b.span = run[0].span
    b.branch(guard, guarded, after)
    b.block = guarded
    guarded.insts += work
    b.jump(after)
    for merge in merges:
        merge.op, merge.blocks = ops.PHI, (guarded, before)
    b.block = after
    after.insts += merges


def _separate_merges(run: list[Inst]) -> list[Inst]:
    """Clear the guards, and make nothing in the run use its merges: there the guard is known to hold."""
    merges: dict[Value, Inst] = {}
    for inst in run:
        inst.guard = None
        for index, arg in enumerate(inst.args):
            if arg in merges:
                inst.args[index] = merges[arg].args[index if inst.op is ops.MERGE else 0]
        if inst.op is ops.MERGE:
            merges[inst] = inst
    return list(merges.values())
