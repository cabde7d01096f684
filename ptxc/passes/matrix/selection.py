"""Chooses the unit for a function.

CDNA's fastest products span a wave, which holds two warps. They serve a kernel whose warps provably reach every product
together, in a block of a whole number of waves. If the block is not known, the kernel gets a second body. So does
one whose warps provably stay together on their way to a product only in blocks of the usual shapes.
"""

from __future__ import annotations

import copy
import functools
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ptxc.diagnostics import Diagnostic
from ptxc.ir import Block, Builder, Function, Inst, Value, ops
from ptxc.ir.analysis.flow import Flow
from ptxc.ir.analysis.launch import Launch
from ptxc.ir.analysis.users import users_of
from ptxc.ir.edit import clone_blocks, remove_dead_code, remove_unreachable
from ptxc.ir.rewrite import rewrite
from ptxc.options import Options
from ptxc.passes.matrix.convergence import Convergence, WarpConvergence
from ptxc.passes.matrix.lowering import lower_function
from ptxc.passes.matrix.pieces import rejoin_operands
from ptxc.passes.matrix.units import QuadMfma, Unit, VectorUnits, WaveMfma, Wmma
from ptxc.passes.matrix.waiting_lanes import WaitingLanes
from ptxc.targets import MAX_BLOCK_THREADS, WARP_SIZE, Target

_USUAL_LAUNCH = Launch(WARP_SIZE, WARP_SIZE, small_grid=True)


def lower(function: Function, target: Target, options: Options, waiting: WaitingLanes) -> list[Diagnostic]:
    remove_unreachable(function)
    _take_results_apart(function)
    rejoin_operands(function)
    remove_dead_code(function)
    if target.matrix is None:
        return lower_function(function, target, VectorUnits(target), waiting)
    if target.warps_per_wave == 1:
        return _lower_for_warps(function, target, Wmma(target), waiting)
    if not _may_use_whole_waves(function, target):
        return _lower_for_warps(function, target, QuadMfma(target, options), waiting)
    if function.required_block:
        return lower_function(function, target, WaveMfma(target, options), waiting)

    def has_whole_waves(b: Builder) -> Value:
        threads = functools.reduce(b.mul, [b.special(f"ntid.{axis}") for axis in "xyz"])
        return b.icmp("eq", b.and_(threads, target.wave_size - 1), 0)

    with _two_bodies(function, has_whole_waves) as twin:
        notes = lower_function(function, target, WaveMfma(target, options), waiting)
        lower_function(twin, target, QuadMfma(target, options), waiting)
    return notes


def _lower_for_warps(function: Function, target: Target, unit: Unit, waiting: WaitingLanes) -> list[Diagnostic]:
    flow = Flow(function)
    anyhow = WarpConvergence(flow)
    doubted = anyhow.aligned & anyhow.divergent_blocks
    if not function.is_kernel or not doubted or doubted <= WarpConvergence(flow, _USUAL_LAUNCH).divergent_blocks:
        return lower_function(function, target, unit, waiting)
    with _two_bodies(function, _USUAL_LAUNCH.test) as twin:
        notes = lower_function(function, target, unit, waiting, _USUAL_LAUNCH)
        lower_function(twin, target, unit, waiting)
    return notes


def _take_results_apart(function: Function) -> None:
    """The later stages replace a result register by register, but the scheduler's phis take it whole."""
    users = users_of(function)

    def repack(b: Builder, inst: Inst) -> Value:
        if all(user.op is ops.EXTRACT for user in users[inst]):
            return inst
        return b.pack(b.unpack(b.emit(inst.op, inst.type, inst.args, inst.attrs)), inst.type)

    rewrite(function, {ops.MMA: repack, ops.LOAD_TILES: repack})


def _may_use_whole_waves(function: Function, target: Target) -> bool:
    if not function.is_kernel or (function.max_threads or MAX_BLOCK_THREADS) < target.wave_size:
        return False
    if function.required_block and math.prod(function.required_block) % target.wave_size:
        return False
    blocks = {b for b in function.blocks for inst in b.insts if inst.op is ops.MMA and inst.attrs.left != "f64"}
    return bool(blocks) and blocks.isdisjoint(Convergence(Flow(function), target.wave_size).divergent_blocks)


@contextmanager
def _two_bodies(kernel: Function, test: Callable[[Builder], Value]) -> Iterator[Function]:
    """Gives a twin of the kernel, which afterwards becomes its body for the launches that fail the test."""
    entry, body = Block(), kernel.blocks[0]
    entry.insts = [inst for inst in body.insts if inst.op is ops.ALLOCA]
    body.insts = [inst for inst in body.insts if inst.op is not ops.ALLOCA]
    twin = copy.copy(kernel)
    twin.blocks = clone_blocks(kernel.blocks)
    yield twin
    b = Builder(kernel, entry)
    b.branch(test(b), body, twin.blocks[0])
    kernel.blocks = [entry, *kernel.blocks, *twin.blocks]
