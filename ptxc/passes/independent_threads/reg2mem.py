"""SSA values back to variables, so that edges can be moved freely. `ptxc.passes.ssa` undoes it."""

from __future__ import annotations

from ptxc.ir import Block, Function, Inst, Value, Variable, ops


def demote(function: Function) -> None:
    """Afterwards there is no phi, and no block uses another's values but through `reads` and `writes`."""
    home: dict[Value, Block] = {inst: block for block in function.blocks for inst in block.insts}
    variables: dict[Value, Variable] = {}
    stand_ins: dict[Value, Value] = {}

    def read(variable: Variable, block: Block) -> Value:
        return block.reads.setdefault(variable, Inst(ops.READ, variable.type, [variable]))

    def seen_from(value: Value, block: Block) -> Value:
        if value not in home:
            return value
        if home[value] is block:
            return stand_ins.get(value, value)
        if value not in variables:
            variables[value] = Variable(value.type, "value")
            home[value].writes[variables[value]] = stand_ins.get(value, value)
        return read(variables[value], block)

    # What flows into a phi gets a variable apart from the phi's own value, which may live on along another edge.
    inflows = {phi: Variable(phi.type, "incoming") for block in function.blocks for phi in block.phis}
    stand_ins.update((phi, read(variable, home[phi])) for phi, variable in inflows.items())
    for phi, variable in inflows.items():
        for value, source in zip(phi.args, phi.blocks, strict=True):
            source.writes[variable] = seen_from(value, source)
    for block in function.blocks:
        block.insts = [inst for inst in block.insts if inst.op is not ops.PHI]
        for inst in block.insts:
            inst.args = [seen_from(arg, block) for arg in inst.args]
