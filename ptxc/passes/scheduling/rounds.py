"""Independent thread scheduling in software, for one region of a function whose values have been demoted.

The region becomes the body of a loop that the whole wave runs together. In each round, every thread that can go on does
so, from its own place, until it has to yield: where a wait starts over, at a barrier, or at a warp operation whose
members are not all there. At the end of the round, the warp operations whose members have all come are carried out, and
so is the barrier, once, if the whole wave is at one. No code is duplicated.

    each round:   switch (place) { the region, whose yields set `place` and `state` }
                  serve warp operations; serve the barrier
    once every thread has left:   switch (place) { the region's exits }
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable
from typing import Any, NamedTuple

from ptxc.ir import I1, I32, I64, VOID, Block, Builder, Const, Inst, Type, Value, Variable, ops
from ptxc.passes.lanes import Lanes
from ptxc.passes.scheduling.flow import Flow, Loop
from ptxc.passes.scheduling.sites import MEETINGS, Sites
from ptxc.passes.scheduling.waits import Wait
from ptxc.targets import Target

# A thread's state is one of these, or the number of the service that it waits for: negative for a barrier's.
_RUNNABLE, _LEFT = 0, 1
_FIRST_SERVICE = 2
_PATIENCE = 64  # turns of a loop that probably searches, before it yields. Most end sooner, with their warp together.
_EVERYONE = Const(I32, -1)


class _Service(NamedTuple):
    """What to run for the threads that have met. With no operation, they only go on together."""

    op: ops.Op | None
    type: Type
    attrs: Any
    operands: tuple[Variable, ...]


class Rounds:
    def __init__(self, flow: Flow, region: Collection[Block], sites: Sites, target: Target) -> None:
        self._flow = flow
        self._region = region
        self._sites = [block for block in region if sites.is_site(block.insts[0])]
        self._b = b = Builder(flow.function, next(iter(region)))
        b.span = b.block.insts[0].span
        self._span = b.span
        self._lanes = Lanes(b, target)
        self._entry, self._end_of_round = b.new_block(), b.new_block()
        self._places: dict[Block, int] = {}
        self._services: dict[Hashable, tuple[int, _Service]] = {}
        self._slots: dict[Hashable, Variable] = {}
        self._place, self._state = Variable(I32, "place"), Variable(I32, "state")
        self._members, self._present = Variable(I32, "members"), Variable(I32, "present")
        self._exits: dict[Block, None] = {}

    def build(self, waits: Iterable[Wait]) -> None:
        region = self._region
        inside = [wait for wait in waits if all(block in region for block in wait.loop.blocks)]
        outside = [block for block in self._flow.function.blocks if block not in region and block.insts]
        entries = {target for block in outside for target in block.successors if target in region}
        opened = self._loops_to_open(entries, inside)
        patient = {wait.loop for wait in inside} - opened
        for block in outside:
            self._redirect(block, region.__contains__, self._enter)
        for block in region:
            self._redirect(block, lambda target: target not in region and target in self._flow.position, self._leave)
        for loop in (loop for loop in self._flow.loop_headed_by.values() if loop in opened or loop in patient):
            start_over = self._start_over_patiently if loop in patient else self._start_over
            for latch in self._flow.predecessors[loop.header]:
                if latch in loop.blocks and latch in region:
                    self._redirect(latch, {loop.header}.__contains__, start_over)
        for block in self._sites:
            self._wait_at(block)
        self._b.span = self._span
        self._build_loop()

    def _loops_to_open(self, entries: set[Block], waits: list[Wait]) -> set[Loop]:
        """A loop that threads would come back into from the side starts over by way of the scheduler instead."""
        opened: set[Loop] = {wait.loop for wait in waits if not wait.wanders}
        headers = {*entries, *(wait.loop.header for wait in waits)}
        for block in headers:
            opened.update(loop for loop in self._flow.loops_around(block) if loop.header is not block)
        for block in self._sites:
            opened.update(self._flow.loops_around(block))
        return opened

    # Yields

    def _redirect(self, block: Block, wanted: Callable[[Block], bool], build: Callable[[Block], None]) -> None:
        b, terminator = self._b, block.insts[-1]
        detours = {target: b.new_block() for target in terminator.blocks if wanted(target)}
        for target, b.block in detours.items():
            b.span = terminator.span
            build(target)
        terminator.blocks = tuple(detours.get(target, target) for target in terminator.blocks)

    def _go_on_at(self, place: Block) -> None:
        self._b.write(self._place, Const(I32, self._places.setdefault(place, len(self._places))))

    def _yield(self, place: Block, state: int) -> None:
        self._go_on_at(place)
        self._b.write(self._state, Const(I32, state))
        self._b.jump(self._end_of_round)

    def _enter(self, target: Block) -> None:
        self._go_on_at(target)
        self._b.jump(self._entry)

    def _leave(self, target: Block) -> None:
        self._exits[target] = None
        self._yield(target, _LEFT)

    def _start_over(self, header: Block) -> None:
        self._yield(header, _RUNNABLE)

    def _start_over_patiently(self, header: Block) -> None:
        b, turns = self._b, self._slot("turns", I32)
        b.write(turns, b.add(b.read(turns), 1))
        tired = b.new_block()
        b.branch(b.icmp("ne", b.and_(b.read(turns), _PATIENCE - 1), 0), header, tired)
        b.block = tired
        self._start_over(header)

    def _slot(self, role: Hashable, type: Type) -> Variable:
        return self._slots.setdefault((role, type), Variable(type, "slot"))

    def _request(self, key: Hashable, site: Inst | None, operands: list[Value]) -> int:
        """Leave the operands where the service will look, and give the state of a thread that waits for it."""
        slots = tuple(self._slot(index, operand.type) for index, operand in enumerate(operands))
        for slot, operand in zip(slots, operands, strict=True):
            self._b.write(slot, operand)
        service = _Service(site.op, site.type, site.attrs, slots) if site else _Service(None, VOID, None, ())
        number = _FIRST_SERVICE + len(self._services)
        return self._services.setdefault((key, slots), (-number if service.op is ops.BARRIER else number, service))[0]

    def _wait_at(self, block: Block) -> None:
        """The block holds one site and a jump."""
        b, (site, jump) = self._b, block.insts
        b.block, b.span, block.insts = block, site.span, []
        results = [variable for variable, value in block.writes.items() if value is site]
        for variable in results:
            del block.writes[variable]
        operands, resumed, after = site.args, b.new_block(), jump.blocks[0]
        if site.op is ops.BARRIER:
            self._yield(resumed, self._request(site.attrs.action, site, operands[2:]))
        else:
            is_served = site.op in MEETINGS and site.type is not VOID
            together, parted = b.new_block() if is_served else resumed, b.new_block()
            members = operands[-1] if site.op in MEETINGS else _EVERYONE
            missing = b.and_(b.and_(members, b.read(self._present)), b.not_(b.emit(ops.ACTIVE_MASK, I32, [])))
            carried = [self._carry(operand) for operand in operands]
            b.write(self._members, members)
            b.branch(b.icmp("eq", missing, 0), together, parted, ops.Branch(likely=True))
            b.block = parted
            key = (site.op, site.attrs) if site.op in MEETINGS else site
            given = [fetch() for fetch in carried[:-1]] if is_served else []
            self._yield(resumed, self._request(key, site if is_served else None, given))
            b.block = together
            site.args = [fetch() for fetch in carried]
            together.insts.append(site)
            together.writes.update(dict.fromkeys(results, site))
            b.jump(after)
            if not is_served:
                return
        b.block = resumed
        for variable in results:
            b.write(variable, b.read(self._slot("result", site.type)))
        b.jump(after)

    def _carry(self, operand: Value) -> Callable[[], Value]:
        """A way to get an operand of a site in another block."""
        if isinstance(operand, Inst) and isinstance(variable := operand.args[0], Variable):
            return lambda: self._b.read(variable)
        return lambda: operand

    # The scheduler

    def _anyone(self, condition: Value) -> Value:
        return self._b.icmp("ne", self._lanes.wave_ballot(condition), 0)

    def _in_warp(self, condition: Value) -> Value:
        return self._lanes.ballot(condition)

    def _only_if(self, condition: Value, build: Callable[[], None]) -> None:
        b = self._b
        taken, after = b.new_block(), b.new_block()
        b.branch(condition, taken, after)
        b.block = taken
        build()
        b.jump(after)
        b.block = after

    def _has_state(self, predicate: str, state: int) -> Value:
        return self._b.icmp(predicate, self._b.read(self._state), state)

    def _build_loop(self) -> None:
        b = self._b
        start, done = b.new_block(), b.new_block()
        b.block = self._entry
        b.write(self._state, Const(I32, _RUNNABLE))
        b.jump(start)
        b.block = start
        # Always a cross-lane operation first, so that LLVM cannot thread a jump past the loop's header.
        b.intrinsic("amdgcn.wave.barrier", VOID, op=ops.EFFECT_INTRINSIC)
        b.write(self._present, self._in_warp(self._has_state("ne", _LEFT)))
        resumed = {number: place for place, number in self._places.items() if place not in self._exits}
        b.switch(b.select(self._has_state("eq", _RUNNABLE), b.read(self._place), -1), self._end_of_round, resumed)
        b.block = self._end_of_round
        if any(number > 0 for number, _ in self._services.values()):
            self._only_if(self._anyone(self._has_state("sge", _FIRST_SERVICE)), self._serve_warps)
        if any(number < 0 for number, _ in self._services.values()):
            elsewhere = b.and_(self._has_state("sge", _RUNNABLE), self._has_state("ne", _LEFT))
            self._only_if(b.not_(self._anyone(elsewhere)), lambda: self._serve(barriers=True))
        b.branch(self._anyone(self._has_state("ne", _LEFT)), start, done, ops.Branch(unroll=1))
        b.block = done
        if self._exits:
            first, *others = self._exits
            b.switch(b.read(self._place), first, {self._places[target]: target for target in others})
        else:
            b.terminate(ops.UNREACHABLE)

    def _serve_warps(self) -> None:
        b, ready = self._b, Variable(I1, "ready")
        state, waiting = b.read(self._state), self._has_state("sge", _FIRST_SERVICE)
        members = b.select(waiting, b.and_(b.read(self._members), self._in_warp(self._has_state("ne", _LEFT))), 0)
        request = b.or_(b.shl(b.resize(state, I64), 32), b.resize(members, I64))
        alike = b.emit(ops.MATCH, I32, [request, _EVERYONE])
        b.write(ready, b.and_(waiting, b.icmp("eq", b.and_(members, b.not_(alike)), 0)))
        stuck = b.icmp("eq", self._in_warp(b.or_(b.read(ready), self._has_state("eq", _RUNNABLE))), 0)

        def release_the_earliest() -> None:
            # A mask names threads that never come. Such programs count on lockstep, so do what lockstep would.
            earliest = b.emit(ops.WARP_REDUCE, I32, [b.read(self._place), _EVERYONE], "umin")
            b.write(ready, b.icmp("eq", b.read(self._place), earliest))

        self._only_if(b.and_(stuck, waiting), release_the_earliest)
        b.intrinsic("amdgcn.wave.barrier", VOID, op=ops.EFFECT_INTRINSIC)
        self._only_if(b.read(ready), lambda: self._serve(barriers=False))

    def _serve(self, *, barriers: bool) -> None:
        b = self._b
        services = {number: service for number, service in self._services.values() if (number < 0) == barriers}
        cases, after = {number: b.new_block() for number in services}, b.new_block()
        b.switch(b.read(self._state), after, cases)
        for number, (op, type, attrs, slots) in services.items():
            b.block = cases[number]
            if op is not None:
                operands = [b.read(slot) for slot in slots]
                whole_block = [Const(I32, 0), Const(I32, 0)]
                result = b.emit(
                    op, type, whole_block + operands if barriers else [*operands, b.read(self._members)], attrs
                )
                if type is not VOID:
                    b.write(self._slot("result", type), result)
            b.write(self._state, Const(I32, _RUNNABLE))
            b.jump(after)
        b.block = after
