"""Finds that a local variable only ever holds a copy of a kernel's parameter.

nvcc makes such a copy of a struct whose arrays are indexed at run time. If every store puts the parameter's own bytes
in their own places, then a load gets those bytes or reads what was never written, whatever the order.
"""

from __future__ import annotations

from typing import NamedTuple

from ptxc.ir import Const, Function, Inst, Space, Value, ops
from ptxc.ir.analysis.local_addresses import LocalVariable

ARGUMENTS_ALIGNMENT = 16
_DEEPEST = 6


class _Bytes(NamedTuple):
    """The low `size` bytes of a value are those of the kernel's arguments from `start` on."""

    start: int
    size: int


def place_of_original(kernel: Function, variable: LocalVariable) -> int | None:
    """Where the variable's first byte lies among the kernel's arguments."""
    if not kernel.parameters:
        return None
    offsets = kernel.parameter_offsets()
    places: dict[Value, int] = dict(zip(kernel.arguments, offsets, strict=True))
    starts = set()
    for store in (access for access in variable.accesses if access.op is ops.STORE):
        address, value = store.args
        offset, source = variable.addresses[address], _bytes_of(value, places, _DEEPEST)
        if offset is None or source is None or source.size < value.type.size:
            return None
        starts.add(source.start - offset)
    end = offsets[-1] + kernel.parameters[-1].size
    if len(starts) != 1 or not 0 <= min(starts) <= end + -end % ARGUMENTS_ALIGNMENT - variable.size:
        return None
    return starts.pop()


def _bytes_of(value: Value, places: dict[Value, int], depth: int) -> _Bytes | None:
    if not isinstance(value, Inst) or not depth or value.type.scalar.bits % 8:
        return None
    op, size = value.op, value.type.size
    if op is ops.LOAD:
        return _loaded_bytes(value, places)
    if op is ops.PACK and value.type.kind == "vector":
        parts, step = [_bytes_of(member, places, depth - 1) for member in value.args], value.type.scalar.size
        start = parts[0].start if parts[0] else 0
        return _Bytes(start, size) if parts == [(start + at, step) for at in range(0, size, step)] else None
    if op is ops.EXTRACT and value.args[0].type.kind == "vector":
        skipped = value.attrs * size
    elif op is ops.BITCAST or (op in (ops.TRUNC, ops.ZEXT, ops.SEXT) and value.type.kind == "int"):
        skipped = 0
    elif op is ops.LSHR and value.type.kind == "int" and isinstance(by := value.args[1], Const) and by.bits % 8 == 0:
        skipped = by.bits // 8
    else:
        return None
    whole = _bytes_of(value.args[0], places, depth - 1)
    return whole and _Bytes(whole.start + skipped, min(whole.size - skipped, size))


def _loaded_bytes(load: Inst, places: dict[Value, int]) -> _Bytes | None:
    address, start = load.args[0], 0
    while isinstance(address, Inst) and address.op is ops.PTRADD and isinstance(address.args[1], Const):
        start += address.args[1].signed
        address = address.args[0]
    if isinstance(address, Inst) and address.op is ops.KERNEL_ARGUMENTS:
        return _Bytes(start, load.type.size)
    if address in places and address.type.space is Space.CONST:
        return _Bytes(places[address] + start, load.type.size)
    return None
