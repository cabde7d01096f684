"""Where running a wave's lanes in lockstep could hang a kernel or change its result, and the regions to schedule."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from ptxc.ir import Block, Inst, ops
from ptxc.ir.analysis.cfg import reachable
from ptxc.ir.analysis.flow import Flow
from ptxc.ir.analysis.launch import Launch
from ptxc.ir.analysis.uniformity import Uniformity
from ptxc.passes.independent_threads.branch_conditions import guards_above
from ptxc.passes.independent_threads.counted_barriers import barriers_in_software
from ptxc.passes.independent_threads.sites import MEETINGS, Sites, is_counted, is_site, site_blocks, writing_blocks
from ptxc.passes.independent_threads.waits import Wait, find_signals, find_waits
from ptxc.targets import WARP_SIZE, Target


class Hazard(NamedTuple):
    block: Block
    inst: Inst
    reason: str


class Region(NamedTuple):
    blocks: dict[Block, None]
    sites: list[Block]  # those at which a thread may have to yield
    waits: list[Wait]
    counted: set[Inst]  # the barriers that are kept in shared memory


class Synchronisation:
    """What a flattened kernel holds, whatever its launch."""

    def __init__(self, flow: Flow, sites: Sites) -> None:
        self.flow = flow
        self._sites = sites
        blocks = site_blocks(flow.function)
        self.barriers = {block: None for block in blocks if block.insts[0].op is ops.BARRIER}
        self.real_barriers = {block for block in self.barriers if not is_counted(block.insts[0])}
        self.warp_ops = [block for block in blocks if block not in self.barriers]
        self.waits = find_waits(flow, sites, self.real_barriers)
        self.signals = find_signals(flow, sites, self.waits) if self.waits else {}
        self.counted = barriers_in_software(flow.function) if len(self.real_barriers) < len(self.barriers) else set()

    @functools.cached_property
    def writers(self) -> list[Block]:
        return writing_blocks(self.flow, self._sites)


def _orders_memory(site: Inst) -> bool:
    return site.op is ops.BARRIER or site.op is ops.WARP_SYNC


def find_hazards(kernel: Synchronisation, target: Target, launch: Launch) -> Hazards:
    """Scheduling takes threads out of step, and what they then read may part them elsewhere."""
    out_of_step: dict[int, set[Block]] = {WARP_SIZE: set(), target.wave_size: set()}
    while True:
        hazards = Hazards(kernel, target, launch, out_of_step)
        wider = {group: blocks | hazards.run_out_of_step(group) for group, blocks in out_of_step.items()}
        if wider == out_of_step:
            return hazards
        out_of_step = wider


class Hazards:
    def __init__(
        self, kernel: Synchronisation, target: Target, launch: Launch, out_of_step: Mapping[int, set[Block]]
    ) -> None:
        self.flow = kernel.flow
        self._kernel = kernel
        self._out_of_step = out_of_step
        self._function = kernel.flow.function
        self._barriers, self._real_barriers, self._counted = kernel.barriers, kernel.real_barriers, kernel.counted
        self._warp_ops, self._waits, self._signals = kernel.warp_ops, kernel.waits, kernel.signals
        self._target = target
        self._launch = launch.within(self._function)
        self._in_warps = list(self._at_warp_operations())
        self._met_apart = [*self._at_barriers(), *self._in_warps]
        self.found = [*self._at_counted_barriers(), *self._met_apart, *self._in_waits()]

    def uniformity(
        self, relevant: Iterable[Block], group: int, *, never_gone: Container[Block] = (), asked: Iterable[Inst] = ()
    ) -> Uniformity:
        apart = self._out_of_step[group]
        return Uniformity(
            self.flow, relevant, group, self._launch, never_gone=never_gone, out_of_step=apart, asked=asked
        )

    # Barriers

    def _at_counted_barriers(self) -> Iterator[Hazard]:
        for block in self._barriers:
            if (barrier := block.insts[0]) in self._counted and is_counted(barrier):
                yield Hazard(block, barrier, "AMD GPUs have no barrier for part of a block")

    def _at_barriers(self) -> Iterator[Hazard]:
        # An aligned barrier promises that a warp arrives together, but not that two warps of one wave do.
        if any(self._target.warps_per_wave > 1 or not block.insts[0].attrs.aligned for block in self._barriers):
            uniformity = self.uniformity(self._barriers, self._target.wave_size)
            for block in filter(uniformity.divergent_blocks.__contains__, self._barriers):
                yield Hazard(block, block.insts[0], "threads of one wave may reach a barrier by different paths")

    # Warp operations

    def _at_warp_operations(self) -> Iterator[Hazard]:
        """Some members run an operation apart, and the others may come to one of the same kind before any barrier."""
        meetings = {block: site for block in self._warp_ops if (site := block.insts[0]).op in MEETINGS}
        kinds: dict[Block, Hashable] = {block: (site.op, site.attrs) for block, site in meetings.items()}
        if not kinds:
            return
        uniformity = self.uniformity(kinds, WARP_SIZE)
        by_kind: dict[Hashable, list[Block]] = defaultdict(list)
        for block, kind in kinds.items():
            by_kind[kind].append(block)
        before = functools.cache(lambda kind: self.flow.reaching(by_kind[kind], stop=self._real_barriers))
        found: dict[Block, None] = {}
        for branch, parted in uniformity.divergent_branches.items():
            for block in [block for block in parted if block in kinds and block not in found]:
                sides = sum(side in before(kinds[block]) for side in set(branch.successors))
                if sides > 1 and not self._chose_members_since(branch, block):
                    found[block] = None
        for block in found:
            yield Hazard(block, block.insts[0], "threads of one warp may reach this operation by different paths")

    def _chose_members_since(self, branch: Block, site: Block) -> bool:
        """Whether the members were picked from the threads that were active after the branch had parted them."""
        members = site.insts[0].args[-1]
        while isinstance(members, Inst) and members.op in (ops.VOTE, ops.MATCH):
            members = members.args[-1]
        if not isinstance(members, Inst) or members.op is not ops.ACTIVE_MASK:
            return False
        picked, dominates = self.flow.block_of[members], self.flow.dominators.dominates
        if not dominates(picked, branch):
            return True
        around_both = next((loop for loop in self.flow.loops_around(branch) if site in loop.blocks), None)
        return dominates(site, branch) and (around_both is None or picked in around_both.blocks)

    # Waits

    @functools.cached_property
    def _lockstep(self) -> Uniformity:
        return self._lockstep_of(self._target.wave_size)

    @functools.cached_property
    def _warp_lockstep(self) -> Uniformity:
        return self._lockstep if self._target.warps_per_wave == 1 else self._lockstep_of(WARP_SIZE)

    def _lockstep_of(self, group: int) -> Uniformity:
        """LLVM may move a write that precedes a wait onto a path of its own, so such paths count to their end."""
        relevant = [*self._barriers, *self._warp_ops, *self._signals, *self._awaited_writes]
        relevant += [wait.loop.header for wait in self._waits]
        return self.uniformity(relevant, group, never_gone=self._after_signal)

    @functools.cached_property
    def _awaited_writes(self) -> list[Block]:
        """A thread may be past its last barrier while others wait at theirs, until it has written and exited."""
        later = self.flow.reached_from(hazard.block for hazard in self._met_apart if _orders_memory(hazard.inst))
        return list(filter(later.__contains__, self._kernel.writers)) if later else []

    @functools.cached_property
    def _after_signal(self) -> dict[Block, None]:
        return self.flow.reached_from(self._signals, stop=self._barriers)

    def _in_waits(self) -> Iterator[Hazard]:
        covered: set[Block] = set()
        for wait in self._waits if self._signals else ():
            header = wait.loop.header
            if header in self._lockstep.divergent_blocks and header not in covered:
                region = self._closure([header], self._boundaries)
                if self._may_hold_up_a_signal(wait, region):
                    covered.update(region)
                    yield Hazard(header, wait.polls[0], "this loop may wait for another thread of the same wave")

    def _may_hold_up_a_signal(self, wait: Wait, region: Iterable[Block]) -> bool:
        header = wait.loop.header
        later = self.flow.reached_from([header], stop=self._boundaries)
        dominates = self.flow.dominators.dominates
        # One thread cannot hold itself up, and nor can one warp that stays together.
        guards = guards_above(self.flow, header) if self._launch.row >= self._target.wave_size else {}
        alone = [
            guard
            for guard, threads in guards.items()
            if threads == 1 or (threads <= WARP_SIZE and header not in self._warp_lockstep.divergent_blocks)
        ]
        # Threads that search go on with their one probe, but one that has left may be awaited on its next visit.
        comes_back = wait.loop.parent is not None and wait.loop.parent.header in later
        probes = wait.polls if wait.wanders and len(wait.polls) == 1 and not comes_back else []
        return any(
            any(signal not in probes for signal in self._signals[block])
            and (block in later or not dominates(block, header))
            and not any(dominates(guard, block) for guard in alone)
            for block in region
            if block in self._signals
        )

    def forks_after_signals(self) -> list[Block]:
        """Branches at which threads that have signalled may part, and some go on to wait. If LLVM joined one with an
        earlier test of the same condition, the signal would be on the side that may run last."""
        found: dict[Block, None] = {}
        for loop in (wait.loop for wait in self._waits if self._signals):
            if loop.header in self._lockstep.divergent_blocks:
                for block in self.flow.reaching([loop.header], stop=self._boundaries):
                    parted = self._lockstep.divergent_branches.get(block, ())
                    if block in self._after_signal and block not in loop.blocks and loop.header in parted:
                        found[block] = None
        return list(found)

    # Regions

    def run_out_of_step(self, group: int) -> set[Block]:
        """The blocks of the regions in which such a group may take turns, at a wait or at barriers."""
        if not self.found:
            return set()
        parted = (self._warp_lockstep if group == WARP_SIZE else self._lockstep).divergent_blocks

        def takes_turns(region: Region) -> bool:
            barriers = (block for block in region.sites if _orders_memory(block.insts[0]))
            return not parted.isdisjoint((*barriers, *(wait.loop.header for wait in region.waits)))

        return {block for region in filter(takes_turns, self.regions()) for block in region.blocks}

    @functools.cached_property
    def _boundaries(self) -> set[Block]:
        """A whole wave passes these together, so no wait reaches across them."""
        return self._real_barriers - self._lockstep.divergent_blocks

    def _closure(self, seeds: Iterable[Block], boundaries: set[Block]) -> dict[Block, None]:
        """Back to where the wave was last together, and on to the boundaries."""
        lockstep = self._lockstep

        def neighbours(block: Block) -> Iterator[Block]:
            yield from (target for target in block.successors if target in lockstep.kept and target not in boundaries)
            if block in lockstep.divergent_blocks:
                yield from self.flow.predecessors[block]

        region = reachable(seeds, neighbours)
        region.pop(self._function.blocks[0], None)
        return region

    def regions(self) -> list[Region]:
        """Each is entered by a wave as one, and together they hold every hazard."""
        if self._counted:  # exits must be counted, and the first block must stay in front
            return [self._region(block for block in self._function.blocks[1:] if block.insts[-1].op is not ops.RETURN)]
        seeds = [hazard.block for hazard in self.found]
        blocks = self._closure(seeds, self._boundaries)
        if any(block in self._barriers for block in blocks):  # any later barrier may be its partner
            blocks = self._closure(seeds, set())

        def neighbours(block: Block) -> Iterator[Block]:
            return filter(blocks.__contains__, (*block.successors, *self.flow.predecessors[block]))

        regions: list[Region] = []
        placed: set[Block] = set()
        for seed in seeds:
            if seed not in placed:
                regions.append(self._region(reachable([seed], neighbours)))
                placed.update(regions[-1].blocks)
        return regions

    def _region(self, members: Iterable[Block]) -> Region:
        blocks = dict.fromkeys(sorted(members, key=self.flow.position.__getitem__))
        waits = [wait for wait in self._waits if all(block in blocks for block in wait.loop.blocks)]
        sites = [block for block in blocks if is_site(block.insts[0])]
        barriers = [block for block in sites if block in self._barriers]
        # If a warp always yields as one, it is still in lockstep, and its own operations need no help.
        yields = (*barriers, *(wait.loop.header for wait in waits))
        splits_warps = len(sites) > len(barriers) and (
            any(hazard.block in blocks for hazard in self._in_warps)
            or not self._warp_lockstep.divergent_blocks.isdisjoint(yields)
        )
        return Region(blocks, sites if splits_warps else barriers, waits, self._counted)
