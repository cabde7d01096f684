"""The steps of the pass, for each kernel and for each function that could not be inlined into its kernels."""

from __future__ import annotations

from collections.abc import Iterator

from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import target as codes
from ptxc.ir import Builder, Function, Global, Inst, Module, ops
from ptxc.ir.analysis.references import References
from ptxc.passes.dead_code import remove_dead_code
from ptxc.passes.independent_threads.counted_barriers import new_storage
from ptxc.passes.independent_threads.flow import Flow
from ptxc.passes.independent_threads.hazards import Hazards, Region
from ptxc.passes.independent_threads.out_of_line import barriers_left_behind
from ptxc.passes.independent_threads.reg2mem import demote
from ptxc.passes.independent_threads.rounds import Rounds
from ptxc.passes.independent_threads.saved_values import SavedValues
from ptxc.passes.independent_threads.sites import Sites, Use, is_counted
from ptxc.passes.ssa import build_ssa
from ptxc.targets import WARP_SIZE, Target

_OUT_OF_LINE = "a function that is recursive, called through a pointer, or too large to inline"
_BY_DIFFERENT_PATHS = f"threads of one wave may synchronise by different paths through {_OUT_OF_LINE}"
_HELP = "move the synchronisation into the kernel, or into a function that is called directly and without recursion"


class Scheduler:
    def __init__(self, module: Module, sites: Sites, target: Target) -> None:
        self._module = module
        self._sites = sites
        self._target = target
        self._barrier_storage: Global | None = None
        self._changed: dict[Function, Function] = {}

    def run(self) -> None:
        studied = self._study()
        flows = {function: hazards.flow for function, hazards in studied.items()}
        for function, barrier in barriers_left_behind(flows, self._sites, self._target.wave_size):
            self._refuse(function, _BY_DIFFERENT_PATHS, barrier)
        for function, hazards in studied.items():
            self._treat(function, hazards)
        for function, copy in self._changed.items():  # only now, so that no scheduler is inlined into another
            function.blocks = copy.blocks
        if self._changed:
            roots = [*self._module.kernels, *self._module.globals]
            used = References(self._module).reached_from(roots)
            self._module.functions = [function for function in self._module.functions if function in used]

    def _needs_a_look(self, function: Function) -> bool:
        use = self._sites.of_function(function)
        is_straight = all(len(block.successors) < 2 for block in function.blocks)
        if is_straight and Use.COUNTED_BARRIER not in use and all(inst.op is not ops.CALL for inst in function.insts()):
            return False
        return bool(use & Use.ANY)

    def _study(self) -> dict[Function, Hazards]:
        """The kernels, and the functions that their flattened copies still call."""
        pending = self._module.kernels
        seen, studied = set(pending), {}
        for function in pending:
            if self._needs_a_look(function):
                hazards = Hazards(function, self._sites, self._target)
                callees = dict.fromkeys(self._callees(hazards.flow.function))
                if hazards.found or callees or not function.is_kernel:  # keeping every copy would double the memory
                    studied[function] = hazards
                pending += [callee for callee in callees if callee not in seen]
                seen.update(callees)
        return studied

    def _treat(self, function: Function, hazards: Hazards) -> None:
        copy = hazards.flow.function
        if not function.is_kernel:
            self._refuse_what_needs_callers(function, hazards)
        if hazards.found and not self._refuse_calls(function, hazards, regions := hazards.regions()):
            first = hazards.found[0]
            plain = self._body_for_whole_rows(function, hazards)
            when = f" unless a block's width is a multiple of {WARP_SIZE}" if plain else ""
            message = f"threads are scheduled in software{when}: {first.reason}"
            self._module.report(function, Diagnostic.at(codes.SOFTWARE_SCHEDULING, message, first.inst.span))
            slots = copy.blocks[0].insts[:-1]
            self._schedule(hazards.flow, regions)
            if plain:
                _add_body_for_whole_rows(copy, plain, slots)
            self._changed[function] = copy

    def _body_for_whole_rows(self, function: Function, hazards: Hazards) -> Function | None:
        """A kernel that gives each row of its block a task needs no help if a row is made of whole warps."""
        if not function.is_kernel or function.required_block or len(hazards.in_warps) < len(hazards.found):
            return None
        if self._sites.has_one_row(function):
            return None
        plain = Hazards(function, self._sites, self._target, whole_rows=True)
        return None if plain.found else plain.flow.function

    def _schedule(self, flow: Flow, regions: list[Region]) -> None:
        if regions[0].counted and self._barrier_storage is None:
            self._barrier_storage = new_storage()
            self._module.globals.append(self._barrier_storage)
        demote(flow.function)
        saved = SavedValues(flow)
        for region in regions:
            Rounds(flow, region, saved, self._target, self._barrier_storage).build()
        saved.share_slots(flow.function)
        build_ssa(flow.function)
        remove_dead_code(flow.function)

    def _callees(self, function: Function) -> Iterator[Function]:
        calls = [inst.args[0] for inst in function.insts() if inst.op is ops.CALL]
        yield from (callee for callee in calls if isinstance(callee, Function))
        if not all(isinstance(callee, Function) for callee in calls):
            yield from self._sites.address_taken

    def _refuse_what_needs_callers(self, function: Function, hazards: Hazards) -> None:
        """A wait with no write after it is half of a protocol, and the scheduler cannot reach the caller's half."""
        for barrier in (block.insts[0] for block in hazards.barriers):
            if barrier.op is ops.BARRIER and is_counted(barrier):
                self._refuse(function, f"a barrier with a thread count cannot be in {_OUT_OF_LINE}", barrier)
        for wait in hazards.waits:
            later = hazards.flow.reached_from([wait.loop.header])
            signals = (signal for block in later for signal in hazards.signals.get(block, ()))
            if not wait.wanders and all(signal in wait.polls for signal in signals):
                message = f"this loop may wait for another thread of the same wave, in {_OUT_OF_LINE}"
                self._refuse(function, message, wait.polls[0])

    def _refuse_calls(self, function: Function, hazards: Hazards, regions: list[Region]) -> bool:
        """A thread cannot yield from within a call."""
        blocks = [hazard.block for hazard in hazards.found]
        blocks += [block for region in regions for block in region.blocks if block in hazards.barriers]
        calls = [site for block in blocks if (site := block.insts[0]).op is ops.CALL and self._sites.is_site(site)]
        for call in calls[:1]:
            self._refuse(function, _BY_DIFFERENT_PATHS, call)
        return bool(calls)

    def _refuse(self, function: Function, message: str, inst: Inst) -> None:
        self._module.report(function, Diagnostic.at(codes.SYNCHRONISATION, message, inst.span, help=_HELP))


def _add_body_for_whole_rows(scheduled: Function, plain: Function, slots: list[Inst]) -> None:
    """Both are flattened copies of one kernel. They come to share `slots`, the allocas that the first began with."""
    entry, (*own_slots, plain_start) = scheduled.blocks[0], plain.blocks[0].insts
    plain.blocks[0].insts = [plain_start]
    plain.replace_uses(dict(zip(own_slots, slots, strict=True)))
    scheduled_start, entry.insts = entry.successors[0], slots
    b = Builder(scheduled, entry)
    b.branch(b.icmp("eq", b.and_(b.special("ntid.x"), WARP_SIZE - 1), 0), plain.blocks[0], scheduled_start)
    scheduled.blocks += plain.blocks
