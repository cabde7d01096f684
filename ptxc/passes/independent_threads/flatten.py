"""A copy of a function in the shape that the analyses and the scheduler want.

Calls that reach any synchronisation are inlined, since a thread may take a lock in one function and release it in
another. Each site gets a block of its own, the entry block holds only allocas, and there is one return. The original is
replaced only if the copy turns out to need changes, so ordinary kernels reach LLVM as they were written.
"""

from __future__ import annotations

from collections.abc import Sequence

from ptxc.ir import VOID, Block, Builder, Const, Function, Inst, Value, ops
from ptxc.ir.analysis.cfg import block_order
from ptxc.passes.independent_threads.sites import Sites, Use

_DEEPEST_CALL = 64
_MOST_INLINED_INSTRUCTIONS = 200_000


def flattened(function: Function, sites: Sites) -> Function:
    """It shares the original's arguments."""
    copy = Function(function.name, [], function.result, kernel=function.is_kernel, span=function.span)
    copy.arguments, copy.required_block = function.arguments, function.required_block
    b = Builder(copy)
    result = _Copier(b, sites).copy(function, function.arguments)
    b.terminate(ops.RETURN, [] if function.result is VOID else [result])
    copy.blocks = block_order(copy)
    _drop_dead_edges(copy)
    return copy


def _drop_dead_edges(function: Function) -> None:
    """What follows a call that never returns has become unreachable."""
    alive = set(function.blocks)
    for block in function.blocks:
        for phi in block.phis:
            if not alive.issuperset(phi.blocks):
                phi.args = [arg for arg, source in zip(phi.args, phi.blocks, strict=True) if source in alive]
                phi.blocks = tuple(filter(alive.__contains__, phi.blocks))


class _Copier:
    def __init__(self, b: Builder, sites: Sites) -> None:
        self._b = b
        self._sites = sites
        self._open: list[Function] = []
        self._inlined = 0

    def copy(self, function: Function, arguments: Sequence[Value]) -> Value:
        """Build the function's body at the builder's place, and go on after it."""
        b = self._b
        self._open.append(function)
        order = block_order(function)
        starts, ends = {block: b.new_block() for block in order}, {}
        values: dict[Value, Value] = dict(zip(function.arguments, arguments, strict=True))
        after, phis = b.new_block(), []
        returned: list[tuple[Block, Value]] = []
        b.jump(starts[order[0]])
        for block in order:
            b.block = starts[block]
            for inst in block.insts:
                b.span, args = inst.span, [values.get(arg, arg) for arg in inst.args]
                if inst.op is ops.RETURN:
                    returned += [(b.block, value) for value in args]
                    b.jump(after)
                elif inst.op.is_terminator:
                    b.terminate(inst.op, args, [starts[target] for target in inst.blocks], inst.attrs)
                else:
                    values[inst] = made = self._copy_inst(inst, args)
                    if inst.op is ops.PHI:
                        phis.append((inst, made))
            ends[block] = b.block
        for phi, made in phis:
            assert isinstance(made, Inst)
            made.args = [
                values.get(arg, arg) for arg, source in zip(phi.args, phi.blocks, strict=True) if source in ends
            ]
            made.blocks = tuple(ends[source] for source in phi.blocks if source in ends)
        self._open.pop()
        b.block = after
        return b.phi(*returned) if returned else Const(function.result, 0)

    def _copy_inst(self, inst: Inst, args: list[Value]) -> Value:
        b = self._b
        if inst.op is ops.CALL and isinstance(callee := args[0], Function) and self._may_inline(callee, args[1:], inst):
            self._inlined += sum(len(block.insts) for block in callee.blocks)
            return self.copy(callee, args[1:])
        if inst.op is ops.ALLOCA:
            slot = Inst(inst.op, inst.type, args, inst.attrs, inst.span)
            b.function.blocks[0].insts.insert(-1, slot)
            return slot
        if not self._sites.is_site(inst):
            return b.emit(inst.op, inst.type, args, inst.attrs)
        if b.block.insts:
            self._start_block()
        site = b.emit(inst.op, inst.type, args, inst.attrs)
        self._start_block()
        return site

    def _start_block(self) -> None:
        following = self._b.new_block()
        self._b.jump(following)
        self._b.block = following

    def _may_inline(self, callee: Function, args: Sequence[Value], call: Inst) -> bool:
        return (
            bool(self._sites.of_function(callee) & Use.ANY)
            and callee not in self._open
            and len(self._open) < _DEEPEST_CALL
            and self._inlined < _MOST_INLINED_INSTRUCTIONS
            and callee.result is call.type
            and [arg.type for arg in args] == [argument.type for argument in callee.arguments]
        )
