"""Runs a launch to its end.

A fixed number of blocks is resident, and the next take their slots as they end. Waves at the same address run as one
group, and the lowest address goes first, which lets waves that a branch has parted meet again. So that a spinning wave
cannot starve the one it waits for, time passes in rounds: a group that has looped for a while, or sleeps, is parked
until the next. With a seed, waves are also dealt at random into cohorts, and each cohort runs ahead of the later ones.
"""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ptxc.sim import operands
from ptxc.sim.arrays import Array, partition
from ptxc.sim.dispatch import Dispatch
from ptxc.sim.faults import Fault, KernelFault, Site
from ptxc.sim.hazards.tracker import Found, Tracker
from ptxc.sim.program import Run
from ptxc.sim.waves import MODE_INDEXING, Group, Stop, Waves
from ptxc.symbols.demangle import source_name

_LOOPS_PER_TURN = 64
_ROUNDS_PER_REFILL = 16  # before new blocks join some that are still running
_COHORTS = 4


class Place(NamedTuple):
    """Where a wave is. Places sort in the order in which they run."""

    cohort: int
    pc: int
    mode: int


class Queue(dict[Place, Array]):
    def add(self, place: Place, indices: Array) -> None:
        if place in self:
            indices = np.sort(np.concatenate((self[place], indices)))
        self[place] = indices


class Scheduler:
    def __init__(self, dispatch: Dispatch, waves: Waves, *, seed: int, instruction_limit: int) -> None:
        self._dispatch = dispatch
        self._program = dispatch.kernel.program
        self._waves = waves
        self._limit = instruction_limit
        self._random = np.random.default_rng(seed) if seed else None
        self._ready, self._parked, self._at_barrier = Queue(), Queue(), Queue()
        self._completions_seen = 0
        self._loops = 0
        self._next_block = 0
        self._block_in_slot = np.zeros(waves.slots, np.int64)
        self._executed = np.zeros(waves.count, np.int64)
        self._in_flight = Tracker(self._program.transitions, waves.count)
        self._last_state: object = None
        self.launched_waves = dispatch.blocks * dispatch.waves_per_block
        self.runs: Counter[Run] = Counter()  # how many waves have executed each

    def rounds(self) -> Iterator[KernelFault | None]:
        """Pauses before each round. A fault that it yields holds unless something else writes the kernel's memory."""
        rounds, stall = 0, None
        while self._parked or self._at_barrier or self._next_block < self._dispatch.blocks:
            rounds += 1
            if not self._parked or rounds % _ROUNDS_PER_REFILL == 0:
                stall = None if self._admit_blocks() else self._stall()
            yield stall
            for place, indices in self._parked.items():
                self._ready.add(place, indices)
            self._parked.clear()
            while self._ready:
                place = min(self._ready)
                self._take_turn(place, self._ready.pop(place))
                self._release_barriers()

    def _admit_blocks(self) -> bool:
        waves, dispatch = self._waves, self._dispatch
        slots = np.flatnonzero(waves.barriers.live == 0)[: dispatch.blocks - self._next_block]
        if not len(slots):
            return False
        blocks = self._next_block + (self._random.permutation(len(slots)) if self._random else np.arange(len(slots)))
        indices = dispatch.start(waves, slots, blocks)
        if self._next_block:
            waves.shared.scramble(slots)
            waves.private.scramble(waves.thread_numbers[indices].reshape(-1))
        if waves.races:
            waves.races.forget(slots)
        self._next_block += len(slots)
        self._block_in_slot[slots] = blocks
        self._executed[indices] = 0
        self._in_flight.reset(indices)
        self._make_ready(Place(0, dispatch.entry, dispatch.kernel.descriptor.mode), indices)
        return True

    def _make_ready(self, place: Place, indices: Array) -> None:
        if self._random is None:
            self._ready.add(place, indices)
            return
        for cohort, members in partition(self._random.integers(_COHORTS, size=len(indices)), indices):
            self._ready.add(place._replace(cohort=cohort), members)

    def _take_turn(self, place: Place, indices: Array) -> None:
        """Run one group until it stops, parts, or reaches waves that are further on."""
        group = Group(self._waves, indices, place.mode)
        pc, executed = place.pc, 0
        others = min((other.pc for other in self._ready if other.cohort == place.cohort), default=1 << 64)
        self._in_flight.begin(group.rows)
        while True:
            indexed = bool(group.mode & MODE_INDEXING)
            run = self._program.run_at(pc, indexed)
            if pc < others < run.end:
                run = self._program.cut(run, indexed, others)
            self._execute(run, group)
            executed += len(run.instructions)
            if not isinstance(group.pc, int) or group.stop or group.pc >= others:
                break
            if group.pc <= pc and self._has_looped_enough():
                group.stop = Stop.SLEEP
                break
            pc = group.pc
        self._in_flight.end()
        self._executed[group.rows] += executed
        if group.stop is not Stop.ENDED and self._executed[group.rows].max() > self._limit:
            reason = (
                f"runaway loop: a wave has executed more than {self._limit:,} instructions; "
                "raise the simulator's instruction limit if the kernel needs them"
            )
            raise self._locate(Fault("runaway", reason), self._longest_running(group), run, -1)
        self._requeue(group, place.cohort, pc)

    def _execute(self, run: Run, group: Group) -> None:
        group.pc = run.end
        found = self._in_flight.advance(run)
        steps = run.steps if found is None else [step for step in run.steps if run.addresses[step[0]] < found.address]
        position = 0
        try:
            for position, step in steps:  # noqa: B007
                step(group)
        except Fault as fault:
            raise self._locate(fault, group, run, position) from None
        except (IndexError, ValueError):
            if missing := self._unallocated_register(run.instructions[position].text):
                reason = f"out-of-bounds register {missing}: the kernel's descriptor does not allocate it"
                raise self._locate(Fault("out-of-bounds", reason), group, run, position) from None
            raise
        if found is not None:
            raise self._missing_wait(found, group, run)
        self.runs[run] += group.count
        self._waves.clock.cycles += len(run.instructions)

    def _missing_wait(self, found: Found, group: Group, run: Run) -> KernelFault:
        wave = self._in_flight.wave_of(found)
        culprit = Group(self._waves, group.indices[wave : wave + 1], group.mode)
        in_flight = self._site(self._program.run_at(found.hazard.in_flight, False), 0)
        fault = Fault("missing-wait", found.hazard.reason)
        return self._locate(fault, culprit, run, run.addresses.index(found.address), in_flight)

    def _unallocated_register(self, text: str) -> str | None:
        for match in operands.REGISTER.finditer(text):
            file, first, length = operands.register(match[0])
            if file != operands.SCALAR and first + length > len(self._waves.files[file]):
                return match[0]
        return None

    def _has_looped_enough(self) -> bool:
        self._loops += 1
        return self._loops % _LOOPS_PER_TURN == 0

    def _requeue(self, group: Group, cohort: int, last_pc: int) -> None:
        if not isinstance(group.pc, int):
            for pc, members in partition(group.pc, group.indices):
                queue = self._parked if pc <= last_pc and self._has_looped_enough() else self._ready
                queue.add(Place(cohort, pc, group.mode), members)
        elif group.stop is Stop.ENDED:
            self._waves.barriers.leave(group.indices)
        elif group.stop is Stop.BARRIER:
            self._wait(Place(0, group.pc, group.mode), group.indices)
        else:
            (self._parked if group.stop else self._ready).add(Place(cohort, group.pc, group.mode), group.indices)

    def _wait(self, place: Place, indices: Array) -> None:
        passing = self._waves.barriers.try_pass(indices)
        count = np.count_nonzero(passing)
        if count < len(indices):
            self._at_barrier.add(place, indices[~passing])
        if count:
            self._make_ready(place, indices[passing])

    def _release_barriers(self) -> None:
        if self._completions_seen != self._waves.barriers.completions:
            self._completions_seen = self._waves.barriers.completions
            waiting, self._at_barrier = self._at_barrier, Queue()
            for place, indices in waiting.items():
                self._wait(place, indices)

    def _stall(self) -> KernelFault | None:
        """If nothing at all has changed since the last look, the kernel by itself never changes anything."""
        waves = self._waves
        places = [
            (place, indices.tobytes())
            for queue in (self._parked, self._at_barrier)
            for place, indices in sorted(queue.items())
        ]
        state = (waves.changes, places, zlib.crc32(waves.sgprs.data), zlib.crc32(waves.vgprs.data))
        if self._parked and state != self._last_state:
            self._last_state = state
            return None
        if self._at_barrier:
            place, indices = min(self._at_barrier.items(), key=lambda item: item[0])
            fault = Fault(
                "deadlock", "barrier deadlock: this thread waits at a barrier that the rest of its block never reaches"
            )
            pc = place.pc - 4
        else:
            place, indices = min(self._parked.items(), key=lambda item: item[0])
            reason = "runaway loop that can never end: every wave repeats itself, and none changes memory"
            if self._next_block < self._dispatch.blocks:
                reason += f" (only {waves.slots} blocks are resident at once, and later ones have not started)"
            fault, pc = Fault("runaway", reason), place.pc
        return self._locate(fault, Group(waves, indices, place.mode), self._program.run_at(pc, False), 0)

    def _longest_running(self, group: Group) -> Group:
        worst = self._executed[group.indices].argmax()
        return Group(self._waves, group.indices[worst : worst + 1], group.mode)

    def _locate(
        self, fault: Fault, group: Group, run: Run, position: int, in_flight: Site | None = None
    ) -> KernelFault:
        waves, kernel = self._waves, self._dispatch.kernel
        thread = fault.thread
        if thread is None:
            thread = int(waves.thread_numbers[group.rows].reshape(-1)[group.active_lanes().argmax()])
        slot, in_block = divmod(thread, waves.per_block * waves.lanes)
        return KernelFault.at(
            fault,
            kernel=source_name(kernel.name),
            block=self._dispatch.block_index(int(self._block_in_slot[slot])),
            thread=self._dispatch.thread_index(in_block),
            site=self._site(run, position),
            in_flight=in_flight,
        )

    def _site(self, run: Run, position: int) -> Site:
        image = self._dispatch.kernel.image
        address = run.addresses[position] - image.base
        return Site(address, run.instructions[position].text, image.lines.find(address))
