"""What each resident wave has in flight.

A wave's state is a number. Few states occur, so what a run of instructions does to each is worked out once and kept.
Waves that came by different paths keep their own states while they run together.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ptxc.sim.arrays import Array, Selection
from ptxc.sim.hazards import rules
from ptxc.sim.hazards.rules import Hazard, State

if TYPE_CHECKING:
    from ptxc.sim.program import Run

_NOTHING_IN_FLIGHT = 0


class Found(NamedTuple):
    """The first hazard in a run."""

    address: int
    which: int  # of the group's states
    hazard: Hazard


class Transitions:
    """One program's states, and the steps between them."""

    def __init__(self) -> None:
        self._states = [State()]
        self._numbers = {State(): _NOTHING_IN_FLIGHT}
        self._known: dict[tuple[Run, int], tuple[int, dict[int, Hazard]]] = {}

    def after(self, run: Run, number: int) -> tuple[int, dict[int, Hazard]]:
        known = self._known.get((run, number))
        if known is None:
            code = zip(run.addresses, (built.effects for built in run.instructions), strict=True)
            state, hazards = rules.advance(self._states[number], code)
            if state not in self._numbers:
                self._numbers[state] = len(self._states)
                self._states.append(state)
            known = self._known[run, number] = self._numbers[state], hazards
        return known


class Tracker:
    """Follows one group at a time, from `begin` to `end`."""

    def __init__(self, transitions: Transitions, waves: int) -> None:
        self._transitions = transitions
        self._numbers = np.full(waves, _NOTHING_IN_FLIGHT, np.int64)
        self._rows: Selection = slice(0)
        self._states: list[int] = []
        self._which: Array | None = None  # each wave's place in `_states`, where there are several

    def reset(self, indices: Array) -> None:
        """`s_endpgm` waits for everything, so a new wave inherits nothing."""
        self._numbers[indices] = _NOTHING_IN_FLIGHT

    def begin(self, rows: Selection) -> None:
        self._rows, numbers = rows, self._numbers[rows]
        if np.count_nonzero(numbers != numbers[0]):
            distinct, self._which = np.unique(numbers, return_inverse=True)
            self._states = distinct.tolist()
        else:
            self._states, self._which = [int(numbers[0])], None

    def advance(self, run: Run) -> Found | None:
        first = None
        for which, number in enumerate(self._states):
            self._states[which], hazards = self._transitions.after(run, number)
            if hazards and (first is None or min(hazards) < first.address):
                first = Found(min(hazards), which, hazards[min(hazards)])
        return first

    def wave_of(self, found: Found) -> int:
        """The place in the group of the first wave that has this hazard."""
        return 0 if self._which is None else int((self._which == found.which).argmax())

    def end(self) -> None:
        self._numbers[self._rows] = self._states[0] if self._which is None else np.take(self._states, self._which)
