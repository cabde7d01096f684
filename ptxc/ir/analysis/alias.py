"""Which objects a pointer may point into."""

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
        """Two kernel parameters count as two objects. A plain store through one is no way to signal on the other."""
        if Space.GENERIC not in (self.space, other.space) and self.space is not other.space:
            return False
        return self.objects is None or other.objects is None or not self.objects.isdisjoint(other.objects)


def origin(address: Value, function: Function) -> Origin:
    steps = iter(range(_MOST_STEPS))
    trail = reachable([address], lambda value: _sources(value) if next(steps, None) is not None else ())
    ends = [value for value in trail if not (sources := _sources(value)) or any(s not in trail for s in sources)]
    spaces = {_space(end, function) for end in ends}
    if None in spaces:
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
