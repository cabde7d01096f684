"""What the scheduler does between two rounds: warp operations and barriers, for the threads that have met at them.

Threads may come from different instructions. Each leaves its operands in common variables, and its state names the
service that it waits for, of which there is one copy.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Sequence

from ptxc.ir import I1, I32, I64, VOID, Builder, Const, Global, Inst, Type, Value, Variable, ops
from ptxc.passes.independent_threads.counted_barriers import CountedBarriers
from ptxc.passes.independent_threads.sites import MEETINGS
from ptxc.passes.independent_threads.structure import keep_together, only_if
from ptxc.passes.lanes import Lanes
from ptxc.targets import Target

# Other states are services: negative at the hardware's barrier, and from _FIRST_SERVICE on for a warp to gather at.
RUNNABLE, LEFT, _AWAITING_MAIL, _FIRST_SERVICE = range(4)
_EVERYONE = Const(I32, -1)


class Services:
    def __init__(self, b: Builder, target: Target, barrier_storage: Global | None) -> None:
        self.place, self.state = Variable(I32, "place"), Variable(I32, "state")
        self.counted = CountedBarriers(b, barrier_storage) if barrier_storage else None
        self._b = b
        self._lanes = Lanes(b, target)
        self._members = Variable(I32, "members")
        self._slots: dict[Hashable, Variable] = {}
        self._states: dict[Hashable, int] = {}
        self._services: dict[int, Callable[[], None]] = {}

    def has_state(self, predicate: str, state: int) -> Value:
        return self._b.icmp(predicate, self._b.read(self.state), state)

    def anyone(self, condition: Value) -> Value:
        return self._b.icmp("ne", self._lanes.wave_ballot(condition), 0)

    def present(self) -> Value:
        """The threads of the warp that have not left."""
        return self._lanes.ballot(self.has_state("ne", LEFT))

    # Requests. Each gives the state of a thread that waits for the service.

    def gathering(self, site: Inst, members: Value) -> int:
        """The threads only wait for each other, and then run their own instructions."""
        self._b.write(self._members, members)
        return self._offer(site.op if site.op in MEETINGS else site, lambda: None)

    def warp_operation(self, site: Inst, operands: Sequence[Value]) -> int:
        self._b.write(self._members, operands[-1])
        slots = self._leave_operands(operands[:-1])
        return self._offer((site.op, site.attrs, slots), functools.partial(self._run, site, (*slots, self._members)))

    def barrier(self, site: Inst, vote: Value) -> int:
        operands = (Const(I32, 0), Const(I32, 0), *self._leave_operands([vote] if site.type is not VOID else []))
        service = functools.partial(self._run, site, (*operands, Const(I1, 0))[:3])
        return self._offer(site.attrs.action, service, sign=-1)

    def counted_barrier(self, site: Inst, number: Value, count: Value, vote: Value) -> int:
        """Its result is the number of votes."""
        b, waits = self._b, Const(I1, site.attrs.action != "arrive")
        b.write(self._members, _EVERYONE)
        slots = self._leave_operands([number, count, vote, waits])

        def arrive() -> None:
            assert self.counted
            self.counted.arrive(*map(b.read, slots))
            b.write(self.state, b.select(b.read(slots[-1]), Const(I32, _AWAITING_MAIL), RUNNABLE))

        return self._offer(CountedBarriers, arrive)

    def result(self, type: Type) -> Variable:
        return self._slot("result", type)

    def _slot(self, role: Hashable, type: Type) -> Variable:
        return self._slots.setdefault((role, type), Variable(type, "operand"))

    def _leave_operands(self, operands: Sequence[Value]) -> tuple[Variable, ...]:
        slots = tuple(self._slot(index, operand.type) for index, operand in enumerate(operands))
        for slot, operand in zip(slots, operands, strict=True):
            self._b.write(slot, operand)
        return slots

    def _offer(self, key: Hashable, service: Callable[[], None], sign: int = 1) -> int:
        state = self._states.setdefault(key, sign * (_FIRST_SERVICE + len(self._states)))
        self._services.setdefault(state, service)
        return state

    def _run(self, model: Inst, operands: Sequence[Value]) -> None:
        b = self._b
        args = [b.read(operand) if isinstance(operand, Variable) else operand for operand in operands]
        result = b.emit(model.op, model.type, args, model.attrs)
        if model.type is not VOID:
            b.write(self.result(model.type), result)

    # Between rounds, with the whole wave together

    def serve(self) -> None:
        b = self._b
        if any(state > 0 for state in self._services):
            with only_if(b, self.anyone(self.has_state("sge", _FIRST_SERVICE))):
                self._serve_warps()
        if self.counted:
            keep_together(b)
            with only_if(b, self.has_state("eq", _AWAITING_MAIL)):
                is_complete, votes = self.counted.poll(b.read(self._slot(0, I32)))
                b.write(self.result(I32), votes)
                b.write(self.state, b.select(is_complete, RUNNABLE, Const(I32, _AWAITING_MAIL)))
        if any(state < 0 for state in self._services):
            elsewhere = b.and_(self.has_state("sge", RUNNABLE), self.has_state("ne", LEFT))
            with only_if(b, b.not_(self.anyone(elsewhere))):
                self._dispatch([state for state in self._services if state < 0])

    def _serve_warps(self) -> None:
        b, ready = self._b, Variable(I1, "ready")
        waiting = self.has_state("sge", _FIRST_SERVICE)
        members = b.select(waiting, b.and_(b.read(self._members), self.present()), 0)
        request = b.or_(b.shl(b.resize(b.read(self.state), I64), 32), b.resize(members, I64))
        alike = b.emit(ops.MATCH, I32, [request, _EVERYONE])
        b.write(ready, b.and_(waiting, b.icmp("eq", b.and_(members, b.not_(alike)), 0)))
        stuck = b.icmp("eq", self._lanes.ballot(b.or_(b.read(ready), self.has_state("eq", RUNNABLE))), 0)
        with only_if(b, b.and_(stuck, waiting)):
            # A mask names threads that never come. Such programs count on lockstep, so do as lockstep would.
            earliest = b.emit(ops.WARP_REDUCE, I32, [b.read(self.place), _EVERYONE], "umin")
            b.write(ready, b.icmp("eq", b.read(self.place), earliest))
        keep_together(b)
        with only_if(b, b.read(ready)):
            self._dispatch([state for state in self._services if state > 0])

    def _dispatch(self, states: list[int]) -> None:
        b = self._b
        cases, after = {state: b.new_block() for state in states}, b.new_block()
        b.switch(b.read(self.state), after, cases)
        for state, b.block in cases.items():
            b.write(self.state, Const(I32, RUNNABLE))
            self._services[state]()
            b.jump(after)
        b.block = after
