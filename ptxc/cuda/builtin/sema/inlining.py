"""Copies a finished function into another. The library's are lowered once, and only their copies join a module."""

from __future__ import annotations

from collections.abc import Sequence

from ptxc.cuda.builtin.sema.folding import build
from ptxc.diagnostics import Span
from ptxc.ir import VOID, Block, Builder, Const, Function, Inst, Value, Variable, ops


def inline(b: Builder, slots: list[Inst], source: Function, arguments: Sequence[Value]) -> Value:
    """Returns the result. Everything gets the builder's span, and local memory is added to `slots`."""
    values: dict[Value, Value] = dict(zip(source.arguments, arguments, strict=True))
    blocks = {block: b.new_block() if index else b.block for index, block in enumerate(source.blocks)}
    variables = {one: Variable(one.type, one.name) for block in source.blocks for one in (*block.reads, *block.writes)}
    returns: list[tuple[Block, Value]] = []
    phis: list[Inst] = []
    for block, b.block in blocks.items():
        for variable, read in block.reads.items():
            values[read] = b.read(variables[variable])
        for inst in block.insts:
            args = [values.get(arg, arg) for arg in inst.args]
            if inst.op is ops.RETURN:
                returns.append((b.block, args[0] if args else Const(VOID, 0)))
            elif inst.op is ops.ALLOCA:
                slots.append(Inst(inst.op, inst.type, args, inst.attrs, b.span))
                values[inst] = slots[-1]
            elif inst.blocks or inst.guard is not None:
                values[inst] = copy = b.emit(inst.op, inst.type, args, inst.attrs)
                copy.blocks = tuple(blocks[target] for target in inst.blocks)
                copy.guard = inst.guard and values.get(inst.guard, inst.guard)
                phis += [copy] * (inst.op is ops.PHI)
            else:
                values[inst] = build(b, inst.op, inst.type, args, inst.attrs)
        for variable, value in block.writes.items():
            b.write(variables[variable], values.get(value, value))
    for phi in phis:  # what comes round a loop was copied after it
        phi.args = [values.get(arg, arg) for arg in phi.args]
    return _joined(b, returns, source)


def _joined(b: Builder, returns: list[tuple[Block, Value]], source: Function) -> Value:
    if len(returns) == 1:
        b.block, result = returns[0]
        return result
    join = b.new_block()
    for b.block, _ in returns:
        b.jump(join)
    b.block = join
    return b.phi(*returns) if returns and source.result is not VOID else Const(source.result, 0)


def copied(source: Function, span: Span | None) -> Function:
    copy = Function(source.name, [argument.type for argument in source.arguments], source.result, span=span)
    copy.inline = source.inline
    b, slots = Builder(copy), list[Inst]()
    result = inline(b, slots, source, copy.arguments)
    b.terminate(ops.RETURN, [] if source.result is VOID else [result])
    copy.blocks[0].insts[:0] = slots
    return copy
