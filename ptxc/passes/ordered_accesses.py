"""Atomic loads and stores, in the types that LLVM takes: integers of up to 64 bits.

A wider one, such as the 16-byte tile state of CUB's scans, becomes a volatile access between fences. That is one
instruction too, and it passes by the caches.
"""

from __future__ import annotations

from ptxc.ir import Builder, Inst, Module, Space, Type, Value, ops
from ptxc.ir.ops import Access
from ptxc.ir.rewrite import rewrite
from ptxc.ir.types import integer
from ptxc.options import Options
from ptxc.targets import Target

_WIDEST_ATOMIC_BITS = 64


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions:
        rewrite(function, {ops.ORDERED_LOAD: _load, ops.STORE: _store})


def _is_fine(type: Type, access: Access) -> bool:
    return access.ordering in ("weak", "volatile") or (type.kind != "vector" and type.bits <= _WIDEST_ATOMIC_BITS)


def _load(b: Builder, inst: Inst) -> Value:
    access: Access = inst.attrs
    if inst.args[0].type.space is Space.CONST:  # nothing writes there, and LLVM has no atomic load from it
        return b.load(inst.type, inst.args[0], access._replace(ordering="weak"))
    if _is_fine(inst.type, access):
        return inst
    if inst.type.bits <= _WIDEST_ATOMIC_BITS:
        return b.bitcast(b.load(integer(inst.type.bits), inst.args[0], access), inst.type)
    value = b.load(inst.type, inst.args[0], access._replace(ordering="volatile"))
    if access.ordering != "relaxed":
        b.fence("acquire", access.scope)
    return value


def _store(b: Builder, inst: Inst) -> Value | None:
    (address, value), access = inst.args, inst.attrs
    if _is_fine(value.type, access):
        return inst
    if value.type.bits <= _WIDEST_ATOMIC_BITS:
        b.store(address, b.as_bits(value), access)
        return None
    if access.ordering != "relaxed":
        b.fence("release", access.scope)
    b.store(address, value, access._replace(ordering="volatile"))
    return None
