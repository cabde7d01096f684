"""Where running a wave's lanes in lockstep could hang a kernel or change its result, and the regions to schedule."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from ptxc.ir import Block, Function, Inst, Space, Value, ops
from ptxc.ir.analysis.cfg import reachable
from ptxc.passes.independent_threads.branch_conditions import guards_above
from ptxc.passes.independent_threads.counted_barriers import barriers_in_software
from ptxc.passes.independent_threads.divergence import Divergence
from ptxc.passes.independent_threads.flatten import flattened
from ptxc.passes.independent_threads.flow import Flow
from ptxc.passes.independent_threads.sites import MEETINGS, Sites, Use, is_counted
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


class Hazards:
    """Of a flattened copy of a function."""

    def __init__(self, original: Function, sites: Sites, target: Target, *, whole_rows: bool = False) -> None:
        """`whole_rows` is a promise that `ntid.x` is a multiple of the warp's size."""
        function, use = flattened(original, sites), sites.of_function(original)
        self._one_row = sites.has_one_row(original)
        self._whole_rows = whole_rows or self._one_row
        self.flow = Flow(function)
        self.barriers = dict.fromkeys(sites.blocks(function, Use.BARRIER))
        self._function = function
        self._sites = sites
        self._target = target
        self._warp_ops = sites.blocks(function, Use.WARP)
        self._real_barriers = {b for b in self.barriers if b.insts[0].op is ops.BARRIER and not is_counted(b.insts[0])}
        self.waits = find_waits(self.flow, sites, self._real_barriers) if Use.ORDERING in use else []
        self.signals = find_signals(self.flow, sites, self.waits) if self.waits else {}
        has_counts = function.is_kernel and Use.COUNTED_BARRIER in use
        self._counted = barriers_in_software(function) if has_counts else set()
        self.in_warps = list(self._at_warp_operations())
        self.found = [*self._at_counted_barriers(), *self._at_barriers(), *self.in_warps, *self._in_waits()]

    # Barriers

    @functools.cached_property
    def _parting_stores(self) -> list[Block]:
        """Stores to shared memory after a thread's last barrier. A barrier waits for that thread to exit."""
        before_barrier = self.flow.reaching(self.barriers)
        return [
            block
            for block in (self._function.blocks if self.barriers else ())
            if block not in before_barrier
            and any(inst.op is ops.STORE and self._is_shared(inst.args[0]) for inst in block.insts)
        ]

    def _is_shared(self, address: Value) -> bool:
        space = address.type.space
        return (self.flow.origin(address).space if space is Space.GENERIC else space) is Space.SHARED

    def _at_counted_barriers(self) -> Iterator[Hazard]:
        for block in self.barriers:
            if (barrier := block.insts[0]) in self._counted and is_counted(barrier):
                yield Hazard(block, barrier, "AMD GPUs have no barrier for part of a block")

    def _at_barriers(self) -> Iterator[Hazard]:
        # An aligned barrier promises that a warp arrives together, but not that two warps of one wave do.
        unaligned = any(self._sites.of(block.insts[0]) & Use.UNALIGNED_BARRIER for block in self.barriers)
        at_risk = self.barriers if unaligned or self._target.warps_per_wave > 1 else {}
        before_barrier, before_store = self.flow.reaching(self.barriers), self.flow.reaching(self._parting_stores)
        leaving = {
            target
            for block in before_barrier
            if len(block.successors) > 1
            for target in block.successors
            if target not in before_barrier and target in before_store
        }
        if not at_risk and not leaving:
            return
        relevant = [*self.barriers, *self._parting_stores]
        divergence = Divergence(self.flow, relevant, self._target.wave_size, one_row=self._one_row)
        for block in filter(divergence.apart.__contains__, at_risk):
            yield Hazard(block, block.insts[0], "threads of one wave may reach a barrier by different paths")
        for parted in divergence.parted_by.values() if leaving else ():
            barrier = next(filter(self.barriers.__contains__, parted), None)
            if barrier and not leaving.isdisjoint(parted):
                reason = "some threads write shared memory and exit while others wait at this barrier"
                yield Hazard(barrier, barrier.insts[0], reason)
                return

    # Warp operations

    def _at_warp_operations(self) -> Iterator[Hazard]:
        """Some members run an operation apart, and the others may come to one of the same kind before any barrier."""
        kinds: dict[Block, Hashable] = {block: kind for block in self._warp_ops if (kind := _kind(block.insts[0]))}
        if not kinds:
            return
        divergence = Divergence(
            self.flow, kinds, WARP_SIZE, one_row=self._one_row, rows_of_whole_groups=self._whole_rows
        )
        by_kind: dict[Hashable, list[Block]] = defaultdict(list)
        for block, kind in kinds.items():
            by_kind[kind].append(block)
        before = functools.cache(lambda kind: self.flow.reaching(by_kind[kind], stop=self._real_barriers))
        found: dict[Block, None] = {}
        for branch, parted in divergence.parted_by.items():
            apart = [block for block in parted if block in kinds and block not in found]
            calls = {block for block in apart if block.insts[0].op is ops.CALL}
            for block in apart:
                sides = sum(side in before(kinds[block]) for side in set(branch.successors))
                if sides > 1 and (len(calls) > 1 if block in calls else not self._chose_members_since(branch, block)):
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
    def _lockstep(self) -> Divergence:
        return self._lockstep_of(self._target.wave_size)

    @functools.cached_property
    def _warp_lockstep(self) -> Divergence:
        return self._lockstep if self._target.warps_per_wave == 1 else self._lockstep_of(WARP_SIZE)

    def _lockstep_of(self, group: int) -> Divergence:
        """LLVM may move a write that precedes a wait onto a path of its own, so such paths count to their end."""
        relevant = [*self.barriers, *self._parting_stores, *self._warp_ops, *self.signals]
        relevant += [wait.loop.header for wait in self.waits]
        after_signal = self.flow.reached_from(self.signals, stop=self.barriers)
        return Divergence(self.flow, relevant, group, one_row=self._one_row, never_gone=after_signal)

    def _in_waits(self) -> Iterator[Hazard]:
        covered: set[Block] = set()
        for wait in self.waits if self.signals else ():
            header = wait.loop.header
            if header in self._lockstep.apart and header not in covered:
                region = self._closure([header], self._boundaries)
                if self._may_hold_up_a_signal(wait, region):
                    covered.update(region)
                    yield Hazard(header, wait.polls[0], "this loop may wait for another thread of the same wave")

    def _may_hold_up_a_signal(self, wait: Wait, region: Iterable[Block]) -> bool:
        header = wait.loop.header
        later = self.flow.reached_from([header], stop=self._boundaries)
        dominates = self.flow.dominators.dominates
        # One thread cannot hold itself up, and nor can one warp that stays together.
        alone = [
            guard
            for guard, threads in (guards_above(self.flow, header) if self._one_row else {}).items()
            if threads == 1 or (threads <= WARP_SIZE and header not in self._warp_lockstep.apart)
        ]
        return any(
            any(signal not in wait.polls for signal in self.signals[block])
            and (block in later or not dominates(block, header))
            and not any(dominates(guard, block) for guard in alone)
            for block in region
            if block in self.signals
        )

    # Regions

    @functools.cached_property
    def _boundaries(self) -> set[Block]:
        """A whole wave passes these together, so no wait reaches across them."""
        return self._real_barriers - self._lockstep.apart

    def _closure(self, seeds: Iterable[Block], boundaries: set[Block]) -> dict[Block, None]:
        """Back to where the wave was last together, and on to the boundaries."""
        lockstep = self._lockstep

        def neighbours(block: Block) -> Iterator[Block]:
            yield from (target for target in block.successors if target in lockstep.kept and target not in boundaries)
            if block in lockstep.apart:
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
        if any(block in self.barriers for block in blocks):  # any later barrier may be its partner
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
        waits = [wait for wait in self.waits if all(block in blocks for block in wait.loop.blocks)]
        sites = [block for block in blocks if self._sites.is_site(block.insts[0])]
        barriers = [block for block in sites if block in self.barriers]
        # If a warp always yields as one, it is still in lockstep, and its own operations need no help.
        yields = (*barriers, *(wait.loop.header for wait in waits))
        splits_warps = len(sites) > len(barriers) and (
            any(hazard.block in blocks for hazard in self.in_warps) or not self._warp_lockstep.apart.isdisjoint(yields)
        )
        return Region(blocks, sites if splits_warps else barriers, waits, self._counted)


def _kind(site: Inst) -> Hashable:
    if site.op is ops.CALL:
        return ops.CALL
    return (site.op, site.attrs) if site.op in MEETINGS else None
