"""128-bit atomics, for which AMD has no instruction. Each takes a lock, which its address picks from a table.

A lane must not wait for a lock that a lane of its own wave holds while that one is masked off. So a wave's lanes go
round one loop together until all are done, and a lock is given back in the round that took it. Ordered stores of 128
bits take the lock too, or one could fall between a compare and its swap. A load is one instruction, and needs none.
"""

from __future__ import annotations

from collections.abc import Callable

from ptxc.ir import I1, I32, I128, Builder, Const, Global, Inst, Module, Space, Value, ops
from ptxc.ir.ops import Access, Atomic, Scope
from ptxc.ir.rewrite import rewrite
from ptxc.options import Options
from ptxc.passes.lanes import Lanes
from ptxc.targets import Target

_LOCK_BITS = 12  # of a lock's index
_LOCK_SIZE = 8  # the next ticket, and whose turn it is
_GOLDEN_RATIO = 0x9E3779B1
_WHOLE = Access(I128.size, "volatile")


def run(module: Module, target: Target, options: Options) -> None:
    if not any(inst.op is ops.ATOMIC and inst.type is I128 for f in module.functions for inst in f.insts()):
        return
    expander = _Expander(Global("__ptxc_locks", Space.GLOBAL, _LOCK_SIZE << _LOCK_BITS, _LOCK_SIZE, None), target)
    module.globals.append(expander.locks)
    for function in module.functions:
        rewrite(function, {ops.ATOMIC: expander.atomic, ops.STORE: expander.store})


class _Expander:
    def __init__(self, locks: Global, target: Target) -> None:
        self.locks = locks
        self._target = target

    def atomic(self, b: Builder, inst: Inst) -> Value:
        if inst.type is not I128:
            return inst
        address, *expected, new = inst.args

        def update() -> Value:
            old = b.load(I128, address, _WHOLE)
            if expected:
                b.choose(b.icmp("eq", old, expected[0]), write, lambda: Const(I128, 0))
            else:
                write()
            return old

        def write() -> Value:
            b.store(address, new, _WHOLE)
            return new

        return self._locked(b, address, inst.attrs.scope, update)

    def store(self, b: Builder, inst: Inst) -> Value | None:
        address, value = inst.args
        if value.type.bits != I128.bits or inst.attrs.ordering == "weak" or address.type.space is Space.LOCAL:
            return inst

        def write() -> Value:
            b.store(address, value, inst.attrs._replace(ordering="volatile"))
            return Const(I128, 0)

        self._locked(b, address, inst.attrs.scope, write)
        return None

    def _lock_for(self, b: Builder, address: Value) -> Value:
        """A shared address is the low half of its generic one. Each block has other locks for it."""
        key, space = b.lshr(b.cast(ops.PTRTOINT, address, I32), 4), address.type.space
        if space is not Space.GLOBAL:
            is_shared = Const(I1, 1) if space is Space.SHARED else b.intrinsic("amdgcn.is.shared", I1, address)
            key = b.add(key, b.select(is_shared, b.shl(b.special("ctaid.x"), _LOCK_BITS), 0))
        return b.ptradd(self.locks, b.mul(b.lshr(b.mul(key, _GOLDEN_RATIO), 32 - _LOCK_BITS), _LOCK_SIZE))

    def _locked(self, b: Builder, address: Value, scope: Scope, critical: Callable[[], Value]) -> Value:
        """A ticket lock, which is fair: threads that spin on an atomic must not starve the one that they wait for."""
        scope = "sys" if scope == "sys" else "gpu"
        lock = self._lock_for(b, address)
        ticket, turn = b.emit(ops.ATOMIC, I32, [lock, Const(I32, 1)], Atomic("add")), b.ptradd(lock, I32.size)
        b.fence("release", scope)
        before = b.block
        start, attempt, holding, end, done = (b.new_block() for _ in range(5))
        b.jump(start)
        b.block = start
        waits, result = b.phi((before, Const(I1, 1))), b.phi((before, Const(I128, 0)))
        b.branch(waits, attempt, end)
        b.block = attempt
        b.branch(b.icmp("eq", b.load(I32, turn, Access(I32.size, "relaxed")), ticket), holding, end)
        b.block = holding
        b.fence("acquire", scope)
        outcome, released = critical(), b.block
        b.fence("acq_rel", scope)
        b.store(turn, b.add(ticket, 1), Access(I32.size, "relaxed"))
        b.jump(end)
        b.block = end
        still_waits = b.phi((start, Const(I1, 0)), (attempt, Const(I1, 1)), (released, Const(I1, 0)))
        latest = b.phi((start, result), (attempt, result), (released, outcome))
        b.add_incoming(waits, end, still_waits)
        b.add_incoming(result, end, latest)
        b.branch(b.icmp("ne", Lanes(b, self._target).wave_ballot(still_waits), 0), start, done)
        b.block = done
        return latest
