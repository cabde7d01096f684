"""Lets a pointer stand before its array, as in `for (p = last; p >= first; p--)`.

AMD's shared and local memory start at address 0, where NVIDIA's do not. Padding would take memory that a kernel may
need, so addresses there are signed instead. `amdgpu/workarounds/narrow_pointers.py` holds LLVM to the same rule.
"""

from __future__ import annotations

from ptxc.ir import I32, Function, Inst, ops
from ptxc.ir.analysis.address_flow import AddressFlow


def orders_unsigned(inst: Inst) -> bool:
    return (inst.op is ops.ICMP and inst.attrs[0] == "u") or (
        inst.op is ops.INTRINSIC and inst.attrs in ("umin", "umax")
    )


def make_addresses_signed(function: Function, flow: AddressFlow) -> None:
    for inst in function.insts():
        widens = inst.op is ops.ZEXT and inst.args[0].type is I32
        if not (widens or orders_unsigned(inst)) or not all(map(flow.may_be_narrow, inst.args)):
            continue
        if all(map(flow.is_address, inst.args)):
            if widens:
                inst.op = ops.SEXT
            else:
                inst.attrs = f"s{inst.attrs[1:]}"
