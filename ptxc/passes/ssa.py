"""Variables to SSA values, after Cytron et al., "Efficiently Computing Static Single Assignment Form".

The builder has already resolved reads within a block. A variable that was never written reads as zero, not as poison.
Afterwards every block is reachable, and blocks are in reverse postorder.
"""

from __future__ import annotations

from collections import defaultdict

from ptxc.ir import Block, Const, Function, Inst, Module, Value, Variable, ops
from ptxc.ir.analysis.cfg import Dominators, reachable
from ptxc.ir.edit import keep_blocks
from ptxc.options import Options
from ptxc.targets import Target


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions:
        build_ssa(function)


def build_ssa(function: Function) -> None:
    dominators = Dominators(function.blocks[0], lambda block: block.successors[::-1])
    keep_blocks(function, dominators.order)
    phis = _place_phis(dominators)
    replacements = _rename(dominators, phis)
    for block in function.blocks:
        block.insts[:0] = phis.get(block, {}).values()
        block.reads, block.writes = {}, {}
    function.replace_uses(replacements)


def _place_phis(dominators: Dominators[Block]) -> dict[Block, dict[Variable, Inst]]:
    readers: dict[Variable, list[Block]] = defaultdict(list)
    writers: dict[Variable, list[Block]] = defaultdict(list)
    for block in dominators.order:
        for variable in block.reads:
            readers[variable].append(block)
    for block in dominators.order:
        for variable in block.writes:
            if variable in readers:
                writers[variable].append(block)
    frontiers = dominators.frontiers()
    phis: dict[Block, dict[Variable, Inst]] = defaultdict(dict)
    for variable, blocks in writers.items():
        first = blocks[0]
        if len(blocks) == 1 and all(use is not first and dominators.dominates(first, use) for use in readers[variable]):
            continue  # already in SSA form, as most of a compiler's registers are
        for block in reachable((join for writer in blocks for join in frontiers[writer]), frontiers.__getitem__):
            phis[block][variable] = Inst(ops.PHI, variable.type, [], None, block.insts[0].span)
    return phis


def _rename(dominators: Dominators[Block], phis: dict[Block, dict[Variable, Inst]]) -> dict[Value, Value]:
    """Fill in the phis, and find the value of each read."""
    replacements: dict[Value, Value] = {}
    current: dict[Variable, Value | None] = {}
    pending: list[Block | dict[Variable, Value | None]] = [dominators.order[0]]
    while pending:
        block = pending.pop()
        if isinstance(block, dict):  # leaving a subtree
            current.update(block)
            continue
        own_phis = phis.get(block, {})
        pending.append({variable: current.get(variable) for variable in (*own_phis, *block.writes)})
        current.update(own_phis)
        for variable, read in block.reads.items():
            replacements[read] = current.get(variable) or Const(variable.type, 0)
        for variable, value in block.writes.items():
            current[variable] = replacements.get(value, value)
        for successor in dict.fromkeys(block.successors):
            for variable, phi in phis.get(successor, {}).items():
                phi.args.append(current.get(variable) or Const(variable.type, 0))
                phi.blocks += (block,)
        pending += reversed(dominators.children[block])
    return replacements
