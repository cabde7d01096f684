"""The loop that most passes share: replace some instructions with what a builder makes."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from ptxc.ir.analysis.cfg import block_order
from ptxc.ir.builder import Builder
from ptxc.ir.module import Function, resolved
from ptxc.ir.ops import Op
from ptxc.ir.values import Block, Inst, Value

Expansion = Callable[[Builder, Inst], Value | None]


def rewrite(function: Function, expansions: Mapping[Op, Expansion]) -> None:
    """Expand each instruction of these operations, in an SSA function, definitions before their uses.

    An expansion builds at the instruction's place, and may add blocks. It returns the value that replaces the
    instruction, None to drop one with no result, or the instruction itself to keep it. What it builds is not revisited.
    """
    wanted = {block for block in function.blocks for inst in block.insts if inst.op in expansions}
    if not wanted:
        return
    replacements: dict[Value, Value] = {}
    new_ends: dict[Block, Block] = {}
    b = Builder(function, function.blocks[0])
    for block in filter(wanted.__contains__, block_order(function)):
        insts, block.insts, b.block = block.insts, [], block
        for inst in insts:
            result: Value | None = inst
            if expand := expansions.get(inst.op):
                inst.args = [resolved(arg, replacements) for arg in inst.args]
                b.span = inst.span
                result = expand(b, inst)
            if result is inst:
                b.block.insts.append(inst)
            elif result is not None:
                replacements[inst] = result
        if b.block is not block:
            new_ends[block] = b.block
    retarget_phis(new_ends)
    function.replace_uses(replacements)


def retarget_phis(new_ends: Mapping[Block, Block]) -> None:
    """After blocks were split, make their successors' phis name the pieces that now hold the terminators."""
    for successor in {successor for end in new_ends.values() for successor in end.successors}:
        for phi in successor.phis:
            phi.blocks = tuple(new_ends.get(source, source) for source in phi.blocks)
