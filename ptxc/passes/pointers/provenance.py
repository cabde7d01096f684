"""Which integers are addresses, and of what.

LLVM takes `base + offset` to stay within the base's object. `far_sums` has hidden the sums that may not, so what
is left to find here is which operand is the base.
"""

from __future__ import annotations

import enum
from collections.abc import Sequence

from ptxc.ir import Const, Function, Inst, Space, Value, ops
from ptxc.ir.analysis.cfg import block_order, reachable


class Role(enum.Enum):
    """For an integer that is not the address of something known. One that is has that thing's `Space` as its role."""

    OFFSET = enum.auto()  # a constant, a product or a widened number: no 64-bit address
    FROM_HOST = enum.auto()  # a kernel argument plus offsets: if an address, then a global one
    UNKNOWN = enum.auto()
    MIXED = enum.auto()  # made from known addresses, but not as one base plus offsets


_SCALING = frozenset((ops.MUL, ops.SHL, ops.ZEXT, ops.SEXT, ops.SPECIAL))
_GROWING, _SHRINKING = (ops.MUL, ops.SHL), (ops.LSHR, ops.ASHR, ops.UDIV, ops.SDIV)
_NARROWING_SHIFT = 24
_SMALLEST_TAG = 1 << 40  # no offset within an object
_RESIZES = frozenset((ops.ZEXT, ops.SEXT, ops.TRUNC))
_NARROW_SPACES = (Space.SHARED, Space.LOCAL, Space.CONST)  # PTX may hold their addresses in 32 bits
_ALIGNED_SPACES = (Space.LOCAL, Space.GENERIC)


def _inputs(value: Value) -> Sequence[Value]:
    return value.args if type(value) is Inst and value.op.is_pure and value.op is not ops.PTRTOINT else ()


def _joined(one: Role | Space, other: Role | Space) -> Role | Space:
    if one is other or other is Role.OFFSET:
        return one
    if one is Role.OFFSET:
        return other
    if {one, other} == {Role.FROM_HOST, Space.GLOBAL}:
        return Space.GLOBAL
    return Role.UNKNOWN if {one, other} == {Role.FROM_HOST, Role.UNKNOWN} else Role.MIXED


class Provenance:
    def __init__(self, function: Function, addresses: Sequence[Value]) -> None:
        involved = reachable(addresses, _inputs)
        self._roles: dict[Value, Role | Space] = {
            argument: Role.FROM_HOST if function.is_kernel and argument.type.bits == 64 else Role.UNKNOWN
            for argument in function.arguments
        }
        insts = [inst for block in block_order(function) for inst in block.insts if inst in involved]
        phis = [inst for inst in insts if inst.op is ops.PHI]
        while True:
            for inst in insts:
                self._roles[inst] = _joined(self._derive(inst), self.role(inst))
            if all(_joined(self._derive(phi), self._roles[phi]) is self._roles[phi] for phi in phis):
                break

    def role(self, value: Value) -> Role | Space:
        return self._roles.get(value, Role.OFFSET)

    def base(self, inst: Inst) -> int | None:
        """The position of the operand that this instruction moves by an offset, if it does that."""
        op = inst.op
        if op is not ops.ADD and op is not ops.SUB and op is not ops.OR:
            return None
        if any(isinstance(arg, Const) and abs(arg.signed) >= _SMALLEST_TAG for arg in inst.args):
            return None
        left, right = self.role(inst.args[0]), self.role(inst.args[1])
        if op is ops.OR:
            return 0 if left in _ALIGNED_SPACES and isinstance(inst.args[1], Const) else None
        if _takes_offset(left, right):
            return 0
        return 1 if op is ops.ADD and _takes_offset(right, left) else None

    def _derive(self, inst: Inst) -> Role | Space:
        op = inst.op
        if op is ops.PTRTOINT:
            space = inst.args[0].type.space
            return space if inst.type.bits >= (32 if space in _NARROW_SPACES else 64) else Role.MIXED
        if not op.is_pure:
            from_host = op is ops.LOAD and inst.args[0].type.space is Space.CONST and inst.type.scalar.bits == 64
            return Role.FROM_HOST if from_host else Role.UNKNOWN
        if (base := self.base(inst)) is not None:
            return self.role(inst.args[base])
        role: Role | Space = Role.OFFSET
        for arg in inst.args[1:] if op is ops.SELECT else inst.args:
            role = _joined(role, self.role(arg))
        if op is ops.PHI or op is ops.SELECT or (op is ops.EXTRACT and role is Role.FROM_HOST):
            return role
        if op in _RESIZES and role in _NARROW_SPACES and inst.type.bits >= 32:
            return role
        if role is Role.MIXED or isinstance(role, Space):
            return Role.MIXED
        if inst.type.bits == 64 and self._may_rebuild_address(inst):
            return Role.UNKNOWN
        return Role.OFFSET if role is Role.OFFSET or op in _SCALING or _is_narrowed(inst) else Role.UNKNOWN

    def _may_rebuild_address(self, inst: Inst) -> bool:
        """It looks like scaling, but may join two halves of an address, round one, or strip a tag from it."""
        by = inst.args[1] if inst.op in _GROWING else None
        if isinstance(by, Const) and (by.bits >= 32 if inst.op is ops.SHL else abs(by.signed) >= 2**32):
            return True
        undone = _SHRINKING if inst.op in _GROWING else _GROWING if inst.op in _SHRINKING else ()
        return not _is_narrowed(inst) and any(
            isinstance(arg, Inst) and arg.op in undone and self.role(arg.args[0]) is not Role.OFFSET
            for arg in inst.args
        )


def _is_narrowed(inst: Inst) -> bool:
    """Too few bits are left for an address, as when two shifts extend an index's sign and scale it."""
    return inst.op in (ops.LSHR, ops.ASHR) and isinstance(by := inst.args[1], Const) and by.bits >= _NARROWING_SHIFT


def _takes_offset(base: Role | Space, offset: Role | Space) -> bool:
    if offset is Role.OFFSET:
        return base is not Role.OFFSET
    return isinstance(base, Space) and (offset is Role.FROM_HOST or offset is Role.UNKNOWN)
