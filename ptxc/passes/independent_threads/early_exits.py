"""Threads that write memory and exit, while others of their wave go on to a barrier.

On NVIDIA's hardware the barrier waits for them. A wave may run the two sides in either order, and LLVM may move a write
onto the side that exits. So such threads do all their remaining work first, and leave once the wave has met again:

    if (c) { rest; return; }  barrier     becomes     if (c) { rest; }  meet;  if (c) return;  barrier
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ptxc.ir import Block, Builder, Const, Function, Inst, ops
from ptxc.ir.analysis.cfg import block_successors, reachable
from ptxc.ir.analysis.flow import Flow
from ptxc.ir.edit import clone_blocks, keep_incoming, remove_unreachable
from ptxc.ir.types import integer
from ptxc.passes.independent_threads.branch_conditions import is_same
from ptxc.passes.independent_threads.flatten import MOST_INSTRUCTIONS, TooLarge
from ptxc.passes.independent_threads.hazards import Hazards
from ptxc.passes.independent_threads.sites import MEETINGS, WARP_OPS, Sites, site_blocks, writing_blocks
from ptxc.passes.independent_threads.structure import keep_together
from ptxc.targets import WARP_SIZE, Target


class EarlyExit(NamedTuple):
    branch: Block
    tails: list[Block]  # the successors that still write
    is_nested: bool  # only some of the threads come to the branch


def find_early_exits(hazards: Hazards, sites: Sites, target: Target) -> list[EarlyExit]:
    """In a flattened kernel. Those that lie on the way out from others come first."""
    flow = hazards.flow
    blocks = site_blocks(flow.function)
    barriers = [block for block in blocks if block.insts[0].op is ops.BARRIER]
    syncs = [block for block in blocks if block.insts[0].op is ops.WARP_SYNC]
    if not barriers and not syncs:
        return []
    writers = writing_blocks(flow, sites)
    unpublished = flow.reached_from(writers, stop=set(barriers))
    returning = flow.reaching(block for block in flow.blocks if block.insts[-1].op is ops.RETURN)
    before_write, before_barrier = flow.reaching(writers), flow.reaching(barriers)

    def exits(sources: Iterable[Block], staying: dict[Block, None], group: int) -> Iterator[EarlyExit]:
        found = {}
        for block in sources:
            leaving = [each for each in dict.fromkeys(block.successors) if each not in staying and each in returning]
            tails = list(filter(before_write.__contains__, leaving))
            if leaving and any(map(staying.__contains__, block.successors)) and (tails or block in unpublished):
                found[block] = tails
        if found:
            uniformity = hazards.uniformity(staying, group, asked=[block.insts[-1] for block in found])
            for block, tails in found.items():
                if (is_nested := block in uniformity.divergent_blocks) or uniformity.varies(block.insts[-1]):
                    yield EarlyExit(block, tails, is_nested)

    at_barriers = {each.branch: each for each in exits(before_barrier, before_barrier, target.wave_size)}
    at_syncs = exits(flow.reaching(syncs, stop=set(barriers)), flow.reaching([*barriers, *syncs]), WARP_SIZE)
    awaited = [each for each in at_syncs if each.branch not in at_barriers and _is_awaited(each, flow, syncs)]
    return [*awaited, *at_barriers.values()]


def _is_awaited(exit: EarlyExit, flow: Flow, syncs: list[Block]) -> bool:
    """Threads that skip a `bar.warp.sync` cannot be its members if they go on to wait for all of those."""
    masks = [block.insts[0].args[0] for block in filter(flow.reached_from([exit.branch]).__contains__, syncs)]

    def waits_for_members(site: Inst) -> bool:
        if site.op not in MEETINGS:
            return site.op in WARP_OPS
        members = site.args[-1]
        return (isinstance(members, Const) and members.signed == -1) or all(is_same(members, mask) for mask in masks)

    block = flow.ipdom.get(exit.branch)
    while block and not waits_for_members(block.insts[0]):
        block = flow.ipdom.get(block)
    return not exit.tails or block is None


def finish_before_leaving(kernel: Function, exits: Iterable[EarlyExit]) -> None:
    b, copied = Builder(kernel, kernel.blocks[0]), 0
    ends = [block for block in kernel.blocks if block.insts[-1].op is ops.RETURN]
    for branch, tails, is_nested in exits:
        terminator = branch.insts.pop()
        op, (choice, *labels), targets = terminator.op, terminator.args, terminator.blocks
        meeting, b.span = b.new_block(), terminator.span
        copies = _copy_tails(b, branch, tails, meeting)
        copied += sum(len(block.insts) for block in copies.values())
        if copied > MOST_INSTRUCTIONS:
            raise TooLarge(terminator)
        b.block = branch
        if tails:
            b.terminate(op, terminator.args, [copies[each] if each in tails else meeting for each in targets])
        else:
            b.jump(meeting)
        b.block = meeting
        b.fence("acq_rel", "warp")
        keep_together(b)
        if is_nested:  # if LLVM found that all of them leave here, it would forget that they come before the others
            wide = integer(max(choice.type.bits, 32))
            choice = b.resize(b.emit(ops.OPAQUE, wide, [b.resize(choice, wide)]), choice.type)
        b.terminate(op, [choice, *labels], [ends[0] if each in tails else each for each in targets], terminator.attrs)
        for successor in dict.fromkeys(targets):
            for phi in successor.phis:
                phi.blocks = tuple(meeting if source is branch else source for source in phi.blocks)
                if successor in tails:
                    keep_incoming(phi, set(phi.blocks) - {meeting})
    remove_unreachable(kernel)


def _copy_tails(b: Builder, branch: Block, tails: list[Block], meeting: Block) -> dict[Block, Block]:
    """All that they lead to, as entered from `branch`, with a jump to `meeting` in place of the return."""
    rest = list(reachable(tails, block_successors))
    copies = dict(zip(rest, clone_blocks(rest), strict=True))
    b.function.blocks += copies.values()
    own = set(copies.values())
    for block, b.block in copies.items():
        for phi in b.block.phis:
            keep_incoming(phi, own | {branch} if block in tails else own)
        if block.insts[-1].op is ops.RETURN:
            b.block.insts.pop()
            b.jump(meeting)
    return copies
