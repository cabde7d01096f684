"""Hides from LLVM each sum that may land in another object or space: a rebased pointer, a relative offset.

Integer arithmetic alone would not do. Instruction selection finds a variable's address in it again.
"""

from __future__ import annotations

from ptxc.ir import I64, Builder, Inst, Module, Space, Value, ops
from ptxc.ir.analysis.address_flow import BARE, AddressFlow
from ptxc.ir.rewrite import rewrite
from ptxc.ir.types import integer

_SPACES = (Space.GLOBAL, Space.SHARED, Space.LOCAL)


def hide_far_sums(module: Module, flow: AddressFlow) -> None:
    for function in module.functions:
        far = {inst for inst in function.insts() if flow.may_leave_object(inst) and inst.type.bits in (32, 64)}

        def hide(b: Builder, inst: Inst, far: set[Inst] = far) -> Value:
            if inst not in far:
                return inst
            if inst.op is ops.PTRADD:
                return _far_pointer(b, inst, _only_space(inst, flow))
            return b.emit(ops.OPAQUE, inst.type, [b.emit(inst.op, inst.type, inst.args)])

        rewrite(function, {inst.op: hide for inst in far})


def _only_space(inst: Inst, flow: AddressFlow) -> Space:
    if inst.type.space is not Space.GENERIC:
        return inst.type.space
    objects = flow[inst].addresses & ~BARE
    return next((space for space in _SPACES if not objects & ~flow.in_space[space]), Space.GENERIC)


def _far_pointer(b: Builder, inst: Inst, space: Space) -> Value:
    base, offset = b.cast_space(inst.args[0], space), inst.args[1]
    if space is Space.GENERIC:  # as a pointer, LLVM would do the sum in the base's space
        start = b.cast(ops.PTRTOINT, base, I64)
        return b.cast(
            ops.INTTOPTR, b.emit(ops.OPAQUE, I64, [b.add(start, b.resize(offset, I64, signed=True))]), base.type
        )
    moved = b.ptradd(base, b.resize(offset, integer(base.type.bits), signed=True))
    # nvcc's optimiser takes C++'s pointer arithmetic to stay in its array, and only its back end does not.
    # `amdgpu/workarounds/far_pointers.py` hides this mark at the same point.
    return b.cast_space(b.intrinsic("strip.invariant.group", base.type, moved), inst.type.space)
