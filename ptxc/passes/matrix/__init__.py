"""Matrix products and tile loads, to WMMA, MFMA or dot products. `lowering.py` lists the stages."""

from __future__ import annotations

from ptxc.ir import Module, ops
from ptxc.options import Options
from ptxc.targets import Target


def run(module: Module, target: Target, options: Options) -> None:
    users = [f for f in module.functions if any(inst.op is ops.MMA or inst.op is ops.LOAD_TILES for inst in f.insts())]
    if not users:
        return
    from ptxc.passes.matrix.selection import lower  # only kernels that need it pay for the import
    from ptxc.passes.matrix.waiting_lanes import WaitingLanes

    waiting = WaitingLanes(module, target.wave_size)
    for function in users:
        for note in lower(function, target, options, waiting):
            module.report(function, note)
