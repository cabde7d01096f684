"""Copies a finished function into another. The library's are lowered once, and only their copies join a module."""

from __future__ import annotations

from collections.abc import Sequence

from ptxc.diagnostics import Span
from ptxc.ir import VOID, Builder, Function, Inst, Value, ops
from ptxc.ir.edit import inline_body, join_returns


def inline(b: Builder, slots: list[Inst], source: Function, arguments: Sequence[Value]) -> Value:
    """Returns the result. Everything gets the builder's span, and local memory is added to `slots`."""

    def copy_inst(inst: Inst, args: list[Value]) -> Value:
        if inst.op is not ops.ALLOCA:
            return b.emit_folded(inst.op, inst.type, args, inst.attrs)
        slots.append(Inst(inst.op, inst.type, args, inst.attrs, b.span))
        return slots[-1]

    returns = inline_body(b, source, arguments, copy_inst, keep_spans=False)
    if len(returns) != 1:
        return join_returns(b, returns, source.result)
    b.block, result = returns[0]
    return result


def copied(source: Function, span: Span | None) -> Function:
    copy = Function(source.name, [argument.type for argument in source.arguments], source.result, span=span)
    copy.inline = source.inline
    b, slots = Builder(copy), list[Inst]()
    result = inline(b, slots, source, copy.arguments)
    b.terminate(ops.RETURN, [] if source.result is VOID else [result])
    copy.blocks[0].insts[:0] = slots
    return copy
