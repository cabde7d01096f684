"""Each block's hardware barrier. It counts waves, whichever instruction they arrive by, and ended waves leave it."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ptxc.sim.arrays import Array


class Barriers:
    def __init__(self, slots: int, per_block: int) -> None:
        self._per_block = per_block
        self.live = np.zeros(slots, np.int64)  # waves that have not ended
        self._signalled = np.zeros(slots, np.int64)
        self.completed = np.zeros((slots, per_block), np.bool_)  # and not yet consumed by the wave's wait
        self.completions = 0
        self.on_reset: list[Callable[[Array], None]] = []
        self.on_completion: list[Callable[[Array], None]] = []

    def reset(self, slots: Array) -> None:
        self.live[slots] = self._per_block
        self._signalled[slots] = 0
        self.completed[slots] = False
        for listener in self.on_reset:
            listener(slots)

    def signal(self, waves: Array) -> None:
        self._signalled += self._count_by_block(waves)
        self._settle()

    def leave(self, waves: Array) -> None:
        self.live -= self._count_by_block(waves)
        self._settle()

    def try_pass(self, waves: Array) -> Array:
        """Which of these waiting waves may go on. Each consumes its block's completion."""
        completed = self.completed.reshape(-1)
        passing: Array = completed[waves]
        completed[waves] = False
        return passing

    def _count_by_block(self, waves: Array) -> Array:
        return np.bincount(waves // self._per_block, minlength=len(self.live))

    def _settle(self) -> None:
        done = (self._signalled >= self.live) & (self._signalled > 0)
        if np.count_nonzero(done):
            self._signalled[done] = 0
            self.completed[done] = True
            self.completions += 1
            for listener in self.on_completion:
                listener(np.flatnonzero(done))
