"""Loops that may wait for another thread's write, and the writes that may end such a wait.

A loop waits if leaving it depends on memory that it reads afresh each time, unless it is proved to end by itself: the
retry loop around a compare-and-swap, counting up to a limit in memory, and drawing work from a counter. A limit on its
turns proves nothing, since a thread that gives up has another result.
"""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from typing import NamedTuple

from ptxc.ir import Block, Const, Inst, Space, Value, ops
from ptxc.ir.analysis.alias import Origin, plainly_read_address, written_address
from ptxc.ir.analysis.cfg import reachable
from ptxc.ir.analysis.flow import Flow, Loop
from ptxc.passes.independent_threads.branch_conditions import bits_of, is_same, tested_by
from ptxc.passes.independent_threads.sites import Sites, Use


class Wait(NamedTuple):
    loop: Loop
    polls: list[Inst]
    wanders: bool  # it moves on to other addresses whatever it reads, so more likely it searches than waits


class _Stores(NamedTuple):
    """What a load depends on. A debug build has too many local loads and stores to compare each pair."""

    target: Value | Space
    is_vague: bool = False  # only those to unknown objects of the space


_ANYWHERE = Origin(Space.GENERIC, None)
_WRITABLE = (Space.GLOBAL, Space.SHARED, Space.LOCAL)


def find_waits(flow: Flow, sites: Sites, barriers: Container[Block]) -> list[Wait]:
    ordering = {block for block in flow.function.blocks if any(sites.of(inst) & Use.ORDERING for inst in block.insts)}
    loops = [loop for loop in flow.loop_headed_by.values() if not ordering.isdisjoint(loop.blocks)]
    writes = functools.cache(lambda: _writes(flow, sites))
    return [wait for loop in loops if (wait := _LoopStudy(flow, sites, loop, writes).wait(barriers))]


def find_signals(flow: Flow, sites: Sites, waits: Iterable[Wait]) -> dict[Block, list[Inst]]:
    """Any volatile or atomic write counts, as a third thread may pass it on. A plain one must hit what is polled."""
    function = flow.function
    polled = {_polled(poll, flow) for wait in waits for poll in wait.polls}

    def is_signal(inst: Inst) -> bool:
        if inst.op is ops.CALL:
            return Use.STORE in sites.of(inst)
        if not written_address(inst) or _only_reads(inst) or (written := _written(inst, flow)).space is Space.LOCAL:
            return False
        return sites.of(inst) is Use.ORDERING or any(map(written.may_overlap, polled))

    return {block: found for block in function.blocks if (found := list(filter(is_signal, block.insts)))}


def _only_reads(write: Inst) -> bool:
    is_neutral = isinstance(operand := write.args[1], Const) and operand.bits == 0
    return write.op is ops.ATOMIC and write.attrs.operation in ("add", "or") and is_neutral


def _polled(poll: Inst, flow: Flow) -> Origin:
    return _ANYWHERE if poll.op is ops.CALL else flow.origin(plainly_read_address(poll) or poll.args[0])


def _written(write: Inst, flow: Flow) -> Origin:
    return _ANYWHERE if write.op is ops.CALL else flow.origin(write.args[0])


class _Write(NamedTuple):
    target: Origin
    step: int | None  # of an atomic that adds a positive constant
    is_plain: bool


def _step(inst: Inst) -> int | None:
    is_addition = inst.op is ops.ATOMIC and inst.attrs.operation == "add"
    return step.signed if is_addition and isinstance(step := inst.args[1], Const) and step.signed > 0 else None


def _writes(flow: Flow, sites: Sites) -> set[_Write]:
    return {
        _Write(_written(inst, flow), _step(inst), sites.of(inst) is not Use.ORDERING)
        for inst in flow.function.insts()
        if written_address(inst) or Use.STORE in sites.of(inst)
    }


def _refreshes(inst: Inst) -> bool:
    """Whether a plain load after it may see another thread's write."""
    is_ordered = inst.op is ops.ORDERED_LOAD or inst.op is ops.ATOMIC
    return inst.op in (ops.FENCE, ops.SLEEP) or (is_ordered and inst.attrs.ordering in ("acquire", "acq_rel", "sc"))


def _spaces(place: Origin) -> tuple[Space, ...]:
    return _WRITABLE if place.space is Space.GENERIC else (place.space,)


class _LoopStudy:
    def __init__(self, flow: Flow, sites: Sites, loop: Loop, writes: Callable[[], set[_Write]]) -> None:
        self._writes = writes
        self._flow = flow
        self._sites = sites
        self._loop = loop
        self._insts = [inst for block in loop.blocks for inst in block.insts]
        self._inside = set(self._insts)
        self._latches = [block for block in flow.predecessors[loop.header] if block in loop.blocks]
        self._rereads_everything = any(map(_refreshes, self._insts))
        self._stores: dict[_Stores, list[Inst]] = defaultdict(list)  # a thread may pass what it polled through memory
        for store in (inst for inst in self._insts if written_address(inst) or inst.op is ops.CALL):
            place = _written(store, flow)
            groups = [_Stores(space) for space in _spaces(place)]
            if place.space is Space.LOCAL and place.objects:
                groups += map(_Stores, place.objects)
            elif Space.LOCAL in _spaces(place):
                groups.append(_Stores(Space.LOCAL, is_vague=True))
            for group in groups:
                self._stores[group].append(store)
        self._inputs = functools.cache(lambda node: [*self._find_inputs(node)])
        self._exits_of = functools.cache(lambda inner: [block.insts[-1] for block, _ in inner.exits()])
        self._deciders: dict[Block, list[Inst]] = {}

    def wait(self, barriers: Container[Block]) -> Wait | None:
        exiting = dict.fromkeys(block for block, _ in self._loop.exits())
        if not exiting:  # a server loop: whatever it polls decides what it does
            exiting = {block: None for block in self._loop.blocks if len(block.successors) > 1}
        causes = self._causes(block.insts[-1] for block in exiting if not self._counts_to_a_limit(block))
        polls = self._polls_among(causes)
        if not polls or not self._can_repeat(barriers):
            return None
        addresses = [self._causes(poll.args[:1]) for poll in polls]
        wanders = all(self._changes(each) and not self._polls_among(each) for each in addresses)
        return Wait(self._loop, polls, wanders)

    def _polls_among(self, causes: Collection[Inst]) -> list[Inst]:
        """An atomic may be a cause only for what it writes."""
        used = {arg for inst in causes for arg in inst.args}
        return [inst for inst in causes if self._is_poll(inst) and (inst.op is not ops.ATOMIC or inst in used)]

    def _is_poll(self, inst: Inst) -> bool:
        if inst.op is ops.CALL or inst.op is ops.EFFECT_INTRINSIC:
            return self._rereads_everything and Use.LOAD in self._sites.of(inst)
        if inst.op is ops.ATOMIC:
            return not self._draws_from_counter(inst)
        is_fresh = inst.op is ops.ORDERED_LOAD or (
            inst.op is ops.LOAD and self._rereads_everything and not inst.attrs.invariant
        )
        return is_fresh and _polled(inst, self._flow).space not in (Space.LOCAL, Space.CONST)

    def _draws_from_counter(self, atomic: Inst) -> bool:
        """All writes to a counter are the same step up, so a thread gets nothing from others that it cannot do itself.

        A plain store would race with it, so one counts only where it names the same object.
        """
        counter, step = _polled(atomic, self._flow), _step(atomic)

        def interferes(write: _Write) -> bool:
            if write.is_plain and write.target.objects and counter.objects:
                return not write.target.objects.isdisjoint(counter.objects)
            return write.step != step and write.target.may_overlap(counter)

        return step is not None and not any(map(interferes, self._writes()))

    def _changes(self, causes: Container[Inst]) -> bool:
        return any(phi in causes for phi in self._loop.header.phis)

    def _counts_to_a_limit(self, block: Block) -> bool:
        """As in `for (i = 0; i < *size; i += step)`, which ends even if memory stays as it is."""
        test, negated = tested_by(block)
        if test is None or test.op is not ops.ICMP or test.attrs in ("eq", "ne") or not self._runs_every_time(block):
            return False
        stays_if_true = (block.successors[0] in self._loop.blocks) ^ negated
        smaller, limit = test.args if (test.attrs[1] == "l") == stays_if_true else test.args[::-1]
        return self._only_grows(bits_of(smaller)) and self._is_steady(limit, block)

    def _is_steady(self, limit: Value, block: Block) -> bool:
        """Read from one place by a plain load, and not chosen by what is read there.

        A count may also wait for a huge limit to fall, but with a plain load that would be a race.
        """
        parts = reachable(
            [limit], lambda value: value.args if isinstance(value, Inst) and value in self._inside else ()
        )
        is_chosen = any(part.op in (ops.PHI, ops.SELECT, ops.ICMP) for part in self._insts if part in parts)
        own = [inst for inst in self._insts if inst in parts]
        is_apart = all(inst.op.is_pure or (inst.op is ops.LOAD and not self._is_named_by_a_store(inst)) for inst in own)
        polls = self._polls_among(own if is_apart else self._causes(block.insts[-1:]))
        return not is_chosen and all(poll in parts and poll.op is ops.LOAD and limit.type.bits <= 32 for poll in polls)

    def _is_named_by_a_store(self, load: Inst) -> bool:
        """A count ends by itself, so a store through another of the kernel's parameters is no reason for doubt."""
        read = _polled(load, self._flow)
        stores = (store for space in _spaces(read) for store in self._stores.get(_Stores(space), ()))
        written = (_written(store, self._flow).objects for store in stores)
        return any(not (objects and read.objects) or not objects.isdisjoint(read.objects) for objects in written)

    def _only_grows(self, value: Value) -> bool:
        for phi in self._loop.header.phis:
            grown, *others = set(self._carried(phi))
            if not others and value in (phi, grown) and isinstance(grown, Inst) and grown.op is ops.ADD:
                step = grown.args[grown.args[0] is phi]
                is_fixed = step.signed > 0 if isinstance(step, Const) else step not in self._inside
                return phi in grown.args and is_fixed
        return False

    def _carried(self, phi: Inst) -> list[Value]:
        return [arg for arg, source in zip(phi.args, phi.blocks, strict=True) if source in self._loop.blocks]

    def _runs_every_time(self, block: Block) -> bool:
        return block is self._loop.header or all(self._flow.dominators.dominates(block, end) for end in self._latches)

    # What a value depends on, within the loop

    def _causes(self, values: Iterable[Value]) -> dict[Inst, None]:
        roots: list[Inst | _Stores] = [value for value in values if isinstance(value, Inst) and value in self._inside]
        return {node: None for node in reachable(roots, self._inputs) if isinstance(node, Inst)}

    def _find_inputs(self, inst: Inst | _Stores) -> Iterator[Inst | _Stores]:
        if isinstance(inst, _Stores):
            yield from self._stores.get(inst, ())
            return
        yield from (arg for arg in inst.args if isinstance(arg, Inst) and arg in self._inside)
        block = self._flow.block_of[inst]
        for inner in self._flow.loops_around(block):
            if inner.depth > self._loop.depth:  # how often it runs matters too
                yield from self._exits_of(inner)
        if inst.op is ops.PHI:
            yield from self._branches_choosing(inst, block)
        elif not inst.op.is_removable and not self._runs_every_time(block):
            yield from self._branches_before(block)
        if (inst.op in (ops.ORDERED_LOAD, ops.ATOMIC, ops.CALL) or plainly_read_address(inst)) and self._stores:
            place = _polled(inst, self._flow)
            if place.space is Space.LOCAL and place.objects:
                yield from (_Stores(Space.LOCAL, is_vague=True), *map(_Stores, place.objects))
            else:
                yield from map(_Stores, _spaces(place))

    def _branches_before(self, block: Block) -> list[Inst]:
        """The terminators from the block's immediate dominator on. They decide whether and how it is reached."""
        if block not in self._deciders:
            top, inside = self._flow.dominators.idom[block], self._loop.blocks

            def sources(at: Block) -> Iterable[Block]:
                return () if at is top else filter(inside.__contains__, self._flow.predecessors[at])

            self._deciders[block] = [source.insts[-1] for source in reachable(sources(block), sources)]
        return self._deciders[block]

    def _branches_choosing(self, phi: Inst, block: Block) -> list[Inst]:
        """Those from which more than one of the phi's operands can be reached."""
        if len(set(self._carried(phi))) < 2:
            return []
        sources, inside = self._flow.predecessors, self._loop.blocks
        branches = self._branches_before(block)
        between = {self._flow.block_of[branch] for branch in branches}
        choices: dict[Block, set[Value]] = defaultdict(set)
        pending = [(source, arg) for arg, source in zip(phi.args, phi.blocks, strict=True) if source in inside]
        while pending:
            at, arg = pending.pop()
            if at in between and arg not in choices[at] and len(choices[at]) < 2:
                choices[at].add(arg)
                pending += [(source, arg) for source in (() if at is block else sources[at])]
        return [branch for branch in branches if len(choices[self._flow.block_of[branch]]) > 1]

    # Progress

    def _can_repeat(self, barriers: Container[Block]) -> bool:
        """Whether it can go round with no barrier passed, and no other thread's success to show for it."""

        def onward(block: Block) -> Iterator[Block]:
            lost = self._after_losing_a_race(block)
            if block not in barriers:
                yield from (target for target in block.successors if target in self._loop.blocks and target is not lost)

        return self._loop.header in reachable(onward(self._loop.header), onward)

    def _after_losing_a_race(self, block: Block) -> Block | None:
        """Where the block goes if a compare-and-swap did not find the value that the thread had last seen there."""
        test, negated = tested_by(block)
        if test is None or test.op not in (ops.ICMP, ops.FCMP) or test.attrs[-2:] not in ("eq", "ne"):
            return None
        for swap, expected in (map(bits_of, test.args), map(bits_of, test.args[::-1])):
            if not isinstance(swap, Inst) or swap.op is not ops.ATOMIC or swap.attrs.operation != "cas":
                continue
            lost: Block = block.successors[test.attrs.endswith("eq") ^ negated]
            whole = bits_of(swap.args[1], swap.type.bits)
            if bits_of(whole) is expected and self._is_latest(whole, swap, (block, lost)):
                return lost
        return None

    def _is_latest(self, value: Value, swap: Inst, lost: tuple[Block, Block]) -> bool:
        if not isinstance(value, Inst) or value not in self._inside:
            return False
        if value not in self._loop.header.phis:
            return self._reads_word_of(swap, value)
        header, inside = self._loop.header, self._loop.blocks

        def onward(block: Block) -> Iterable[Block]:
            return () if block is header else filter(inside.__contains__, block.successors)

        after_loss = {(block, target) for block in reachable(lost[1:], onward) for target in onward(block)} | {lost}
        everywhere = {(block, target) for block in inside for target in block.successors}
        # A turn that does not try the swap may leave the value as it is.
        width = swap.type.bits
        values = (self._next_values(value, everywhere, width) - {value}) | self._next_values(value, after_loss, width)
        stays_put = not self._changes(self._causes(swap.args[:1]))
        return stays_put and all(each is swap or self._reads_word_of(swap, each) for each in values)

    def _next_values(self, phi: Inst, edges: Container[tuple[Block, Block]], width: int) -> set[Value]:
        """What so many bits of a phi may become by way of these edges."""
        block_of = self._flow.block_of

        def operands(join: Inst) -> list[Value]:
            incoming = zip(join.args, join.blocks, strict=True)
            return [bits_of(arg, width) for arg, source in incoming if (source, block_of[join]) in edges]

        def earlier(value: Value) -> list[Value]:
            is_join = isinstance(value, Inst) and value.op is ops.PHI and block_of[value] is not self._loop.header
            return operands(value) if isinstance(value, Inst) and is_join and value is not phi else []

        return {value for value in reachable(operands(phi), earlier) if not earlier(value)}

    def _reads_word_of(self, swap: Inst, value: Value) -> bool:
        is_load = isinstance(value, Inst) and value in self._inside and value.op in (ops.LOAD, ops.ORDERED_LOAD)
        return isinstance(value, Inst) and is_load and is_same(value.args[0], swap.args[0])
