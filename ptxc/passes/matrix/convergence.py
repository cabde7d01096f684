"""Where lanes can exchange data: in blocks that they all run together."""

from __future__ import annotations

from ptxc.ir import Block, Const, Inst, Value, ops
from ptxc.ir.analysis.cfg import reachable
from ptxc.ir.analysis.flow import Flow
from ptxc.ir.analysis.launch import Launch
from ptxc.ir.analysis.uniformity import Uniformity
from ptxc.targets import WARP_SIZE


def is_same(one: Value, other: Value) -> bool:
    return one is other or (isinstance(one, Const) and isinstance(other, Const) and one.bits == other.bits)


class Convergence:
    """For so many lanes, from the flow of data alone."""

    def __init__(self, flow: Flow, lanes: int, launch: Launch | None = None) -> None:
        self.flow = flow
        ends = [block for block in flow.blocks if block.insts[-1].op is ops.RETURN or holds_matrix_operation(block)]
        everything = flow.function.insts()
        self._uniformity = found = Uniformity(flow, ends, lanes, launch, asked=everything, agreed=self._is_agreed)
        self.divergent_blocks = found.divergent_blocks.union(block for block in flow.blocks if block not in found.kept)
        self.varies = found.varies

    def runs_together(self, block: Block) -> bool:
        return block not in self.divergent_blocks

    def is_mixed(self, phi: Inst) -> bool:
        """Whether lanes may choose different operands."""
        return phi in self._uniformity.divergent_joins or self.flow.block_of[phi] in self.divergent_blocks

    def cheapest_block(self, definition: Block, use: Block) -> Block | None:
        """Where lanes can exchange a value: between these two, outside as many loops as possible, and then late."""
        path = [use]
        while path[-1] is not definition:
            path.append(self.flow.dominators.idom[path[-1]])
        return min(filter(self.runs_together, path), key=self.flow.loop_depth.__getitem__, default=None)

    def _is_agreed(self, branch: Block) -> bool:
        """Whether a branch on a varying value is known not to part the lanes."""
        return False


class WarpConvergence(Convergence):
    """For one warp. Its lanes must run a matrix operation together, so they agree on the branches that lead there."""

    def __init__(self, flow: Flow, launch: Launch | None = None) -> None:
        self.aligned = {block for block in flow.blocks if holds_matrix_operation(block)}
        super().__init__(flow, WARP_SIZE, launch)

    def runs_together(self, block: Block) -> bool:
        return block in self.aligned or block not in self.divergent_blocks

    def _is_agreed(self, branch: Block) -> bool:
        flow, meeting, sides = self.flow, self.flow.ipdom.get(branch), set(branch.successors)

        def commits(side: Block, other_side: Block) -> bool:
            """Whether every way on from one side leads to an operation that the other cannot reach."""
            own = self.aligned.difference(flow.region(other_side, meeting), [meeting])
            before = reachable([side], lambda block: () if block in own or block is meeting else flow.ways_on(block))
            escapes = meeting in before or any(block not in own and not flow.ways_on(block) for block in before)
            return not escapes

        if len(sides) != 2:
            return False
        first, second = sides
        orders = ((first, second), (second, first))
        return any(commits(*order) or self._only_thins_the_warp(branch, *order) for order in orders)

    def _only_thins_the_warp(self, branch: Block, side: Block, other_side: Block) -> bool:
        """Lanes that return before every operation, and so before every exchange, might as well never have started."""
        flow = self.flow
        return (
            flow.predecessors[side] == [branch]
            and not flow.loop_depth[branch]
            and all(flow.dominators.dominates(side, block) for block in self.aligned)
            and all(
                inst.op.is_pure or inst.op.is_terminator
                for block in flow.reached_from([other_side])
                for inst in block.insts
            )
        )


def holds_matrix_operation(block: Block) -> bool:
    return any(inst.op is ops.MMA or inst.op is ops.LOAD_TILES for inst in block.insts)
