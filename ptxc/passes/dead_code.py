"""Drop what nothing uses. LLVM would too, but later passes then see less, and less text goes to LLVM."""

from __future__ import annotations

from ptxc.ir import Function, Inst, Module
from ptxc.options import Options
from ptxc.targets import Target


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions:
        remove_dead_code(function)


def remove_dead_code(function: Function) -> None:
    pending = [inst for block in function.blocks for inst in block.insts if not inst.op.is_removable]
    live = set(pending)
    while pending:
        for arg in pending.pop().args:
            if arg not in live and type(arg) is Inst:
                live.add(arg)
                pending.append(arg)
    for block in function.blocks:
        block.insts = [inst for inst in block.insts if inst in live]
