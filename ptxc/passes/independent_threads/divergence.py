"""Which blocks may run with only some of a group's threads, while the others wait elsewhere in the same wave.

A group is a warp or a wave. The analysis is LLVM's uniformity analysis in outline, with two additions. It knows that
`tid.x / 32` and `tid.x < 64` are the same across a warp. And a thread that can no longer reach anything of interest
counts as gone, so the usual early return parts nobody.
"""

from __future__ import annotations

import enum
import heapq
from collections import defaultdict
from collections.abc import Container, Iterable

from ptxc.ir import Block, Const, Inst, Space, Value, ops
from ptxc.ir.analysis.cfg import reachable
from ptxc.passes.independent_threads.flow import Flow, Loop
from ptxc.targets import WARP_SIZE

_STEPS_ALLOWED, _STEPS_PER_BLOCK = 200_000, 20  # after these, every block is taken to run apart
_SAME_IN_BLOCK = ("ntid.", "ctaid.", "nctaid.", "gridid", "reserved_", "total_smem_size", "dynamic_smem_size")
_RESIZES = (ops.ZEXT, ops.SEXT, ops.TRUNC)


class Spread(enum.IntEnum):
    """How a value differs across a group of N threads."""

    MULTIPLE = 0  # not at all, and it is a multiple of N
    SAME = 1
    LOW_BITS = 2  # value // N is the same
    VARYING = 3


class Divergence:
    def __init__(
        self,
        flow: Flow,
        relevant: Iterable[Block],
        group: int,
        *,
        one_row: bool,
        rows_of_whole_groups: bool = False,
        never_gone: Container[Block] = (),
        varying: Container[Value] = (),
        asked: Iterable[Inst] = (),
    ) -> None:
        """A thread that leaves from a block of `never_gone` still counts, for what it did there.

        Arguments are the same for all threads, unless they are `varying`. `varies` knows the operands of the `asked`.
        """
        self._varying_arguments = varying
        self.kept = flow.reaching(relevant)
        self.apart: set[Block] = set()
        self.parted_by: dict[Block, Iterable[Block]] = {}  # each divergent branch, and what runs apart because of it
        self._flow = flow
        self._group = group
        self._never_gone = never_gone
        self._steps_left = _STEPS_ALLOWED + _STEPS_PER_BLOCK * len(self.kept)
        self._spreads: dict[Value, Spread] = {}
        self._varying: set[Inst] = set()  # because of the paths that lead to them, whatever their operands
        self._users: dict[Value, list[Inst]] = defaultdict(list)
        self._next: dict[int, list[int]] = {}
        self._divergent_loops: set[Loop] = set()
        branches = [block.insts[-1] for block in self.kept if len(self._following(flow.position[block])) > 1]
        involved = reachable([*branches, *asked], lambda inst: (arg for arg in inst.args if isinstance(arg, Inst)))
        for inst in involved:
            for arg in inst.args:
                self._users[arg].append(inst)
        self._geometry = self._thread_indices(one_row, rows_of_whole_groups) if involved else {}
        # Operands first, since what is known of a sign would be lost on an operand that is not yet final.
        insts = [inst for node in flow.order if isinstance(node, Block) for inst in node.insts if inst in involved]
        self._ranks = {inst: rank for rank, inst in enumerate(insts)}
        self._pending = list(range(len(insts)))
        while self._pending:
            inst = insts[heapq.heappop(self._pending)]
            self._raise(inst, Spread.VARYING if inst in self._varying else self._derive(inst))

    def _thread_indices(self, one_row: bool, rows_of_whole_groups: bool) -> dict[str, Spread]:
        function, group = self._flow.function, self._group
        if function.required_block:
            rows_of_whole_groups = function.required_block[0] % group == 0
        rows = Spread.SAME if rows_of_whole_groups or one_row else Spread.VARYING
        return {
            "tid.x": Spread.LOW_BITS if rows_of_whole_groups or one_row else Spread.VARYING,
            "tid.y": rows,
            "tid.z": rows,
            "ntid.x": Spread.MULTIPLE if rows_of_whole_groups else Spread.SAME,
            "warpid": Spread.SAME if group == WARP_SIZE else Spread.VARYING,
        }

    # Values

    def varies(self, value: Value) -> bool:
        return self._steps_left <= 0 or self._of(value) > Spread.SAME

    def _of(self, value: Value) -> Spread:
        if isinstance(value, Inst):
            return self._spreads.get(value, Spread.MULTIPLE)
        if value in self._varying_arguments:
            return Spread.VARYING
        is_multiple = isinstance(value, Const) and value.type.kind == "int" and value.bits % self._group == 0
        return Spread.MULTIPLE if is_multiple else Spread.SAME

    def _raise(self, inst: Inst, spread: Spread) -> None:
        if spread > self._of(inst):
            self._spreads[inst] = spread
            for user in self._users[inst]:
                heapq.heappush(self._pending, self._ranks[user])
            if inst.op.is_terminator and spread > Spread.SAME:
                self._part(self._flow.block_of[inst])

    def _derive(self, inst: Inst) -> Spread:
        op, spreads = inst.op, [self._of(arg) for arg in inst.args]
        widest = max(spreads, default=Spread.SAME)
        if op is ops.PHI or (op in _RESIZES and min(inst.type.bits, inst.args[0].type.bits) >= 16):
            return widest
        if op is ops.SPECIAL:
            default = Spread.SAME if inst.attrs.startswith(_SAME_IN_BLOCK) else Spread.VARYING
            return self._geometry.get(inst.attrs, default)
        if op is ops.BARRIER:
            return Spread.SAME
        if ops.Effect.CONVERGENT in op.effects:
            return Spread.SAME if self._group == WARP_SIZE and self._is_warp_wide(inst) else Spread.VARYING
        if op is ops.ATOMIC or (op in (ops.LOAD, ops.ORDERED_LOAD) and self._may_be_local(inst.args[0])):
            return Spread.VARYING
        is_arithmetic = len(spreads) == 2 and inst.args[0].type.kind == "int" and widest < Spread.VARYING
        if is_arithmetic and (known := self._index_arithmetic(inst, *spreads)) is not None:
            return known
        return Spread.SAME if widest <= Spread.SAME else Spread.VARYING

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
            # The sign of an index is zero. Compilers add it, shifted, before they divide by a power of two.
            is_sign = (number == first.type.bits - 1 and left is Spread.LOW_BITS) or self._is_sign_of_index(first)
            return Spread.MULTIPLE if is_sign else Spread.SAME
        if op in (ops.UDIV, ops.SDIV) and right is Spread.MULTIPLE:
            return Spread.SAME
        if op is ops.ICMP and inst.attrs not in ("eq", "ne"):
            strict = inst.attrs[1:] in ("lt", "ge")
            bound = right if strict else left
            if bound is Spread.MULTIPLE or (not strict and number is not None and (number + 1) % group == 0):
                return Spread.SAME
        return None

    def _is_sign_of_index(self, value: Value) -> bool:
        return isinstance(value, Inst) and value.op is ops.ASHR and self._of(value) is Spread.MULTIPLE

    def _is_warp_wide(self, inst: Inst) -> bool:
        if inst.op is ops.SHUFFLE:
            _, lane, control, _ = inst.args
            whole_warp = isinstance(control, Const) and control.bits == WARP_SIZE - 1
            return inst.attrs == "idx" and whole_warp and self._of(lane) <= Spread.SAME
        return inst.op in (ops.VOTE, ops.WARP_REDUCE) and self._of(inst.args[-1]) <= Spread.SAME

    def _may_be_local(self, address: Value) -> bool:
        """Each thread has its own local memory at the same address."""
        space = address.type.space
        if space is Space.GENERIC:
            space = self._flow.origin(address).space
        return space in (Space.LOCAL, Space.GENERIC)

    # Control flow. Nodes are positions in the flow's order, and the one past the last is the function's end.

    def _following(self, position: int) -> list[int]:
        if position not in self._next:
            flow, node = self._flow, self._flow.order[position]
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
        if branch in self.parted_by:
            return
        order = self._flow.order
        parted: list[Block] = []
        frontier = list(self._following(self._flow.position[branch]))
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
        self.parted_by[branch] = parted
        self.apart.update(parted)
        if self._steps_left <= 0:
            self._give_up()

    def _join(self, node: Block | Loop, taken: Container[Block]) -> None:
        """Only the edges that the parted threads may have taken can give them different values."""
        position = self._flow.position
        block = node.header if isinstance(node, Loop) else node
        for phi in block.phis:
            arriving = {
                (arg.type, arg.bits) if isinstance(arg, Const) else arg
                for arg, source in zip(phi.args, phi.blocks, strict=True)
                if source in taken and (position[source] >= position[block]) == isinstance(node, Loop)
            }
            if len(arriving) > 1:
                self._vary(phi)

    def _leave_at_different_times(self, loop: Loop) -> None:
        if loop in self._divergent_loops:
            return
        self._divergent_loops.add(loop)
        block_of = self._flow.block_of
        for inst in (inst for block in loop.blocks for inst in block.insts if inst in self._users):
            for user in self._users[inst]:
                if block_of[user] not in loop.blocks:
                    self._vary(user)

    def _vary(self, inst: Inst) -> None:
        if inst in self._ranks and inst not in self._varying:
            self._varying.add(inst)
            heapq.heappush(self._pending, self._ranks[inst])

    def _give_up(self) -> None:
        self.apart.update(self.kept)
        self.parted_by = {block: self.kept for block in self.kept if len(block.successors) > 1}
        self._pending.clear()
