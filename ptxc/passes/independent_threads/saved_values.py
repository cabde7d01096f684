"""What a thread keeps while it yields.

LLVM cannot know that a thread is at one place at a time, so it would give registers to what is live at any of them.
Here variables that are never live together share a slot, and stay in it, so that a yield has nothing to move.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from ptxc.ir import Block, Const, Function, Type, Variable
from ptxc.ir.analysis.flow import Flow


class _Slot:
    def __init__(self, type: Type) -> None:
        self.variable = Variable(type, "saved")
        self.members = self.rivals = 0


class SavedValues:
    """Made of a demoted function, before any edge is moved. A set of variables is an integer's bits."""

    def __init__(self, flow: Flow) -> None:
        blocks = flow.function.blocks
        self._variables = list(
            dict.fromkeys(variable for block in blocks for variable in (*block.writes, *block.reads))
        )
        self._numbers = {variable: number for number, variable in enumerate(self._variables)}
        self._written = {block: self._set_of(block.writes) for block in blocks}
        self._live = self._live_on_entry(flow)
        self._rivals: dict[Variable, int] = defaultdict(int)  # what a write of each must not destroy
        for block in blocks:
            in_use = self._written[block]
            for target in block.successors:
                in_use |= self._live[target]
            for variable in block.writes:
                self._rivals[variable] |= in_use
        self._kept = 0
        self._changing: dict[Block, int] = {}

    def live_at(self, block: Block) -> list[Variable]:
        return self._members(self._live[block])

    def add_region(self, start_of_round: Block, blocks: Iterable[Block], places: Iterable[Block]) -> None:
        """What the region never writes simply stays where it is."""
        changing = 0
        for block in blocks:
            changing |= self._written[block]
        self._changing[start_of_round] = changing
        for block in places:
            self._kept |= self._live[block] & changing

    def share_slots(self, function: Function) -> None:
        """Once every region is built."""
        slots = self._choose_slots()
        for block in function.blocks:
            block.reads = {slots.get(variable, variable): read for variable, read in block.reads.items()}
            block.writes = {slots.get(variable, variable): value for variable, value in block.writes.items()}
        for start, changing in self._changing.items():  # or these too would seem to live from round to round
            start.writes.update((each, Const(each.type, 0)) for each in self._members(changing & ~self._kept))

    def _choose_slots(self) -> dict[Variable, Variable]:
        slots: dict[Type, list[_Slot]] = defaultdict(list)
        chosen = {}
        for variable in self._members(self._kept):
            own, rivals = self._set_of([variable]), self._rivals[variable]
            slot = next(
                (each for each in slots[variable.type] if not (each.members & rivals or each.rivals & own)), None
            )
            if slot is None:
                slots[variable.type].append(slot := _Slot(variable.type))
            slot.members |= own
            slot.rivals |= rivals
            chosen[variable] = slot.variable
        return chosen

    def _live_on_entry(self, flow: Flow) -> dict[Block, int]:
        live = {block: self._set_of(block.reads) for block in flow.function.blocks}
        pending = dict.fromkeys(live)
        while pending:
            block, _ = pending.popitem()
            for source in flow.predecessors[block]:
                if added := live[block] & ~self._written[source] & ~live[source]:
                    live[source] |= added
                    pending[source] = None
        return live

    def _set_of(self, variables: Iterable[Variable]) -> int:
        return sum(1 << self._numbers[variable] for variable in variables)

    def _members(self, bits: int) -> list[Variable]:
        found = []
        while bits:
            found.append(self._variables[bits.bit_length() - 1])
            bits ^= 1 << bits.bit_length() - 1
        return found[::-1]
