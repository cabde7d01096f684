"""Matrix products and tile loads, to WMMA, MFMA or dot products. `lowering.py` lists the stages."""

from __future__ import annotations

from ptxc.ir import Module, ops
from ptxc.options import Options
from ptxc.targets import Target


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions:
        if any(inst.op is ops.MMA or inst.op is ops.LOAD_TILES for inst in function.insts()):
            from ptxc.passes.matrix.selection import lower  # only kernels that need it pay for the import

            for note in lower(function, target, options):
                module.report(function, note)
