"""Finds the 16 x 8 products that share A, and brings each two together to make one of 16 x 16."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable

from ptxc.ir import Block, Function, Inst, Value, ops
from ptxc.passes.matrix.edits import identity
from ptxc.passes.matrix.layouts import Layout
from ptxc.passes.matrix.units import Unit


def depth_of(product: Inst) -> int:
    return (len(product.args) - (2 if product.attrs.half_addend else 4)) // 3


class Step:
    """The products that a unit does at once. They are neighbours in their block, and their results follow them."""

    def __init__(self, unit: Unit, members: list[Inst]) -> None:
        self.unit = unit
        self.members = members
        self.depth = depth_of(members[0])
        self.results = [
            [Inst(ops.EXTRACT, member.type.member(0), [member], i, member.span) for i in range(member.type.count)]
            for member in members
        ]
        self.layouts: tuple[Layout, Layout] = unit.layouts(self.depth, False)
        self.loaded: list[list[Value] | None] = [None, None]  # each factor, if it is read from memory in its layout

    def tiles(self, side: int) -> list[Value]:
        """Of A (0) or B (1), in the order of `ptx_layout`. A missing block of B repeats the first."""
        depth = self.depth
        if side == 0:
            return self.members[0].args[: 2 * depth]
        blocks = (self.members * 2)[: self.unit.blocks]
        return [member.args[2 * depth + k] for k in range(depth) for member in blocks]


def form_steps(function: Function, units: dict[Inst, Unit]) -> list[Step]:
    """In the order of their blocks."""
    steps: list[Step] = []
    for block in function.blocks:
        if not units.keys().isdisjoint(block.insts):
            steps += _Scheduler(units).schedule(block)
    results = {member: parts for step in steps for member, parts in zip(step.members, step.results, strict=True)}
    lasts = {step.members[-1]: step for step in steps}
    replacements: dict[Value, Value] = {}
    for block in function.blocks:
        insts, block.insts = block.insts, []
        for inst in insts:
            if inst.op is ops.EXTRACT and isinstance(whole := inst.args[0], Inst) and whole in results:
                replacements[inst] = results[whole][inst.attrs]
                continue
            block.insts.append(inst)
            if inst in lasts:
                block.insts += [part for parts in lasts[inst].results for part in parts]
    function.replace_uses(replacements)
    return steps


class _Scheduler:
    """Only products, and pure instructions that depend on them, are moved, and only to later places.

    An instruction's level is the most products on a chain of operands that leads to it. Products of one level are
    independent of each other, and joining such products cannot make a cycle.
    """

    def __init__(self, units: dict[Inst, Unit]) -> None:
        self._units = units
        self._steps: list[Step] = []
        self._right_factors: dict[Hashable, int] = {}

    def schedule(self, block: Block) -> list[Step]:
        insts, block.insts = block.insts, []
        stretch: list[Inst] = []
        levels: dict[Value, int] = {}
        for inst in insts:
            level = 0 if inst.op is ops.PHI else max((levels.get(arg, 0) for arg in inst.args), default=0)
            if inst.op is ops.MMA:
                level += 1
            elif inst.op.is_terminator or (level and not inst.op.is_pure):
                block.insts += self._reordered(stretch, levels)
                stretch, levels, level = [], {}, 0
            stretch.append(inst)
            if level:
                levels[inst] = level
        block.insts += stretch
        positions = {inst: index for index, inst in enumerate(block.insts)}
        return sorted(self._steps, key=lambda step: positions[step.members[0]])

    def _reordered(self, stretch: list[Inst], levels: dict[Value, int]) -> list[Inst]:
        steps = self._pair([inst for inst in stretch if inst.op is ops.MMA], levels)
        self._steps += steps
        groups = {member: step.members for step in steps for member in step.members}
        position = {inst: index for index, inst in enumerate(stretch)}
        due: dict[Value, int] = {}
        ranks: dict[Inst, tuple[int, bool, int, int]] = {}
        for inst in stretch:
            group = groups.get(inst, [inst])
            ranks[inst] = levels.get(inst, 0), inst not in groups, position[group[0]], group.index(inst)
        for inst in sorted(stretch, key=ranks.__getitem__):
            group = groups.get(inst, [inst])
            operands = (due.get(arg, 0) for member in group for arg in member.args if arg in levels and inst in levels)
            due[inst] = max(*(position[member] for member in group), *operands, 0)
        return sorted(stretch, key=lambda inst: (due[inst], ranks[inst]))

    def _pair(self, products: list[Inst], levels: dict[Value, int]) -> list[Step]:
        """Blocks of B pair up in the order of their first use, however a later row of A walks over them."""
        sharing: dict[Hashable, list[tuple[int, Inst]]] = defaultdict(list)
        for product in products:
            depth = depth_of(product)
            left, right = (tuple(map(identity, product.args[a:z])) for a, z in ((0, 2 * depth), (2 * depth, 3 * depth)))
            rank = self._right_factors.setdefault(right, len(self._right_factors))
            sharing[levels[product], product.attrs, left].append((rank, product))
        steps = []
        for ranked in sharing.values():
            members = [product for _, product in sorted(ranked, key=lambda entry: entry[0])]
            unit = self._units[members[0]]
            steps += [Step(unit, members[i : i + unit.blocks]) for i in range(0, len(members), unit.blocks)]
        return steps
