"""Stops a load that must see another wave's write, when a cache can answer it with what was there before.

Waves lie as far apart as the hardware allows: a writer shares no cache with a reader unless it has to, and any other
wave may share all of the reader's. An invalidation counts only after its wave can have learnt of the write, so that
one which merely ran late in this simulation does not hide a fault.

The scalar cache is taken to hold every line, and so is a vector cache across a barrier. Behind a flag, some wave must
have loaded the line: programs commonly leave out the acquire before their first read of a result, and that works.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ptxc.sim.arrays import Array
from ptxc.sim.caches.history import History, Records, words
from ptxc.sim.caches.levels import Hierarchy, Level, Policy
from ptxc.sim.caches.ordering import BLOCK, DEVICE, FENCED, INFORMED, PASSED, STARTED, Ordering
from ptxc.sim.caches.spins import Spins
from ptxc.sim.faults import Fault
from ptxc.sim.memory import Piece, Storage, thread_numbers
from ptxc.sim.waves import Group, Waves

# The traits of a write. Those of a load are a bit for each level that it fills.
_WHOLE_WORD, _LINGERS, _RETURNS_NOTHING = 1, 2, 4
_UNWIDENED_WORDS = {16: 3, 32: 5, 64: 9}  # LLVM rounds a load up to these sizes, and ignores the rest
_MOST_SUSPECTS, _MOST_READERS = 64, 8  # of one load, for which the histories are searched


class Suspects(NamedTuple):
    """Words that a load reads, with the last write to each."""

    thread: Array
    wave: Array
    in_block: Array  # the writer is of the reader's block
    write: Records

    def where(self, chosen: Array) -> Suspects:
        return Suspects(self.thread[chosen], self.wave[chosen], self.in_block[chosen], self.write.where(chosen))


class Caches:
    def __init__(self, waves: Waves, hierarchy: Hierarchy, *, splits_blocks: bool) -> None:
        self._lanes, self._per_block, self._slots = waves.lanes, waves.per_block, waves.slots
        self._shared, self._private = waves.shared.storage, waves.private.storage
        self._hierarchy = hierarchy
        self._splits_blocks = splits_blocks  # the waves of a block can have different inner caches
        self._ordering, self._spins = Ordering(waves), Spins()
        self._has_fenced = False
        self._fills: dict[Storage, History] = defaultdict(History)
        self._invalidated = np.zeros((len(Level), waves.count), np.int64)
        self._clean = np.zeros((len(Level), 2, waves.count), np.int64)  # INFORMED, at the last invalidation
        self._written_back = np.zeros(waves.slots, np.int64)
        waves.barriers.on_reset.append(self._start)
        waves.barriers.on_completion.append(self._ordering.pass_barrier)

    def _start(self, slots: Array) -> None:
        if not self._uses_flags and len(slots) == self._slots:  # nothing ties these blocks to the earlier ones
            self._ordering.forget()
            self._fills.clear()
        self._ordering.start(slots)
        self._clean.reshape(len(Level), 2, self._slots, -1)[:, :, slots] = 0
        self._spins.interrupt()

    def invalidate(self, group: Group, levels: tuple[Level, ...]) -> None:
        self._spins.interrupt()
        known = self._ordering.known
        if self._hierarchy.outermost in levels:
            self._fence(group.indices, DEVICE)
        elif Level.INNER in levels:  # the first after a barrier is the barrier's own
            alone = self._invalidated[Level.INNER, group.rows] >= known[PASSED, group.rows]
            if np.count_nonzero(alone):
                self._fence(group.indices[alone], BLOCK)
        for level in levels:
            waves = group.rows if self._is_per_wave(level) else self._whole_blocks(group)
            self._invalidated[level, waves] = self._ordering.tick()
            self._clean[level][:, waves] = known[INFORMED:FENCED, waves]

    def complete_stores(self, group: Group) -> None:
        """Any wait on the stores' counter is taken to be for all of them."""
        if self._ordering.writes:
            self._ordering.drain(group.rows)

    def write_back(self, group: Group) -> None:
        self._fence(group.indices, DEVICE)
        self._written_back[group.indices // self._per_block] = self._ordering.tick()

    def load(self, group: Group, pieces: list[Piece], policy: Policy) -> None:
        ordering = self._ordering
        waits = not policy.scalar and self._spins.is_wait(group, policy, pieces[0].offsets)
        for piece in filter(self._matters, pieces):
            is_global = piece.storage is not self._shared
            if is_global and piece.storage in ordering.writes and self._needs_check(group, policy):
                self._check(group, piece, policy, waits=waits)
            if policy.scalar:
                continue
            if is_global and policy.levels:
                self._fills[piece.storage].add(ordering.event(piece, 4, sum(1 << level for level in policy.levels)))
            if waits or not is_global or Level.INNER not in policy.levels:
                ordering.access(group, piece, None, policy.size, 0, waited=waits)

    def store(self, piece: Piece, policy: Policy) -> None:
        self._spins.interrupt()
        if self._matters(piece):
            traits = _WHOLE_WORD * (policy.size >= 4) | _LINGERS * policy.lingers | _RETURNS_NOTHING
            self._ordering.writes[piece.storage].add(self._ordering.event(piece, policy.size, traits))

    def update(self, group: Group, piece: Piece, policy: Policy, changed: Array, *, returns: bool) -> None:
        """An atomic, which no cache answers. It is a write for the threads whose word has `changed`."""
        count = np.count_nonzero(changed)
        if count:
            self._spins.interrupt()
        written = piece if count == len(changed) else None
        if 0 < count < len(changed):
            written = Piece(piece.storage, piece.offsets[changed], thread_numbers(piece.threads)[changed])
        if returns:
            waits = self._spins.is_wait(group, policy, piece.offsets)
            if self._matters(piece):
                self._ordering.access(group, piece, written, policy.size, _WHOLE_WORD, waited=waits)
        elif written:
            self.store(written, policy)

    @property
    def _uses_flags(self) -> bool:
        return self._has_fenced or bool(self._spins.found)

    def _matters(self, piece: Piece) -> bool:
        """Shared memory has no cache, and matters only as the flag for a global write."""
        return bool(self._ordering.writes) if piece.storage is self._shared else piece.storage is not self._private

    def _fence(self, waves: Array, scope: int) -> None:
        self._has_fenced = True
        self._ordering.fence(waves, scope)

    def _is_per_wave(self, level: Level) -> bool:
        return level is Level.INNER and self._splits_blocks

    def _whole_blocks(self, group: Group) -> Array:
        firsts = np.flatnonzero(np.bincount(group.indices // self._per_block)) * self._per_block
        return (firsts[:, None] + np.arange(self._per_block)).reshape(-1)

    def _needs_check(self, group: Group, policy: Policy) -> bool:
        if policy.scalar or self._uses_flags:
            return bool(policy.levels) or self._hierarchy.holds_writes
        passed = self._ordering.known[PASSED, group.rows]
        return self._splits_blocks and bool(np.count_nonzero(self._clean[Level.INNER, BLOCK, group.rows] < passed))

    def _check(self, group: Group, piece: Piece, policy: Policy, *, waits: bool) -> None:
        known = self._ordering.known
        offsets, threads = words(piece, _UNWIDENED_WORDS.get(policy.size, policy.size // 4))
        write, waves = self._ordering.writes[piece.storage].last_at(offsets), threads // self._lanes
        relevant = write.time > 0
        if not (policy.scalar or waits):
            relevant &= write.time < known[INFORMED + BLOCK, waves]
        elif policy.scalar and policy.size >= 4:  # LLVM loads a word to get at one of its bytes
            relevant &= write.traits & _WHOLE_WORD != 0
        if not np.count_nonzero(relevant):
            return
        in_block = (self._ordering.slots(write) == waves // self._per_block) & (write.time > known[STARTED, waves])
        suspects = Suspects(threads, waves, in_block, write).where(relevant)
        for level in policy.levels:
            self._check_level(group, piece, policy, suspects, level, waits=waits)
        if self._hierarchy.holds_writes:
            self._check_write_back(piece, policy, suspects)
        if self._has_fenced and self._spins.found and Level.INNER in policy.levels:
            self._check_release(piece, policy, suspects)

    def _check_level(
        self, group: Group, piece: Piece, policy: Policy, suspects: Suspects, level: Level, *, waits: bool
    ) -> None:
        _, waves, in_block, write = suspects
        same_wave = in_block & (write.thread // self._lanes == waves)
        exposed = np.where(in_block, self._clean[level, BLOCK, waves], self._clean[level, DEVICE, waves]) < write.time
        if level is Level.SCALAR:
            exposed &= ~same_wave | (self._invalidated[level, waves] < write.time)
        else:
            exposed &= ~(same_wave if self._is_per_wave(level) else in_block)
        if not np.count_nonzero(exposed):
            return

        def report(stale: Suspects, order: str) -> None:
            cause = f"the {self._hierarchy.names[level]} can still hold what was there before"
            self._report(piece, policy, stale, order, cause)

        passed = self._ordering.known[PASSED, waves]
        report(suspects.where(exposed & in_block & (write.time < passed)), "comes a barrier after")
        if waits:
            report(suspects.where(exposed & (self._invalidated[level, waves] < write.time)), "waits for")
        if level is Level.SCALAR:  # lanes that the write has left out may be racing with it
            is_active = group.active_lanes()[np.searchsorted(group.indices, waves), write.thread % self._lanes]
            report(suspects.where(exposed & same_wave & is_active), "follows")
        if self._uses_flags:
            for scope, chosen in ((BLOCK, in_block & ~same_wave), (DEVICE, ~in_block)):
                some = self._near_flags(suspects.where(exposed & chosen), scope)
                if level is not Level.SCALAR and len(some.wave):
                    some = self._held(piece.storage, some, level, scope)
                report(self._behind_flags(some, scope, needs_release=False), "is ordered by a flag after")

    def _check_write_back(self, piece: Piece, policy: Policy, suspects: Suspects) -> None:
        write = suspects.write
        dirty = (write.traits & _LINGERS != 0) & (write.time > self._written_back[self._ordering.slots(write)])
        if np.count_nonzero(dirty := dirty & ~suspects.in_block):
            stale = self._behind_flags(self._near_flags(suspects.where(dirty), DEVICE), DEVICE, needs_release=True)
            cause = f"the writer's {self._hierarchy.names[Level.OUTER]} has not been written back"
            self._report(piece, policy, stale, "is ordered by a flag after", cause)

    def _check_release(self, piece: Piece, policy: Policy, suspects: Suspects) -> None:
        """A releasing store is often only a wait and a plain store, so just its reader shows that it was one."""
        _, waves, in_block, write = suspects
        other_wave = in_block & (write.thread // self._lanes != waves) & self._splits_blocks
        for scope, chosen in ((BLOCK, other_wave), (DEVICE, ~in_block)):
            some = self._few(self._near_flags(suspects.where(chosen & (write.traits & _RETURNS_NOTHING != 0)), scope))
            if len(some.wave):
                stale = some.where(self._ordering.overtaken_by_flag(some.wave, some.write, scope))
                cause = "the writer set the flag without waiting for that write"
                self._report(piece, policy, stale, "is ordered by a flag after", cause)

    def _near_flags(self, suspects: Suspects, scope: int) -> Suspects:
        """Those that a flag might order, by a quick test."""
        known, time = self._ordering.known, suspects.write.time
        possible = time < known[INFORMED + scope, suspects.wave]
        if not self._spins.found:
            fenced = known[FENCED + scope].reshape(self._slots, -1).max(axis=1)
            possible &= time < np.maximum(
                fenced[self._ordering.slots(suspects.write)], fenced[suspects.wave // self._per_block]
            )
        return suspects.where(possible)

    def _held(self, storage: Storage, suspects: Suspects, level: Level, scope: int) -> Suspects:
        """Those whose line a wave apart from the writer loaded without knowing of the write, and has not cleared."""
        fills = self._fills[storage].since(int(self._invalidated[level].min()))
        if fills is None:
            return suspects.where(np.zeros(0, np.int64))
        size = self._hierarchy.line_bytes
        live = (fills.traits >> level & 1 != 0) & (fills.time > self._invalidated[level, fills.thread // self._lanes])
        fills = fills.where(live & (fills.known[INFORMED + scope] < suspects.write.time.max()))
        suspects = self._sample(suspects.where(np.isin(suspects.write.offset // size, fills.offset // size)))
        fills = fills.where(np.isin(fills.offset // size, suspects.write.offset // size))
        write, cache_threads = suspects.write, self._lanes * (1 if scope == BLOCK else self._per_block)
        old = (
            (fills.offset // size == write.offset[:, None] // size)
            & (fills.known[INFORMED + scope] < write.time[:, None])
            & (fills.thread // cache_threads != write.thread[:, None] // cache_threads)
        )
        return suspects.where(np.asarray(old.any(axis=1)))

    def _behind_flags(self, suspects: Suspects, scope: int, *, needs_release: bool) -> Suspects:
        if not len(suspects.wave):
            return suspects
        suspects = self._few(suspects)
        return suspects.where(
            self._ordering.through_flag(suspects.wave, suspects.write, scope, needs_release=needs_release)
        )

    def _few(self, suspects: Suspects) -> Suspects:
        return self._sample(suspects.where(np.isin(suspects.wave, _spread(np.unique(suspects.wave), _MOST_READERS))))

    def _sample(self, suspects: Suspects) -> Suspects:
        """One for each pair of a reading wave and a writing wave's instruction, and not too many."""
        pairs = suspects.write.time * self._slots * self._per_block + suspects.wave
        return suspects.where(np.sort(_spread(np.unique(pairs, return_index=True)[1], _MOST_SUSPECTS)))

    def _report(self, piece: Piece, policy: Policy, stale: Suspects, order: str, cause: str) -> None:
        if len(stale.wave):
            writer = int(stale.write.thread[0]) % (self._lanes * self._per_block)
            reason = (
                f"stale read at offset {stale.write.offset[0]} of a buffer of {piece.storage.size} bytes: "
                f"this {policy.size}-byte load {order} a write by thread {writer} of "
                f"{'the' if stale.in_block[0] else 'another'} block, but {cause}"
            )
            raise Fault("stale-read", reason, int(stale.thread[0]))


def _spread(values: Array, most: int) -> Array:
    return values[:: len(values) // most + 1]
