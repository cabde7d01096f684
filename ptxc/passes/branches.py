"""Makes the true side of a branch the side that runs first.

AMD's code runs the first side under a mask of the lanes for which the condition holds. NVIDIA's compilers write the
opposite, a jump over that side if `a || b`, and LLVM would compute that and then negate it. Here the negation goes
into the comparisons, where it is free.
"""

from __future__ import annotations

from ptxc.ir import I1, Builder, Function, Inst, Module, Value, ops
from ptxc.ir.analysis.cfg import block_order
from ptxc.options import Options
from ptxc.targets import Target

_DUALS = {ops.AND: ops.OR, ops.OR: ops.AND}
_RELATIONS = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
_MOST_COMPARISONS = 16


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions:
        _turn_branches(function)


def _turn_branches(function: Function) -> None:
    joining = [block for block in function.blocks if _joins_comparisons(block.insts[-1])]
    if not joining:
        return
    position = {block: index for index, block in enumerate(block_order(function))}
    for block in filter(position.__contains__, joining):
        branch = block.insts[-1]
        if position[block] < position[branch.blocks[1]] < position[branch.blocks[0]] and branch.attrs is None:
            b = Builder(function, block)
            b.span = block.insts.pop().span
            b.branch(_negated(b, branch.args[0]), branch.blocks[1], branch.blocks[0])


def _joins_comparisons(terminator: Inst) -> bool:
    if terminator.op is not ops.BRANCH:
        return False
    pending, found = [terminator.args[0]], 0
    while pending and found + len(pending) <= _MOST_COMPARISONS:
        value = pending.pop()
        if not isinstance(value, Inst) or value.type is not I1:
            return False
        if value.op in _DUALS:
            pending += value.args
        elif value.op in (ops.ICMP, ops.FCMP):
            found += 1
        else:
            return False
    return found > 1 and not pending


def _negated(b: Builder, condition: Value) -> Value:
    assert isinstance(condition, Inst)
    if condition.op in _DUALS:
        return b.emit(_DUALS[condition.op], I1, [_negated(b, arg) for arg in condition.args])
    predicate: str = condition.attrs
    if condition.op is ops.ICMP:
        opposite = predicate[:-2] + _RELATIONS[predicate[-2:]]
    elif predicate in ("ord", "uno"):
        opposite = "uno" if predicate == "ord" else "ord"
    else:
        opposite = ("u" if predicate[0] == "o" else "o") + _RELATIONS[predicate[1:]]
    return b.emit(condition.op, I1, list(condition.args), opposite)
