"""Edits of a function that passes and front ends share: dead code, dead edges, cloning and inlining."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Sequence

from ptxc.ir import ops
from ptxc.ir.analysis.cfg import block_order
from ptxc.ir.builder import Builder
from ptxc.ir.module import Function
from ptxc.ir.types import VOID, Type
from ptxc.ir.values import Block, Const, Inst, Value, Variable

Returns = list[tuple[Block, Value]]


def remove_dead_code(function: Function) -> None:
    """Drop what no effect depends on. Before SSA construction, that includes the reads and writes of variables."""
    written: defaultdict[Value, list[Value]] = defaultdict(list)
    for block in function.blocks:
        for variable, value in block.writes.items():
            written[variable].append(value)
    pending: list[Value] = [inst for block in function.blocks for inst in block.insts if not inst.op.is_removable]
    live = set(pending)
    while pending:
        value = pending.pop()
        if type(value) is Inst:
            operands = value.args if value.guard is None else [*value.args, value.guard]
        else:
            operands = written[value]
        for operand in operands:
            if operand not in live and (type(operand) is Inst or type(operand) is Variable):
                live.add(operand)
                pending.append(operand)
    for block in function.blocks:
        block.insts = [inst for inst in block.insts if inst in live]
        if block.reads or block.writes:
            block.reads = {variable: read for variable, read in block.reads.items() if read in live}
            block.writes = {variable: value for variable, value in block.writes.items() if variable in live}


def remove_unreachable(function: Function) -> None:
    """Afterwards the blocks are in `block_order`."""
    keep_blocks(function, block_order(function))


def keep_blocks(function: Function, blocks: Sequence[Block]) -> None:
    """Make these the function's blocks, and drop the dead edges: what their phis took from any other."""
    function.blocks, kept = list(blocks), set(blocks)
    for block in blocks:
        for phi in block.phis:
            if not kept.issuperset(phi.blocks):
                keep_incoming(phi, kept)


def keep_incoming(phi: Inst, sources: Container[Block]) -> None:
    """Drop what the phi takes from any other block."""
    phi.args = [arg for arg, source in zip(phi.args, phi.blocks, strict=True) if source in sources]
    phi.blocks = tuple(filter(sources.__contains__, phi.blocks))


def clone_blocks(blocks: Sequence[Block]) -> list[Block]:
    """Copies of SSA blocks, which use each other where the originals do, and otherwise the same values and blocks."""
    new_blocks = {block: Block() for block in blocks}
    copies: dict[Value, Inst] = {}
    for block, new_block in new_blocks.items():
        for inst in block.insts:
            copies[inst] = copy = Inst(inst.op, inst.type, inst.args, inst.attrs, inst.span, inst.guard)
            copy.blocks = tuple(new_blocks.get(each, each) for each in inst.blocks)
            new_block.insts.append(copy)
    for copy in copies.values():
        copy.args = [copies.get(arg, arg) for arg in copy.args]
        copy.guard = copy.guard and copies.get(copy.guard, copy.guard)
    return list(new_blocks.values())


def inline_body(
    b: Builder,
    source: Function,
    arguments: Sequence[Value],
    copy_inst: Callable[[Inst, list[Value]], Value],
    *,
    keep_spans: bool,
) -> Returns:
    """Clone a function's reachable blocks, starting at the builder's place. It need not be in SSA form yet.

    `copy_inst` builds each instruction from its new operands, and may add blocks; it gets no phi, terminator or guarded
    instruction. Returns each block that would return, left open, with its result. `join_returns` goes on from there.
    """
    order = block_order(source)
    starts = {block: b.new_block() if index else b.block for index, block in enumerate(order)}
    ends: dict[Block, Block] = {}
    values: dict[Value, Value] = dict(zip(source.arguments, arguments, strict=True))
    variables = {one: Variable(one.type, one.name) for block in order for one in (*block.reads, *block.writes)}
    returns: Returns = []
    phis: list[tuple[Inst, Inst]] = []
    for block, b.block in starts.items():
        for variable, read in block.reads.items():
            values[read] = b.read(variables[variable])
        for inst in block.insts:
            args = [values.get(arg, arg) for arg in inst.args]
            if keep_spans:
                b.span = inst.span
            if inst.op is ops.RETURN:
                returns.append((b.block, args[0] if args else Const(VOID, 0)))
            elif inst.op is ops.PHI:
                values[inst] = copy = b.emit(inst.op, inst.type, [], inst.attrs)
                phis.append((inst, copy))
            elif inst.op.is_terminator or inst.guard is not None:
                values[inst] = copy = b.emit(inst.op, inst.type, args, inst.attrs)
                copy.blocks = tuple(starts[target] for target in inst.blocks)
                copy.guard = inst.guard and values.get(inst.guard, inst.guard)
            else:
                values[inst] = copy_inst(inst, args)
        for variable, value in block.writes.items():
            b.write(variables[variable], values.get(value, value))
        ends[block] = b.block
    for phi, copy in phis:  # what comes round a loop was copied after it
        copy.args = [values.get(arg, arg) for arg, edge in zip(phi.args, phi.blocks, strict=True) if edge in ends]
        copy.blocks = tuple(ends[edge] for edge in phi.blocks if edge in ends)
    return returns


def join_returns(b: Builder, returns: Returns, result: Type) -> Value:
    """Go on in a new block that these all jump to, and give the result there."""
    join = b.new_block()
    for b.block, _ in returns:
        b.jump(join)
    b.block = join
    return b.phi(*returns) if returns and result is not VOID else Const(result, 0)
