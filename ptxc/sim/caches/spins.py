"""Finds the loads and atomics that wait for another wave: they repeat, and nothing else is accessed or changed."""

from __future__ import annotations

import numpy as np

from ptxc.sim.arrays import Array
from ptxc.sim.caches.levels import Policy
from ptxc.sim.waves import Group


class Spins:
    def __init__(self) -> None:
        self.found: set[tuple[int, int]] = set()
        self._previous: tuple[int, int] | None = None
        self._offsets: Array = np.zeros(0, np.int64)
        self._state: object = None

    def interrupt(self) -> None:
        self._previous = None

    def is_wait(self, group: Group, policy: Policy, offsets: Array) -> bool:
        """Called before each execution: whether this instruction has ever spun."""
        assert isinstance(group.pc, int)
        site = (group.pc, id(policy))  # the address is the end of the run, and equal instructions share a policy
        state = None
        if site == self._previous and site not in self.found and self._repeats(offsets):
            registers = (file[:, group.rows].tobytes() for file in (group.waves.vgprs, group.sgprs))
            state = (group.waves.changes, group.indices.tobytes(), *registers)
            if state == self._state:
                self.found.add(site)
        self._previous, self._offsets, self._state = site, offsets, state
        return site in self.found

    def _repeats(self, offsets: Array) -> bool:
        return bool(offsets[0] == self._offsets[0]) and np.array_equal(offsets, self._offsets)
