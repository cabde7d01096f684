"""Additions to a function at many places, applied in one sweep."""

from __future__ import annotations

from ptxc.ir import Block, Builder, Const, Function, Inst, Value, ops
from ptxc.ir.analysis.cfg import block_order


class Edits:
    """Knows where the instructions were when it was made. Values that it does not know count as defined on entry."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._block_of = {inst: block for block in function.blocks for inst in block.insts}
        self.position = {inst: index for block in function.blocks for index, inst in enumerate(block.insts)}
        self._block_order = {block: index for index, block in enumerate(block_order(function))}
        self._added: dict[Inst, Block] = {}
        self._removed: set[Inst] = set()

    def block_of(self, value: Value) -> Block:
        return self._block_of.get(value, self._function.blocks[0]) if type(value) is Inst else self._function.blocks[0]

    def place(self, inst: Inst) -> tuple[int, int]:
        """Sorts whatever dominates an instruction before it."""
        return self._block_order[self._block_of[inst]], self.position[inst]

    def before(self, anchor: Inst) -> Builder:
        """It builds after whatever was added there already."""
        b = Builder(self._function, self._added.setdefault(anchor, Block()))
        b.span = anchor.span
        return b

    def remove(self, inst: Inst) -> None:
        self._removed.add(inst)

    def apply(self) -> None:
        for block in {self._block_of[inst] for inst in (*self._added, *self._removed)}:
            insts, block.insts = block.insts, []
            for inst in insts:
                if inst in self._added:
                    block.insts += self._added[inst].insts
                if inst not in self._removed:
                    block.insts.append(inst)


def origin(value: Value) -> Value:
    """The same bits, before any bitcasts."""
    while type(value) is Inst and value.op is ops.BITCAST:
        value = value.args[0]
    return value


def identity(value: Value) -> Value | int:
    """Equal for the same bits."""
    value = origin(value)
    return value.bits if isinstance(value, Const) else value
