"""Which objects a pointer may point into, once `ptxc.passes.pointers` has hidden the sums that may leave theirs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ptxc.ir import Argument, Function, Inst, Space, Symbol, Value, ops
from ptxc.ir.analysis.cfg import reachable

_DERIVING = (ops.PTRADD, ops.CAST_SPACE, ops.INTTOPTR, ops.PTRTOINT)
_MOST_STEPS = 200


class Origin(NamedTuple):
    space: Space
    objects: frozenset[Value] | None  # None if they are not known

    def may_overlap(self, other: Origin) -> bool:
        if Space.GENERIC not in (self.space, other.space) and self.space is not other.space:
            return False
        if self.objects is None or other.objects is None or not self.objects.isdisjoint(other.objects):
            return True
        # A kernel's parameter may point into the buffer of another, or into a variable.
        return any(
            any(isinstance(each, Argument) for each in one) and any(each.type.bits == 64 for each in another)
            for one, another in ((self.objects, other.objects), (other.objects, self.objects))
        )


def written_address(inst: Inst) -> Value | None:
    return inst.args[0] if inst.op in (ops.STORE, ops.ATOMIC) or _block_operation(inst) else None


def plainly_read_address(inst: Inst) -> Value | None:
    """Of a read that is neither volatile nor atomic."""
    return inst.args[0] if inst.op is ops.LOAD else inst.args[1] if _block_operation(inst) == "memcpy" else None


def _block_operation(inst: Inst) -> str | None:
    return inst.attrs if inst.op is ops.EFFECT_INTRINSIC and inst.attrs in ("memcpy", "memset") else None


def origin(address: Value, function: Function) -> Origin:
    steps = iter(range(_MOST_STEPS))
    trail = reachable([address], lambda value: _sources(value) if next(steps, None) is not None else ())
    ends = [value for value in trail if not (sources := _sources(value)) or any(s not in trail for s in sources)]
    spaces = {_space(end, function) for end in ends}
    # A number of one space that is used in another, as a parameter may be in shared space, can point anywhere there.
    if None in spaces or (address.type.bits == 32 and spaces != {address.type.space}):
        return Origin(address.type.space, None)
    space = spaces.pop() if len(spaces) == 1 and address.type.space is Space.GENERIC else None
    dynamic = any(getattr(end, "size", None) == 0 for end in ends)  # all arrays of dynamic shared memory are one
    return Origin(space or address.type.space, None if dynamic else frozenset(ends))


def _sources(value: Value) -> Sequence[Value]:
    if not isinstance(value, Inst):
        return ()
    if value.op in _DERIVING:
        return value.args[:1]
    return value.args if value.op is ops.PHI else value.args[1:] if value.op is ops.SELECT else ()


def _space(value: Value, function: Function) -> Space | None:
    if isinstance(value, Symbol) or (isinstance(value, Inst) and value.op is ops.ALLOCA):
        return value.type.space
    return Space.GLOBAL if isinstance(value, Argument) and function.is_kernel and value.type.bits == 64 else None
