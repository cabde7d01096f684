"""Keeps LLVM from combining an atomic across a wave where only one thread of a warp runs it.

That combining pays when many lanes update one address. After `if (threadIdx.x == 0)` it is up to 30 instructions for
nothing. LLVM leaves an atomic alone if its address may differ between lanes, so a hidden zero is added to it. Which
atomics are lone is a guess, on which only speed depends.
"""

from __future__ import annotations

from ptxc.ir import I32, Builder, Const, Function, Inst, Module, Space, Value, ops
from ptxc.ir.rewrite import rewrite
from ptxc.ir.types import integer
from ptxc.options import Options
from ptxc.passes.lone_threads import lone_blocks
from ptxc.targets import Target


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions if options.opt_level != 0 else ():
        if any(map(_may_be_combined, function.insts())):
            _hide_lone_addresses(function)


def _may_be_combined(inst: Inst) -> bool:
    return inst.op is ops.ATOMIC and inst.attrs.operation not in ("cas", "xchg")


def _hide_lone_addresses(function: Function) -> None:
    lone = lone_blocks(function)

    def expand(b: Builder, inst: Inst) -> Value:
        address = inst.args[0]
        if b.block in lone and _may_be_combined(inst) and address.type.space is not Space.LOCAL:
            zero = b.emit(ops.OPAQUE, I32, [Const(I32, 0)])
            inst.args[0] = b.ptradd(address, b.resize(zero, integer(address.type.bits)))
        return inst

    rewrite(function, {ops.ATOMIC: expand})
