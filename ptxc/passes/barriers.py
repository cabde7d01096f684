"""Block-wide barriers to `s_barrier`. `ptxc.passes.independent_threads` has dealt with those that it cannot serve.

Barrier numbers make no difference here: a barrier that takes the whole block cannot overlap with another.
"""

from __future__ import annotations

from ptxc.ir import I32, VOID, Builder, Const, Global, Inst, Module, Space, Value, ops
from ptxc.ir.ops import Access, Barrier, Fence
from ptxc.ir.rewrite import rewrite
from ptxc.options import Options
from ptxc.targets import Target


def run(module: Module, target: Target, options: Options) -> None:
    barriers = _Barriers(module)
    for function in module.functions:
        rewrite(function, {ops.BARRIER: barriers.expand})


def _synchronise(b: Builder, barrier: Barrier) -> None:
    """AMD's barrier orders no memory by itself."""
    b.emit(ops.FENCE, VOID, [], Fence("release", "cta", barrier.releases_global))
    b.intrinsic("amdgcn.s.barrier", VOID, op=ops.EFFECT_INTRINSIC)
    b.emit(ops.FENCE, VOID, [], Fence("acquire", "cta", barrier.acquires_global))


class _Barriers:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._tally: Global | None = None

    def expand(self, b: Builder, inst: Inst) -> Value | None:
        vote = inst.args[2]
        if inst.type is VOID:
            _synchronise(b, inst.attrs)
            return None
        if inst.attrs.action == "and":
            return b.resize(b.icmp("eq", self._count(b, b.not_(vote), inst.attrs), 0), I32)
        return self._count(b, vote, inst.attrs)

    def _count(self, b: Builder, vote: Value, barrier: Barrier) -> Value:
        """The tally only ever grows, so nobody has to clear it, and what it starts as cancels out."""
        if self._tally is None:
            self._tally = Global("ptxc.barrier_tally", Space.SHARED, 4, 4)
            self._module.globals.append(self._tally)
        tally, access = self._tally, Access(4, "relaxed", "cta")
        before = b.load(I32, tally, access)
        _synchronise(b, barrier)
        add, added = b.new_block(), b.new_block()
        b.branch(vote, add, added)
        b.block = add  # LLVM turns the same addend from every lane into one addition for the wave
        b.emit(ops.ATOMIC, I32, [tally, Const(I32, 1)], ops.Atomic("add", scope="cta"))
        b.jump(added)
        b.block = added
        _synchronise(b, Barrier(releases_global=False, acquires_global=False))
        return b.sub(b.load(I32, tally, access), before)
