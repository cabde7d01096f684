"""Which values all threads of a group agree on, and which blocks may run with only some of them.

A group is a warp, a wave or a block. The analysis is LLVM's uniformity analysis in outline, with three additions. It
knows that `tid.x / 32` and `tid.x < 64` are the same across a warp, in launches whose shape makes that so. It follows
values through calls. And a thread that can no longer reach anything of interest counts as gone, so the usual early
return parts nobody. Whatever it cannot prove uniform is varying.
"""

from __future__ import annotations

import enum
import heapq
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping

from ptxc.ir import Block, Const, Function, Inst, Space, Value, ops
from ptxc.ir.analysis.cfg import reachable
from ptxc.ir.analysis.flow import Flow, Loop
from ptxc.ir.analysis.launch import Launch, UpperBounds
from ptxc.targets import MAX_BLOCK_THREADS, WARP_SIZE

WHOLE_BLOCK = MAX_BLOCK_THREADS  # the one group that does not run in lockstep
_STEPS_ALLOWED, _STEPS_PER_BLOCK = 200_000, 20  # after these, every block is taken to be divergent
_DEEPEST_CALL = 8
_SAME_IN_BLOCK = ("ntid.", "ctaid.", "nctaid.", "gridid", "reserved_", "total_smem_size", "dynamic_smem_size")
_RESIZES = (ops.ZEXT, ops.SEXT, ops.TRUNC)


class Spread(enum.IntEnum):
    """How a value differs across a group of N threads."""

    MULTIPLE = 0  # not at all, and it is a multiple of N
    SAME = 1
    LOW_BITS = 2  # only in the bits below N
    VARYING = 3


def depends_on_lane(inst: Inst) -> bool:
    """For the operations that have no effects, and yet are no function of their operands."""
    if inst.op is ops.SPECIAL:
        return not inst.attrs.startswith(_SAME_IN_BLOCK)
    return inst.op is ops.SHUFFLE_IN_RANGE or (
        inst.op is ops.INTRINSIC and inst.attrs.startswith(("amdgcn.mbcnt", "amdgcn.workitem", "amdgcn.inverse.ballot"))
    )


def _depends_on_time(inst: Inst) -> bool:
    if inst.op is ops.LOAD:
        return not inst.attrs.invariant and inst.args[0].type.space is not Space.CONST
    return inst.op in (ops.ORDERED_LOAD, ops.CLOCK, ops.CALL)


class _Calls:
    """The spread of each function's result, for each way in which its arguments are spread."""

    def __init__(self, group: int, launch: Launch) -> None:
        self._group = group
        self._launch = launch
        self._results: dict[tuple[Function, tuple[Spread, ...]], Spread] = {}
        self._depth = 0

    def result(self, call: Inst, spreads: list[Spread]) -> Spread:
        callee, *args = call.args
        if not isinstance(callee, Function) or not callee.blocks or self._depth == _DEEPEST_CALL:
            return Spread.VARYING
        if [value.type for value in (call, *args)] != [callee.result, *(each.type for each in callee.arguments)]:
            return Spread.VARYING
        key = callee, tuple(spreads)
        if key not in self._results:
            self._results[key] = Spread.VARYING  # for recursion
            self._depth += 1
            self._results[key] = self._analyse(callee, dict(zip(callee.arguments, spreads, strict=True)))
            self._depth -= 1
        return self._results[key]

    def _analyse(self, callee: Function, arguments: Mapping[Value, Spread]) -> Spread:
        flow = Flow(callee)
        returns = {block: block.insts[-1] for block in flow.blocks if block.insts[-1].op is ops.RETURN}
        inside = Uniformity(
            flow, returns, self._group, self._launch, asked=returns.values(), arguments=arguments, calls=self
        )
        if not inside.divergent_blocks.isdisjoint(returns):
            return Spread.VARYING
        return max((inside.spread(end.args[0]) for end in returns.values() if end.args), default=Spread.VARYING)


class Uniformity:
    def __init__(
        self,
        flow: Flow,
        relevant: Iterable[Block],
        group: int,
        launch: Launch | None = None,
        *,
        never_gone: Container[Block] = (),
        out_of_step: Container[Block] = (),
        asked: Iterable[Inst] = (),
        agreed: Callable[[Block], bool] | None = None,
        arguments: Mapping[Value, Spread] | None = None,
        calls: _Calls | None = None,
    ) -> None:
        """A thread that leaves from a block of `never_gone` still counts, for what it did there. Threads may run a
        block of `out_of_step` one after another, as under a lock, so they may read different values at one address.

        Values are analysed if a branch or one of the `asked` depends on them. `agreed` may vouch for a branch on a
        varying value. The arguments of any function but a kernel vary, unless `arguments` says otherwise.
        """
        self.flow = flow
        self.kept = flow.reaching(relevant)
        self.divergent_blocks: set[Block] = set()  # where some of the group may be waiting elsewhere
        self.divergent_branches: dict[Block, Iterable[Block]] = {}  # each with the blocks that it makes divergent
        self.divergent_joins: set[Inst] = set()  # they vary because of the paths to them, whatever their operands
        self._launch = launch = (launch or Launch()).within(flow.function)
        self._bounds = UpperBounds(launch)
        self._calls = calls or _Calls(group, launch)
        self._group = group
        self._never_gone = never_gone
        self._out_of_step = out_of_step
        self._steps_left = _STEPS_ALLOWED + _STEPS_PER_BLOCK * len(self.kept)
        self._users: dict[Value, list[Inst]] = defaultdict(list)
        self._next: dict[int, list[int]] = {}
        self._divergent_loops: set[Loop] = set()
        self._tangled_loops: set[Loop] = set()
        self._left_in_loops: set[Value] = set()
        self._doubted: dict[Block, None] = {}
        branches = [block.insts[-1] for block in self.kept if len(self._following(flow.position[block])) > 1]
        involved = reachable([*branches, *asked], lambda inst: (arg for arg in inst.args if isinstance(arg, Inst)))
        blocks = [node for node in flow.order if isinstance(node, Block) and node in self.kept]
        self._insts = [inst for block in blocks for inst in block.insts if inst in involved]
        self._ranks = {inst: rank for rank, inst in enumerate(self._insts)}
        self._spreads: dict[Value, Spread] = dict.fromkeys(self._insts, Spread.MULTIPLE)
        unknown = Spread.SAME if flow.function.is_kernel else Spread.VARYING
        self._spreads.update(arguments or dict.fromkeys(flow.function.arguments, unknown))
        for inst in self._insts:
            for arg in inst.args:
                self._users[arg].append(inst)
        self._pending = list(range(len(self._insts)))
        self._propagate()
        while splitting := [block for block in self._doubted if not (agreed and agreed(block))]:
            for block in splitting:
                del self._doubted[block]
                self._part(block)
            self._propagate()

    # Values

    def varies(self, value: Value) -> bool:
        """Anywhere that it may be used. A branch varies if its condition does."""
        return self.spread(value) > Spread.SAME

    def spread(self, value: Value) -> Spread:
        return Spread.VARYING if self._steps_left <= 0 or value in self._left_in_loops else self._of(value)

    def _of(self, value: Value) -> Spread:
        if isinstance(value, Const) and value.type.kind == "int" and value.bits % self._group == 0:
            return Spread.MULTIPLE
        return self._spreads.get(value, Spread.VARYING if isinstance(value, Inst) else Spread.SAME)

    def _propagate(self) -> None:
        while self._pending:
            inst = self._insts[heapq.heappop(self._pending)]
            spread = Spread.VARYING if inst in self.divergent_joins else self._derive(inst)
            if spread > self._spreads[inst]:
                self._spreads[inst] = spread
                for user in self._users[inst]:
                    heapq.heappush(self._pending, self._ranks[user])
                if inst.blocks and inst.op.is_terminator and spread > Spread.SAME:
                    self._doubted[self.flow.block_of[inst]] = None

    def _derive(self, inst: Inst) -> Spread:
        op, spreads = inst.op, [self._of(arg) for arg in inst.args]
        widest = max(spreads, default=Spread.SAME)
        if op is ops.PHI or (op in _RESIZES and self._keeps_high_bits(inst)):
            return widest
        if op is ops.SELECT and spreads[0] <= Spread.SAME:
            return max(spreads[1:])
        if op is ops.SPECIAL:
            return self._register(inst)
        if self._out_of_step and _depends_on_time(inst) and self.flow.block_of[inst] in self._out_of_step:
            return Spread.VARYING
        if op is ops.CALL:
            return self._calls.result(inst, spreads[1:])
        if not op.is_pure and not op.is_terminator:
            return Spread.SAME if self._gives_all_the_same(inst) else Spread.VARYING
        if depends_on_lane(inst):
            return Spread.VARYING
        is_arithmetic = len(spreads) == 2 and inst.args[0].type.kind == "int" and widest < Spread.VARYING
        if is_arithmetic and (known := self._index_arithmetic(inst, *spreads)) is not None:
            return known
        return Spread.SAME if widest <= Spread.SAME else Spread.VARYING

    def _keeps_high_bits(self, resize: Inst) -> bool:
        return resize.type.kind == "int" and min(resize.type.bits, resize.args[0].type.bits) >= 16

    def _register(self, special: Inst) -> Spread:
        name, group = special.attrs, self._group
        if name.startswith("tid.") and self._launch.row >= group:
            return Spread.LOW_BITS if name == "tid.x" else Spread.SAME
        if name == "ntid.x" and self._launch.width >= group:
            return Spread.MULTIPLE
        if name == "laneid":
            return Spread.LOW_BITS
        is_same = not depends_on_lane(special) or (name == "warpid" and group == WARP_SIZE)
        return Spread.SAME if is_same else Spread.VARYING

    def _index_arithmetic(self, inst: Inst, left: Spread, right: Spread) -> Spread | None:
        op, (first, second), group = inst.op, inst.args, self._group
        least, widest = min(left, right), max(left, right)
        number = second.bits if isinstance(second, Const) else None
        shifts_past_group = number is not None and number >= group.bit_length() - 1
        if op in (ops.OR, ops.XOR) or (op is ops.ADD and least is Spread.MULTIPLE):
            return widest
        if op is ops.SUB and right is Spread.MULTIPLE:
            return left
        if op is ops.AND:
            return Spread.MULTIPLE if least is Spread.MULTIPLE else widest
        if op is ops.MUL and least is Spread.MULTIPLE and widest <= Spread.SAME:
            return Spread.MULTIPLE
        if op is ops.SHL and shifts_past_group and left <= Spread.SAME:
            return Spread.MULTIPLE
        if op in (ops.LSHR, ops.ASHR) and shifts_past_group:
            # Compilers add an index's sign, shifted, before they divide by a power of two.
            return Spread.MULTIPLE if self._bounds.of(inst) == 0 else Spread.SAME
        if right is Spread.MULTIPLE and (op is ops.UDIV or (op is ops.SDIV and self._bounds.is_natural(first))):
            return Spread.SAME
        if op is ops.ICMP and inst.attrs not in ("eq", "ne"):
            strict = inst.attrs[1:] in ("lt", "ge")
            bound = right if strict else left
            if bound is Spread.MULTIPLE or (not strict and number is not None and (number + 1) % group == 0):
                return Spread.SAME
        return None

    def _gives_all_the_same(self, inst: Inst) -> bool:
        """For an operation with effects."""
        op, args, in_lockstep = inst.op, inst.args, self._group != WHOLE_BLOCK
        if op is ops.LOAD or (op is ops.ORDERED_LOAD and in_lockstep):
            return self._of(args[0]) <= Spread.SAME and not self._may_be_local(args[0])
        if op is ops.BARRIER:
            return self._group == WARP_SIZE or (isinstance(threads := args[1], Const) and threads.bits == 0)
        if op is ops.SHUFFLE and self._group == WARP_SIZE:
            whole_warp = isinstance(control := args[2], Const) and control.bits == WARP_SIZE - 1
            return inst.attrs == "idx" and whole_warp and self._of(args[1]) <= Spread.SAME
        if op in (ops.VOTE, ops.WARP_REDUCE):
            return self._group == WARP_SIZE and self._of(args[-1]) <= Spread.SAME
        return op is ops.CLOCK and in_lockstep

    def _may_be_local(self, address: Value) -> bool:
        """Each thread has its own local memory at the same address."""
        space = address.type.space
        if space is Space.GENERIC:
            space = self.flow.origin(address).space
        return space in (Space.LOCAL, Space.GENERIC)

    # Control flow. Nodes are positions in the flow's order, and the one past the last is the function's end.

    def _following(self, position: int) -> list[int]:
        if position not in self._next:
            flow, node = self.flow, self.flow.order[position]
            edges = node.exits() if isinstance(node, Loop) else ((node, target) for target in node.successors)
            found = set()
            for source, target in edges:
                if target in self.kept:
                    is_back_edge = flow.position[target] <= flow.position[source]
                    found.add(flow.position[flow.loop_headed_by[target] if is_back_edge else target])
                elif source in self._never_gone:
                    found.add(len(flow.order))
            self._next[position] = sorted(found) or [len(flow.order)]
        return self._next[position]

    def _part(self, branch: Block) -> None:
        """Follow the threads from a divergent branch until they are together again. Each node is labelled with the
        side that reaches it; one that two sides reach is a join, and counts as a side of its own."""
        order = self.flow.order
        frontier = list(self._following(self.flow.position[branch]))
        if len(frontier) < 2 or branch in self.divergent_branches:
            return
        parted: list[Block] = []
        sides, joins = {position: position for position in frontier}, set()
        while len(frontier) > 1 and self._steps_left > 0:
            position = heapq.heappop(frontier)
            node = order[position]
            if isinstance(node, Loop):
                parted += node.blocks
                self._steps_left -= len(node.blocks)
                if branch in node.blocks:
                    self._leave_at_different_times(node)
            else:
                parted.append(node)
                self._steps_left -= 1
            for target in self._following(position):
                if target not in sides:
                    sides[target] = sides[position]
                    heapq.heappush(frontier, target)
                elif sides[target] != sides[position] and target < len(order):
                    sides[target] = target
                    joins.add(target)
        taken = {branch, *parted}
        for position in joins:
            self._join(order[position], taken)
        for loop in self._irreducible_around([*taken, *(order[last] for last in frontier if last < len(order))]):
            parted += loop.blocks
            self._tangle(loop)
        self.divergent_branches[branch] = parted
        self.divergent_blocks.update(parted)
        if self._steps_left <= 0:
            self._give_up()

    def _join(self, node: Block | Loop, taken: Container[Block]) -> None:
        """Only the edges that the parted threads may have taken can give them different values."""
        position = self.flow.position
        block = node.header if isinstance(node, Loop) else node
        for phi in block.phis:
            arriving = {
                (arg.type, arg.bits) if isinstance(arg, Const) else arg
                for arg, source in zip(phi.args, phi.blocks, strict=True)
                if source in taken and (position[source] >= position[block]) == isinstance(node, Loop)
            }
            if len(arriving) > 1:
                self._vary(phi)

    def _irreducible_around(self, nodes: list[Block | Loop]) -> list[Loop]:
        flow = self.flow
        if not flow.irreducible_loops:
            return []
        blocks = (node.header if isinstance(node, Loop) else node for node in nodes)
        found = flow.irreducible_loops.intersection(loop for block in blocks for loop in flow.loops_around(block))
        self._steps_left -= sum(len(loop.blocks) for loop in found)
        return sorted(found, key=flow.position.__getitem__)

    def _tangle(self, loop: Loop) -> None:
        """LLVM chooses where threads meet in a loop with several entries, so nothing in it is known to be uniform."""
        if loop not in self._tangled_loops:
            self._tangled_loops.add(loop)
            self._leave_at_different_times(loop)
            for block in loop.blocks:
                for inst in (*block.phis, block.insts[-1]):
                    self._vary(inst)

    def _leave_at_different_times(self, loop: Loop) -> None:
        if loop in self._divergent_loops:
            return
        self._divergent_loops.add(loop)
        block_of = self.flow.block_of
        for inst in (inst for block in loop.blocks for inst in block.insts if inst in self._users):
            for user in self._users[inst]:
                if block_of[user] not in loop.blocks:
                    self._left_in_loops.add(inst)
                    self._vary(user)

    def _vary(self, inst: Inst) -> None:
        if inst in self._ranks and inst not in self.divergent_joins:
            self.divergent_joins.add(inst)
            heapq.heappush(self._pending, self._ranks[inst])

    def _give_up(self) -> None:
        self.divergent_blocks.update(self.kept)
        self.divergent_branches = {block: self.kept for block in self.kept if len(block.successors) > 1}
        self._pending.clear()
