"""What a thread keeps while it yields.

LLVM cannot know that a thread is at one place at a time, so it would give registers to what is live at any of them.
Here the places share slots, and the scheduler needs only as many as the busiest.
"""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable

from ptxc.ir import Block, Builder, Const, Type, Variable
from ptxc.passes.scheduling.flow import Flow

Layout = dict[Variable, Variable]  # each slot in use, and the variable that it holds


class Liveness:
    """Of a demoted function's variables, before any edge is moved. A set of variables is an integer's bits."""

    def __init__(self, flow: Flow) -> None:
        blocks = flow.function.blocks
        self._variables = list(dict.fromkeys(variable for block in blocks for variable in block.reads))
        self._numbers = {variable: number for number, variable in enumerate(self._variables)}
        self.written = {block: self.set_of(block.writes) for block in blocks}
        self.on_entry = {block: self.set_of(block.reads) for block in blocks}
        pending = dict.fromkeys(blocks)
        while pending:
            block, _ = pending.popitem()
            for source in flow.predecessors[block]:
                if added := self.on_entry[block] & ~self.written[source] & ~self.on_entry[source]:
                    self.on_entry[source] |= added
                    pending[source] = None

    def set_of(self, variables: Iterable[Variable]) -> int:
        return sum(1 << self._numbers[variable] for variable in variables if variable in self._numbers)

    def members(self, bits: int) -> list[Variable]:
        found = []
        while bits:
            found.append(self._variables[bits.bit_length() - 1])
            bits ^= 1 << bits.bit_length() - 1
        return found[::-1]


class SavedValues:
    def __init__(self, liveness: Liveness, region: Collection[Block]) -> None:
        self._liveness = liveness
        self._changing = 0  # what the region never writes simply stays where it is
        for block in region:
            self._changing |= liveness.written[block]
        self._slots: dict[tuple[Type, int], Variable] = {}
        self._usual: dict[Variable, int] = {}  # keeping a variable in the same slot everywhere saves moves

    def forget_variables(self, b: Builder) -> None:
        """Between rounds only the slots count, and nothing else should hold a register."""
        for variable in self._liveness.members(self._changing):
            b.write(variable, Const(variable.type, 0))

    def layout(self, block: Block, without: Collection[Variable] = ()) -> Layout:
        """For what is live on entry to the block."""
        live = self._liveness.on_entry[block] & self._changing & ~self._liveness.set_of(without)
        taken: dict[tuple[Type, int], Variable] = {}
        homeless = []
        for variable in self._liveness.members(live):
            if (
                variable not in self._usual
                or taken.setdefault((variable.type, self._usual[variable]), variable) is not variable
            ):
                homeless.append(variable)
        counters = {variable.type: itertools.count() for variable in homeless}
        for variable in homeless:
            self._usual[variable] = next(n for n in counters[variable.type] if (variable.type, n) not in taken)
            taken[variable.type, self._usual[variable]] = variable
        return {self._slots.setdefault(key, Variable(key[0], "saved")): variable for key, variable in taken.items()}


def save(b: Builder, layout: Layout) -> None:
    for slot, variable in layout.items():
        b.write(slot, b.read(variable))


def restore(b: Builder, layout: Layout) -> None:
    for slot, variable in layout.items():
        b.write(variable, b.read(slot))
