"""Moves locals out of memory (mem2reg and SROA), and drops what was built and never used.

LLVM would do both, but our passes come first, and need to see which values are constant or uniform. A local becomes one
IR variable for each of its scalars, if it is only ever loaded and stored at fixed offsets.
"""

from __future__ import annotations

from collections import Counter, defaultdict

from ptxc.ir import Block, Builder, Const, Function, Inst, Type, Value, Variable, ops
from ptxc.ir.edit import remove_dead_code, remove_unreachable
from ptxc.ir.folding import fold

_Place = tuple[Inst, int]  # a slot and an offset


def promote(function: Function) -> None:
    """Afterwards every block is reachable, and comes after those that dominate it."""
    remove_unreachable(function)
    remove_dead_code(function)
    places, accesses = _find_accesses(function)
    variables = {
        (slot, offset): Variable(types[0], "local")
        for slot, by_offset in accesses.items()
        if _is_divisible(slot, by_offset)
        for offset, types in by_offset.items()
    }
    promoted = {slot for slot, _ in variables}
    _rewrite(function, {address: variables.get(place) for address, place in places.items() if place[0] in promoted})
    remove_dead_code(function)


def _find_accesses(function: Function) -> tuple[dict[Value, _Place], dict[Inst, dict[int, list[Type]]]]:
    """Where each fixed address of a slot points, and the types accessed in the slots that have no other use."""
    places: dict[Value, _Place] = {}
    accesses: dict[Inst, dict[int, list[Type]]] = {}
    others: list[Value] = []
    for block in function.blocks:
        others += block.writes.values()
        for inst in block.insts:
            op, args = inst.op, inst.args
            if op is ops.ALLOCA:
                places[inst], accesses[inst] = (inst, 0), defaultdict(list)
            elif not args or (place := places.get(args[0])) is None or inst.guard is not None:
                others += args
            elif op is ops.LOAD or (op is ops.STORE and inst.attrs.ordering == "weak"):
                accesses[place[0]][place[1]].append(inst.type if op is ops.LOAD else args[1].type)
                others += args[1:]
            elif op is ops.CAST_SPACE:
                places[inst] = place
            elif op is ops.PTRADD and isinstance(args[1], Const):
                places[inst] = (place[0], place[1] + args[1].signed)
            else:
                others += args
    escaped = {places[value][0] for value in places.keys() & others}
    return places, {slot: found for slot, found in accesses.items() if slot not in escaped}


def _is_divisible(slot: Inst, accesses: dict[int, list[Type]]) -> bool:
    end = 0
    for offset in sorted(accesses):
        first, *others = set(accesses[offset])
        if offset < end or any(other.bits != first.bits or "pointer" in (other.kind, first.kind) for other in others):
            return False
        end = offset + first.size
    element, count = slot.args
    return isinstance(count, Const) and end <= element.type.size * count.bits


def _rewrite(function: Function, variables: dict[Value, Variable | None]) -> None:
    """`variables` has every address of the promoted slots."""
    stores = Counter(variables.get(inst.args[0]) for inst in function.insts() if inst.op is ops.STORE)
    settled: dict[Variable, Value] = {}  # written only once, in the entry block, as most parameters are
    replacements: dict[Value, Value] = {}
    b = Builder(function, function.blocks[0])
    for b.block in function.blocks:
        insts, b.block.insts = b.block.insts, []
        for inst in insts:
            if inst in variables:
                continue
            args = inst.args = [replacements.get(arg, arg) for arg in inst.args]
            b.span = inst.span
            if args and (variable := variables.get(args[0])):
                if inst.op is ops.STORE:
                    b.write(variable, b.bitcast(args[1], variable.type))
                else:
                    replacements[inst] = b.bitcast(settled.get(variable) or b.read(variable), inst.type)
            elif inst.guard is None and (folded := _folded(inst)):
                replacements[inst] = folded
            else:
                b.block.insts.append(inst)
        if b.block is function.blocks[0]:
            settled = {variable: value for variable, value in b.block.writes.items() if stores[variable] == 1}
    function.replace_uses(replacements)
    for block in function.blocks:
        _replace_writes(block, replacements)


def _folded(inst: Inst) -> Const | None:
    constants = [arg for arg in inst.args if isinstance(arg, Const)]
    return fold(inst.op, inst.type, constants, inst.attrs) if constants and len(constants) == len(inst.args) else None


def _replace_writes(block: Block, replacements: dict[Value, Value]) -> None:
    block.writes = {variable: replacements.get(value, value) for variable, value in block.writes.items()}
