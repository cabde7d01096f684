"""Which values the lanes agree on, and which blocks they run together. Data may cross lanes only in those."""

from __future__ import annotations

from collections import defaultdict

from ptxc.ir import Block, Const, Inst, Space, Value, ops
from ptxc.ir.analysis.cfg import reachable
from ptxc.passes.matrix.flow import Flow

_UNIFORM_REGISTERS = ("ctaid", "nctaid", "ntid")


def is_same(one: Value, other: Value) -> bool:
    return one is other or (isinstance(one, Const) and isinstance(other, Const) and one.bits == other.bits)


class Convergence:
    """For a whole wave, from the flow of data alone."""

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.varying: set[Value] = set()
        self.split: set[Block] = set()  # where some lanes may be waiting elsewhere
        self.mixed: set[Inst] = set()  # phis at which lanes may choose different operands
        self._users: dict[Value, list[Inst]] = defaultdict(list)
        for block in flow.blocks:
            for inst in block.insts:
                for arg in inst.args:
                    self._users[arg].append(inst)
        self._analyse()

    def runs_together(self, block: Block) -> bool:
        return block not in self.split

    def cheapest_block(self, definition: Block, use: Block) -> Block | None:
        """Where lanes can exchange a value: between these two, outside as many loops as possible, and then late."""
        path = [use]
        while path[-1] is not definition:
            path.append(self.flow.dominators.parent[path[-1]])
        return min(filter(self.runs_together, path), key=self.flow.loop_depth.__getitem__, default=None)

    def _is_harmless(self, branch: Block) -> bool:
        """Whether a branch on a varying value is known not to split the lanes."""
        return False

    def _analyse(self) -> None:
        flow = self.flow
        self._mark([] if flow.function.is_kernel else [*flow.function.arguments])
        self._mark([inst for block in flow.blocks for inst in block.insts if _varies_by_itself(inst)])
        undecided = [block for block in flow.blocks if len(set(block.successors)) > 1]
        while splitting := [b for b in undecided if b.insts[-1] in self.varying and not self._is_harmless(b)]:
            undecided = [block for block in undecided if block not in splitting]
            for branch in splitting:
                self._split_at(branch)

    def _mark(self, values: list[Value]) -> None:
        pending = [value for value in values if value not in self.varying]
        self.varying.update(pending)
        while pending:
            for user in self._users.get(pending.pop(), ()):
                if user not in self.varying:
                    self.varying.add(user)
                    pending.append(user)

    def _split_at(self, branch: Block) -> None:
        flow, meeting = self.flow, self.flow.meeting.get(branch)
        region = {block for side in branch.successors for block in flow.region(side, meeting)}
        mixed: list[Inst] = []
        for block in region - self.split:
            mixed += block.phis
            self._mark([inst for inst in block.insts if inst.op is ops.LOAD])
        self.split |= region
        for phi in meeting.phis if meeting else ():
            chosen = [arg for arg, side in zip(phi.args, phi.blocks, strict=True) if side in region or side is branch]
            if not all(is_same(arg, chosen[0]) for arg in chosen):
                mixed.append(phi)
        self.mixed.update(mixed)
        self._mark([*mixed])


def _varies_by_itself(inst: Inst) -> bool:
    if inst.op is ops.SPECIAL:
        return not inst.attrs.startswith(_UNIFORM_REGISTERS)
    if inst.op is ops.LOAD:
        return inst.args[0].type.space in (Space.LOCAL, Space.GENERIC)
    return depends_on_lane(inst) or not (inst.op.is_pure or inst.op.is_terminator)


def depends_on_lane(inst: Inst) -> bool:
    return inst.op is ops.SHUFFLE_IN_RANGE or (
        inst.op is ops.INTRINSIC and inst.attrs.startswith(("amdgcn.mbcnt", "amdgcn.workitem"))
    )


class SurvivorConvergence(Convergence):
    """For the lanes of a wave that have anything left to do. The registers of the others are free to spoil."""

    def _is_harmless(self, branch: Block) -> bool:
        sides = set(branch.successors)
        return self.flow.function.is_kernel and sum(not self._only_returns(side) for side in sides) <= 1

    def _only_returns(self, start: Block) -> bool:
        rest = self.flow.region(start, None)
        return all(inst.op.is_pure or inst.op.is_terminator for block in rest for inst in block.insts)


class WarpConvergence(Convergence):
    """For one warp. Its lanes must run a matrix operation together, so they agree on the branches that lead there."""

    def __init__(self, flow: Flow) -> None:
        self.aligned = {block for block in flow.blocks if holds_matrix_operation(block)}
        super().__init__(flow)

    def runs_together(self, block: Block) -> bool:
        return block in self.aligned or block not in self.split

    def _is_harmless(self, branch: Block) -> bool:
        meeting, sides = self.flow.meeting.get(branch), set(branch.successors)
        if len(sides) != 2:
            return False
        first, second = sides
        return self._commits(first, second, meeting) or self._commits(second, first, meeting)

    def _commits(self, side: Block, other_side: Block, meeting: Block | None) -> bool:
        """Whether one side leads to an operation that the other cannot reach, whatever a lane's own data says."""
        flow = self.flow

        def onward(block: Block) -> list[Block]:
            if block is meeting:
                return []
            if block.insts[-1] not in self.varying:
                return flow.ways_on(block)
            after = flow.meeting.get(block)
            return [after] if after else []

        reached = self.aligned.intersection(reachable([side], onward)) - {meeting}
        return bool(reached) and not reached.issubset(flow.region(other_side, meeting))


def holds_matrix_operation(block: Block) -> bool:
    return any(inst.op is ops.MMA or inst.op is ops.LOAD_TILES for inst in block.insts)
