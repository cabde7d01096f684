"""Shows addresses as NVIDIA numbers them, to the kernels that can tell the difference.

There, no array starts below 1024, so 0 can end a list, and a generic address fits in 47 bits, which leaves room
for a tag. AMD marks shared and local addresses in bits 48 and 49. No memory moves: each address is translated where it
becomes an integer or is stored, and back again.
"""

from __future__ import annotations

from collections.abc import Sequence

from ptxc.ir import I16, I32, I64, Builder, Const, Function, Inst, Module, Space, Value, ops
from ptxc.ir.analysis.address_flow import BARE, AddressFlow
from ptxc.ir.analysis.references import References
from ptxc.ir.rewrite import rewrite
from ptxc.ir.types import pointer
from ptxc.passes.pointers.signed_addresses import orders_unsigned

_STARTS = {Space.SHARED: 1024, Space.LOCAL: 1 << 23}
# Where each space's address 0 appears: terabytes from where systems put programs, heaps and mappings.
_WINDOWS = {Space.SHARED: (0x400 << 32) + _STARTS[Space.SHARED], Space.LOCAL: (0x402 << 32) + _STARTS[Space.LOCAL]}
_APERTURE_BITS, _TOP_ADDRESS_BIT = 3 << 48, 1 << 40
_GENERIC = pointer(Space.GENERIC)


def depends_on_numbering(function: Function, flow: AddressFlow) -> bool:
    """Its comparisons of two addresses must have been made signed."""
    for inst in function.insts():
        if (_may_handle_tag(inst) and any(map(flow.may_be_narrow, inst.args))) or _may_handle_top_half(inst, flow):
            return True
        if (orders_unsigned(inst) or _tests_for_zero(inst)) and any(flow[arg].addresses & BARE for arg in inst.args):
            return True
        if _divides_bare_address(inst, flow):
            return True
    return False


def _divides_bare_address(inst: Inst, flow: AddressFlow) -> bool:
    """One that stands before address 0 would count as a huge number."""
    if inst.op not in (ops.LSHR, ops.UDIV, ops.UREM):
        return False
    return bool(flow[inst.args[0]].addresses & BARE) and flow.is_address(inst.args[0])


def _tests_for_zero(inst: Inst) -> bool:
    return inst.op is ops.ICMP and any(isinstance(arg, Const) and not arg.bits for arg in inst.args)


def _may_handle_tag(inst: Inst) -> bool:
    """Whether it may keep an address's low bits and lose the aperture's, or read those as part of a tag."""
    if inst.type is not I64:
        return False
    if inst.op is ops.AND:
        masks = [arg.bits for arg in inst.args if isinstance(arg, Const)]
        return not masks or bool(masks[0] & _TOP_ADDRESS_BIT and ~masks[0] & _APERTURE_BITS)
    if inst.op in (ops.SHL, ops.LSHR, ops.ASHR) and isinstance(by := inst.args[1], Const):
        return by.bits in (range(15, 24) if inst.op is ops.SHL else range(47, 50))
    if inst.op in (ops.UDIV, ops.UREM) and isinstance(by := inst.args[1], Const):
        return _TOP_ADDRESS_BIT < by.bits <= _APERTURE_BITS
    return False


def _may_handle_top_half(inst: Inst, flow: AddressFlow) -> bool:
    """The same for a generic address that is kept in pieces of 32 or 16 bits."""
    if inst.op is ops.STORE:
        return inst.args[1].type is I16 and flow.may_overwrite_narrow(inst)
    if inst.op is ops.AND and inst.type is I32:
        masks = [arg.bits << 32 for arg in inst.args if isinstance(arg, Const)]
        if not any(mask & _TOP_ADDRESS_BIT and ~mask & _APERTURE_BITS for mask in masks):
            return False
    elif inst.type is not I16 or inst.op not in (ops.TRUNC, ops.EXTRACT):
        return False
    return any(flow.may_be_narrow(arg) and not flow[arg].addresses & BARE for arg in inst.args)


def renumber(module: Module, dependent: Sequence[Function]) -> None:
    expansions = {
        **{ops.PTRTOINT: _to_number, ops.INTTOPTR: _to_pointer, ops.SPECIAL: _special},
        **{ops.LOAD: _load, ops.ORDERED_LOAD: _load, ops.STORE: _store},
    }
    for function in References(module).sharing_code(dependent, module.functions):
        rewrite(function, expansions)


def _aperture(b: Builder, space: Space) -> Value:
    return b.cast(ops.PTRTOINT, b.cast_space(Const(pointer(space), 0), Space.GENERIC), I64)


def _translated(b: Builder, number: Value) -> Value:
    """Each aperture changes places with its window, so any bits survive the way there and back."""
    result = number
    for space, start in _WINDOWS.items():
        places = (_aperture(b, space), Const(I64, start))
        for source, target in (places, places[::-1]):
            offset = b.sub(number, source)
            result = b.select(b.icmp("ult", b.add(offset, 1 << 31), 1 << 32), b.add(target, offset), result)
    return result


def _shown(b: Builder, address: Value) -> Value:
    return _translated(b, b.cast(ops.PTRTOINT, address, I64))


def _meant(b: Builder, number: Value) -> Value:
    return b.cast(ops.INTTOPTR, _translated(b, b.resize(number, I64)), _GENERIC)


def _to_number(b: Builder, inst: Inst) -> Value:
    address = inst.args[0]
    if start := _STARTS.get(address.type.space):
        return b.add(b.cast(ops.PTRTOINT, address, inst.type), start)
    return b.resize(_shown(b, address), inst.type) if address.type is _GENERIC else inst


def _to_pointer(b: Builder, inst: Inst) -> Value:
    if start := _STARTS.get(inst.type.space):
        return b.ptradd(b.cast(ops.INTTOPTR, inst.args[0], inst.type), -start)
    return _meant(b, inst.args[0]) if inst.type is _GENERIC else inst


def _special(b: Builder, inst: Inst) -> Value:
    return b.add(b.special(inst.attrs), _STARTS[Space.SHARED]) if inst.attrs == "reserved_smem_offset_1" else inst


def _load(b: Builder, inst: Inst) -> Value:
    return _meant(b, b.load(I64, inst.args[0], inst.attrs)) if inst.type is _GENERIC else inst


def _store(b: Builder, inst: Inst) -> Value:
    if inst.args[1].type is _GENERIC:
        inst.args[1] = _shown(b, inst.args[1])
    return inst
