"""Everything that a function does with the address of one local variable, if that is only to load and store there."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ptxc.ir import Const, Function, Inst, Value, ops
from ptxc.ir.analysis.users import users_of

COPIES = frozenset((ops.PTRTOINT, ops.INTTOPTR, ops.CAST_SPACE, ops.ZEXT, ops.SEXT, ops.TRUNC))
STEPS = frozenset((ops.PTRADD, ops.ADD, ops.SUB, ops.OR))
CHOICES = frozenset((ops.PHI, ops.SELECT))


class LocalVariable(NamedTuple):
    slot: Inst
    addresses: dict[Value, int | None]  # as pointers or as integers, each with its offset if that is a constant
    accesses: list[Inst]
    comparisons: list[Inst]  # of two of the addresses, for equality

    @property
    def size(self) -> int:
        element, count = self.slot.args
        assert isinstance(count, Const)
        return element.type.size * count.bits

    def operands_of_step(self, step: Inst) -> tuple[Value, Value]:
        """The address, and the distance that it moves."""
        left, right = step.args
        return (left, right) if left in self.addresses else (right, left)


def accessed_value(access: Inst) -> Value:
    return access.args[1] if access.op is ops.STORE else access


def local_variables(function: Function) -> list[LocalVariable]:
    """Those whose address goes nowhere else. The function must have no dead code."""
    users = users_of(function)
    traced = (_trace(inst, users) for inst in function.blocks[0].insts if inst.op is ops.ALLOCA)
    return [variable for variable in traced if variable]


def _trace(slot: Inst, users: Mapping[Value, list[Inst]]) -> LocalVariable | None:
    addresses: dict[Value, int | None] = {slot: 0}
    ends: dict[Inst, None] = {}
    pending = [slot]
    while pending:
        address = pending.pop()
        for user in users[address]:
            if user.op in (ops.LOAD, ops.STORE) or (user.op is ops.ICMP and user.attrs in ("eq", "ne")):
                ends[user] = None
            elif user not in addresses:
                if user.type.bits < 32 or not (user.op in COPIES or user.op in STEPS or user.op in CHOICES):
                    return None
                addresses[user] = _constant_offset(user, addresses[address])
                pending.append(user)
    variable = LocalVariable(slot, addresses, [], [])
    for end in ends:
        (variable.accesses if end.op in (ops.LOAD, ops.STORE) else variable.comparisons).append(end)
    return variable if _is_closed(variable) else None


def _constant_offset(inst: Inst, before: int | None) -> int | None:
    if inst.op in COPIES:
        return before
    distance = inst.args[-1]
    if before is None or inst.op in CHOICES or not isinstance(distance, Const):
        return None
    if inst.op is ops.OR:
        return before | distance.bits
    return before - distance.signed if inst.op is ops.SUB else before + distance.signed


def _is_closed(variable: LocalVariable) -> bool:
    """No address of the variable is stored or mixed with another, and what is done to one can be done to its offset."""
    addresses = variable.addresses
    for inst in addresses:
        assert isinstance(inst, Inst)
        if inst.op in CHOICES:
            # A register that is not yet written reads as zero, which nothing may access.
            choices = inst.args[1:] if inst.op is ops.SELECT else inst.args
            for value in choices:
                if value not in addresses and (variable.comparisons or not isinstance(value, Const) or value.bits):
                    return False
        elif inst.op in STEPS:
            distance = variable.operands_of_step(inst)[1]
            if distance in addresses or (inst.op is not ops.ADD and inst.args[0] not in addresses):
                return False
            if inst.op is ops.OR and not (isinstance(distance, Const) and distance.bits < variable.slot.attrs):
                return False
    return all(
        access.attrs.ordering == "weak" and accessed_value(access) not in addresses for access in variable.accesses
    ) and all(arg in addresses for inst in variable.comparisons for arg in inst.args)
