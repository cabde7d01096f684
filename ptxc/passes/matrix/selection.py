"""Chooses the unit for a function.

CDNA's fastest products span a wave, which holds two warps. They serve a kernel whose warps provably reach every product
together, in a block of a whole number of waves. If the block is not known, the kernel gets a second body.
"""

from __future__ import annotations

import copy
import functools
import math

from ptxc.diagnostics import Diagnostic
from ptxc.ir import Block, Builder, Function, Inst, Value, ops
from ptxc.ir.analysis.cfg import block_order
from ptxc.ir.analysis.flow import Flow
from ptxc.options import Options
from ptxc.passes.dead_code import remove_dead_code
from ptxc.passes.matrix.convergence import Convergence
from ptxc.passes.matrix.lowering import lower_function
from ptxc.passes.matrix.pieces import rejoin_operands
from ptxc.passes.matrix.units import QuadMfma, VectorUnits, WaveMfma, Wmma
from ptxc.passes.matrix.waiting_lanes import WaitingLanes
from ptxc.targets import MAX_BLOCK_THREADS, Target


def lower(function: Function, target: Target, options: Options, waiting: WaitingLanes) -> list[Diagnostic]:
    function.blocks = block_order(function)
    _drop_dead_edges(function)
    rejoin_operands(function)
    remove_dead_code(function)
    if target.matrix is None:
        return lower_function(function, target, VectorUnits(target), waiting)
    if target.warps_per_wave == 1:
        return lower_function(function, target, Wmma(target), waiting)
    if not _may_use_whole_waves(function, target):
        return lower_function(function, target, QuadMfma(target, options), waiting)
    if function.required_block:
        return lower_function(function, target, WaveMfma(target, options), waiting)
    return _lower_twice(function, target, options, waiting)


def _drop_dead_edges(function: Function) -> None:
    live = set(function.blocks)
    for phi in (phi for block in function.blocks for phi in block.phis if not live.issuperset(phi.blocks)):
        kept = [index for index, source in enumerate(phi.blocks) if source in live]
        phi.args, phi.blocks = [phi.args[i] for i in kept], tuple(phi.blocks[i] for i in kept)


def _may_use_whole_waves(function: Function, target: Target) -> bool:
    if not function.is_kernel or (function.max_threads or MAX_BLOCK_THREADS) < target.wave_size:
        return False
    if function.required_block and math.prod(function.required_block) % target.wave_size:
        return False
    blocks = {b for b in function.blocks for inst in b.insts if inst.op is ops.MMA and inst.attrs.left != "f64"}
    return bool(blocks) and blocks.isdisjoint(Convergence(Flow(function), target.wave_size).divergent_blocks)


def _lower_twice(kernel: Function, target: Target, options: Options, waiting: WaitingLanes) -> list[Diagnostic]:
    entry, body = Block(), kernel.blocks[0]
    entry.insts = [inst for inst in body.insts if inst.op is ops.ALLOCA]
    body.insts = [inst for inst in body.insts if inst.op is not ops.ALLOCA]
    twin = copy.copy(kernel)
    twin.blocks = _copy_blocks(kernel.blocks)
    notes = lower_function(kernel, target, WaveMfma(target, options), waiting)
    lower_function(twin, target, QuadMfma(target, options), waiting)
    b = Builder(kernel, entry)
    threads = functools.reduce(b.mul, [b.special(f"ntid.{axis}") for axis in "xyz"])
    b.branch(b.icmp("eq", b.and_(threads, target.wave_size - 1), 0), body, twin.blocks[0])
    kernel.blocks = [entry, *kernel.blocks, *twin.blocks]
    return notes


def _copy_blocks(blocks: list[Block]) -> list[Block]:
    new_blocks = {block: Block() for block in blocks}
    copies: dict[Value, Inst] = {}
    for block, new_block in new_blocks.items():
        new_block.insts = [Inst(inst.op, inst.type, inst.args, inst.attrs, inst.span) for inst in block.insts]
        for inst, new_inst in zip(block.insts, new_block.insts, strict=True):
            new_inst.blocks = tuple(new_blocks[each] for each in inst.blocks)
            copies[inst] = new_inst
    for inst in copies.values():
        inst.args = [copies.get(arg, arg) for arg in inst.args]
    return list(new_blocks.values())
