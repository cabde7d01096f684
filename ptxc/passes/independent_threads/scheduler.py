"""The steps of the pass, for each kernel."""

from __future__ import annotations

from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import target as codes
from ptxc.ir import Builder, Function, Global, Inst, Module, ops
from ptxc.ir.analysis.flow import Flow
from ptxc.ir.analysis.launch import SMALL_GRID, Launch
from ptxc.ir.analysis.references import References
from ptxc.ir.edit import remove_dead_code
from ptxc.options import Options
from ptxc.passes.independent_threads.counted_barriers import new_storage
from ptxc.passes.independent_threads.early_exits import find_early_exits, finish_before_leaving
from ptxc.passes.independent_threads.flatten import MOST_INSTRUCTIONS, Flattener, TooLarge
from ptxc.passes.independent_threads.hazards import Hazards, Synchronisation, find_hazards
from ptxc.passes.independent_threads.reg2mem import demote
from ptxc.passes.independent_threads.rounds import Rounds
from ptxc.passes.independent_threads.saved_values import SavedValues
from ptxc.passes.independent_threads.sites import Sites, Use, is_counted
from ptxc.passes.independent_threads.structure import keep_together
from ptxc.passes.ssa import build_ssa
from ptxc.targets import WARP_SIZE, Target

_ANY_LAUNCH = Launch()


class Scheduler:
    def __init__(self, module: Module, sites: Sites, target: Target, options: Options) -> None:
        self._module = module
        self._sites = sites
        self._target = target
        self._flattened = Flattener(sites, options.stack_size).flattened
        self._barrier_storage: Global | None = None

    def run(self) -> None:
        changed = False
        for kernel in filter(self._needs_a_look, self._module.kernels):
            try:
                if copy := self._treated(kernel):
                    kernel.blocks, changed = copy.blocks, True
            except TooLarge as error:
                message = f"to synchronise, this kernel would need more than {MOST_INSTRUCTIONS:,} copied instructions"
                help = "call the functions that synchronise from fewer places"
                self._module.report(kernel, Diagnostic.at(codes.SYNCHRONISATION, message, error.cause.span, help=help))
        if changed:
            used = References(self._module).reached_from([*self._module.kernels, *self._module.globals])
            self._module.functions = [function for function in self._module.functions if function in used]

    def _needs_a_look(self, kernel: Function) -> bool:
        return self._sites.synchronises(kernel) and any(
            len(inst.blocks) > 1 or inst.op is ops.CALL or (inst.op is ops.BARRIER and is_counted(inst))
            for inst in kernel.insts()
        )

    def _treated(self, kernel: Function) -> Function | None:
        """A copy of the kernel, unless it is right as it is."""
        hazards, is_needed = self._in_order(kernel, _ANY_LAUNCH)
        copy = hazards.flow.function
        if not hazards.found:
            return copy if is_needed else None
        first, slots = hazards.found[0], copy.blocks[0].insts[:-1]
        self._schedule(hazards)
        message = "threads are scheduled in software"
        if harmless := self._launches_without_hazards(kernel):
            plain, _ = self._in_order(kernel, harmless)
            if not plain.found:
                _add_body(copy, slots, plain.flow.function, harmless)
                message += f" unless {_described(harmless)}"
        self._module.report(
            kernel, Diagnostic.at(codes.SOFTWARE_SCHEDULING, f"{message}: {first.reason}", first.inst.span)
        )
        return copy

    def _in_order(self, kernel: Function, launch: Launch) -> tuple[Hazards, bool]:
        """The hazards of a copy whose writes come before what awaits them, and whether it differs from the kernel."""
        copy, on_stack = self._flattened(kernel)
        contents = Synchronisation(Flow(copy), self._sites)
        hazards = find_hazards(contents, self._target, launch)
        if exits := find_early_exits(hazards, self._sites, self._target):
            finish_before_leaving(copy, exits)
            hazards = find_hazards(Synchronisation(Flow(copy), self._sites), self._target, launch)
        forks = hazards.forks_after_signals()
        for block in forks:
            branch = block.insts.pop()
            keep_together(Builder(copy, block))
            block.insts.append(branch)
        # On the explicit stack, threads at different depths run together. In the original they would not.
        needs_stack = on_stack & (Use.BARRIER | Use.WARP) or (on_stack and contents.waits)
        return hazards, bool(exits or forks or needs_stack)

    def _launches_without_hazards(self, kernel: Function) -> Launch | None:
        """As many as can be told by a test when the kernel starts."""
        contents = Synchronisation(Flow(self._flattened(kernel).copy), self._sites)

        def is_safe(launch: Launch) -> bool:
            return not find_hazards(contents, self._target, launch).found

        launch = Launch(self._target.wave_size, WARP_SIZE, small_grid=True)
        if not is_safe(launch):
            return None
        if is_safe(wider := launch._replace(small_grid=False)):
            launch = wider
        if is_safe(wider := launch._replace(width=1)):
            launch = wider
        if launch.row > WARP_SIZE and is_safe(wider := launch._replace(row=WARP_SIZE)):
            launch = wider
        return launch

    def _schedule(self, hazards: Hazards) -> None:
        flow, regions = hazards.flow, hazards.regions()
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


def _described(launch: Launch) -> str:
    conditions = [f"a block's width is a multiple of {launch.width}"] if launch.width > 1 else []
    if launch.row > launch.width:
        conditions.append(f"a block has one row, or rows of a multiple of {launch.row} threads")
    if launch.small_grid:
        conditions.append(f"the grid is at most {SMALL_GRID:,} blocks wide")
    return ", and ".join(conditions)


def _add_body(scheduled: Function, slots: list[Inst], plain: Function, launch: Launch) -> None:
    """Both are flattened copies of one kernel. They come to share `slots`, the allocas that the first began with."""
    entry, (*own_slots, plain_start) = scheduled.blocks[0], plain.blocks[0].insts
    plain.blocks[0].insts = [plain_start]
    plain.replace_uses(dict(zip(own_slots, slots, strict=True)))
    scheduled_start, entry.insts = entry.successors[0], slots
    b = Builder(scheduled, entry)
    b.branch(launch.test(b), plain.blocks[0], scheduled_start, ops.Branch(likely=True))
    scheduled.blocks += plain.blocks
