"""Dominators, post-dominators and loop depths."""

from __future__ import annotations

from collections import Counter

from ptxc.ir import Block, Function, ops
from ptxc.ir.analysis.cfg import Dominators, block_successors, predecessors, reachable

_ENDS_THE_LAUNCH = (ops.TRAP, ops.UNREACHABLE)


class Flow:
    """A function's control flow. Paths that end the launch are left out of where branches meet again."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.dominators = Dominators(function.blocks[0], block_successors)
        self.blocks = self.dominators.order
        self.loop_depth = self._loop_depths()
        self.meeting = self._post_dominators()

    def ways_on(self, block: Block) -> list[Block]:
        return [after for after in dict.fromkeys(block.successors) if after.insts[-1].op not in _ENDS_THE_LAUNCH]

    def region(self, start: Block, end: Block | None) -> dict[Block, None]:
        """The blocks from `start` up to `end`, which is not one of them."""
        if start is end:
            return {}
        return reachable([start], lambda block: [after for after in block.successors if after is not end])

    def _loop_depths(self) -> Counter[Block]:
        depths: Counter[Block] = Counter()
        before = self.dominators.predecessors
        for header in self.blocks:
            if latches := [block for block in before[header] if self.dominators.dominates(header, block)]:
                depths.update(self._loop(header, latches).keys())
        return depths

    def _loop(self, header: Block, latches: list[Block]) -> dict[Block, None]:
        return reachable(latches, lambda block: () if block is header else self.dominators.predecessors[block])

    def _post_dominators(self) -> dict[Block | None, Block | None]:
        """None is the function's end."""

        def after(block: Block | None) -> list[Block | None]:
            return [] if block is None else [*self.ways_on(block)] or [None]

        before = predecessors([None, *self.blocks], after)
        return Dominators[Block | None](None, before.__getitem__).parent
