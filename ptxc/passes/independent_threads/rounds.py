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

from ptxc.ir import I32, VOID, Block, Builder, Const, Global, Inst, Value, Variable, ops
from ptxc.ir.analysis.flow import Flow, Loop
from ptxc.passes.independent_threads.chain import chain
from ptxc.passes.independent_threads.hazards import Region
from ptxc.passes.independent_threads.saved_values import SavedValues
from ptxc.passes.independent_threads.services import LEFT, RUNNABLE, Services
from ptxc.passes.independent_threads.sites import MEETINGS
from ptxc.passes.independent_threads.structure import keep_together, redirect
from ptxc.targets import Target

_PATIENCE = 16  # turns of a loop that probably searches, before it yields. Most end sooner, with their warp together.


class Rounds:
    def __init__(self, flow: Flow, region: Region, saved: SavedValues, target: Target, storage: Global | None) -> None:
        """`storage` is for the region's counted barriers."""
        self._flow = flow
        self._region = region
        self._after_site = {block: block.successors[0] for block in region.sites}
        self._saved = saved
        self._b = b = Builder(flow.function, next(iter(region.blocks)))
        self._span = b.block.insts[0].span
        self._services = Services(b, target, storage if region.counted else None)
        self._entry, self._end_of_round = b.new_block(), b.new_block()
        self._places: dict[Block, int] = {}
        self._stand_ins: dict[Block, Block] = {}  # for a new place, the old block at which the same values are live
        self._exits: dict[Block, None] = {}
        self._present, self._turns = Variable(I32, "present"), Variable(I32, "turns")

    def build(self) -> None:
        flow, inside = self._flow, self._region.blocks
        outside = [block for block in flow.function.blocks if block not in inside and block.insts]
        opened = self._loops_to_open({target for block in outside for target in block.successors if target in inside})
        patient = {wait.loop for wait in self._region.waits} - opened
        for block in outside:
            redirect(self._b, block, inside.__contains__, self._enter)
        for block in inside:
            redirect(self._b, block, lambda target: target not in inside, self._leave)
        for loop in (loop for loop in flow.loop_headed_by.values() if loop in opened or loop in patient):
            start_over = self._start_over_patiently if loop in patient else self._start_over
            for latch in flow.predecessors[loop.header]:
                if latch in loop.blocks and latch in inside:
                    redirect(self._b, latch, {loop.header}.__contains__, start_over)
        for block in self._region.sites:
            self._wait_at(block)
        self._b.span = self._span
        self._build_loop()

    def _loops_to_open(self, entries: set[Block]) -> set[Loop]:
        """A loop that threads would come back into from the side starts over by way of the scheduler instead."""
        waits = self._region.waits
        opened: set[Loop] = {wait.loop for wait in waits if not wait.wanders}
        for block in (*entries, *(wait.loop.header for wait in waits)):
            opened.update(loop for loop in self._flow.loops_around(block) if loop.header is not block)
        for block in self._region.sites:
            opened.update(self._flow.loops_around(block))
        return opened

    # Edges

    def _go_on_at(self, block: Block) -> None:
        self._b.write(self._services.place, Const(I32, self._places.setdefault(block, len(self._places))))

    def _yield(self, block: Block, state: int) -> None:
        self._go_on_at(block)
        self._b.write(self._services.state, Const(I32, state))
        self._b.jump(self._end_of_round)

    def _enter(self, target: Block) -> None:
        self._go_on_at(target)
        self._b.jump(self._entry)

    def _leave(self, target: Block) -> None:
        self._exits[target] = None
        if self._services.counted:  # then the region is the whole kernel
            self._services.counted.count_exit()
        self._yield(target, LEFT)

    def _start_over(self, header: Block) -> None:
        self._yield(header, RUNNABLE)

    def _start_over_patiently(self, header: Block) -> None:
        b = self._b
        b.write(self._turns, b.add(b.read(self._turns), 1))
        tired = b.new_block()
        b.branch(b.icmp("ne", b.and_(b.read(self._turns), _PATIENCE - 1), 0), header, tired)
        b.block = tired
        self._start_over(header)

    # Sites. Each one's block holds it and a jump.

    def _wait_at(self, block: Block) -> None:
        b, services, (site, jump) = self._b, self._services, block.insts
        b.block, b.span, block.insts = block, site.span, []
        results = [variable for variable, value in block.writes.items() if value is site]
        block.writes.clear()
        after = b.new_block()
        together = None if site.op is ops.BARRIER else self._run_if_together(site, after)
        if together and (site.op not in MEETINGS or site.type is VOID):
            self._stand_ins[together] = block
            self._yield(together, services.gathering(site, self._members(site)))
        else:
            self._stand_ins[after] = self._after_site[block]
            self._yield(after, self._request(site))
        b.block = after
        if results:
            result = b.read(services.result(site.type))
            if site in self._region.counted and site.attrs.action == "and":
                result = b.resize(b.icmp("eq", result, 0), I32)
            for variable in results:
                b.write(variable, result)
        b.jump(jump.blocks[0])

    def _run_if_together(self, site: Inst, after: Block) -> Block:
        """Gives the block that runs the operation in place, and leaves the builder where members are missing."""
        b = self._b
        together, parted = b.new_block(), b.new_block()
        expected = b.and_(self._members(site), b.read(self._present))
        here = b.emit(ops.ACTIVE_MASK, I32, [])
        if not isinstance(self._members(site), Const):  # a thread that is here with another mask has not come yet
            here = b.emit(ops.MATCH, I32, [expected, here])
        missing = b.and_(expected, b.not_(here))
        b.branch(b.icmp("eq", missing, 0), together, parted, ops.Branch(likely=True))
        b.block = together
        result = b.emit(site.op, site.type, self._operands(site), site.attrs)
        if site.type is not VOID:
            b.write(self._services.result(site.type), result)
        b.jump(after)
        b.block = parted
        return together

    def _request(self, site: Inst) -> int:
        operands = self._operands(site)
        if site.op is not ops.BARRIER:
            return self._services.warp_operation(site, operands)
        number, count, vote = operands
        if site not in self._region.counted:
            return self._services.barrier(site, vote)
        vote = self._b.not_(vote) if site.attrs.action == "and" else vote
        return self._services.counted_barrier(site, number, count, vote)

    def _members(self, site: Inst) -> Value:
        return self._operands(site)[-1] if site.op in MEETINGS else Const(I32, -1)

    def _operands(self, site: Inst) -> list[Value]:
        """As the block being built sees them."""
        variables = (arg.args[0] if isinstance(arg, Inst) else arg for arg in site.args)
        return [self._b.read(value) if isinstance(value, Variable) else value for value in variables]

    # The loop

    def _build_loop(self) -> None:
        b, services = self._b, self._services
        start, done = b.new_block(), b.new_block()
        b.block = self._entry
        if services.counted:
            services.counted.clear()
        b.write(services.state, Const(I32, RUNNABLE))
        b.jump(start)
        b.block = start
        keep_together(b)
        b.write(self._present, services.present())
        place = b.select(services.has_state("eq", RUNNABLE), b.read(services.place), -1)
        chain(
            b, place, {number: at for at, number in self._places.items() if at not in self._exits}, self._end_of_round
        )
        self._saved.add_region(start, self._region.blocks, (self._stand_ins.get(at, at) for at in self._places))
        b.block = self._end_of_round
        services.serve()
        b.branch(services.anyone(services.has_state("ne", LEFT)), start, done, ops.Branch(unroll=1))
        b.block = done
        if exits := {self._places[at]: at for at in self._exits}:
            _, last = exits.popitem()
            b.switch(b.read(services.place), last, exits)
        else:
            b.terminate(ops.UNREACHABLE)
