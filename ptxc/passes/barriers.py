"""Block-wide barriers to `s_barrier`."""

from __future__ import annotations

from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import target as codes
from ptxc.ir import I32, VOID, Builder, Const, Global, Inst, Module, Space, Value, ops
from ptxc.ir.rewrite import rewrite
from ptxc.options import Options
from ptxc.targets import Target


def run(module: Module, target: Target, options: Options) -> None:
    barriers = _Barriers(module)
    for function in module.functions:
        rewrite(function, {ops.BARRIER: barriers.expand})


def synchronise_block(b: Builder) -> None:
    """AMD's barrier orders no memory by itself."""
    b.fence("release", "cta")
    b.intrinsic("amdgcn.s.barrier", VOID, op=ops.EFFECT_INTRINSIC)
    b.fence("acquire", "cta")


class _Barriers:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._tally: Global | None = None

    def expand(self, b: Builder, inst: Inst) -> Value | None:
        _, threads, vote = inst.args
        if not (isinstance(threads, Const) and threads.bits == 0):
            message = "a barrier with a thread count is not supported"
            self._module.report(b.function, Diagnostic.at(codes.SYNCHRONISATION, message, inst.span))
        if inst.type is VOID:
            synchronise_block(b)
            return None
        if inst.attrs.action == "and":
            return b.resize(b.icmp("eq", self._count(b, b.not_(vote)), 0), I32)
        return self._count(b, vote)

    def _count(self, b: Builder, vote: Value) -> Value:
        """Every thread clears the tally, since any one of them may have exited."""
        if self._tally is None:
            self._tally = Global("ptxc.barrier_tally", Space.SHARED, 4, 4)
            self._module.globals.append(self._tally)
        b.store(self._tally, Const(I32, 0))
        synchronise_block(b)
        b.emit(ops.ATOMIC, I32, [self._tally, b.resize(vote, I32)], ops.Atomic("add", scope="cta"))
        synchronise_block(b)
        count = b.load(I32, self._tally)
        synchronise_block(b)
        return count
