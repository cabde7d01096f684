"""Aligns a shared array whose addresses are swizzled with xor as NVIDIA's GPUs do, whatever it declares.

There, a kernel's only array starts at a multiple of 1024. Here, ptxc's own bytes may come before it.
"""

from __future__ import annotations

from ptxc.ir import Module, Space, ops
from ptxc.ir.analysis.address_flow import AddressFlow
from ptxc.ir.analysis.references import References

_FIRST_ALIGNMENT = 1024


def align_swizzled_arrays(module: Module, flow: AddressFlow) -> None:
    swizzled = 0
    for function in module.functions:
        for inst in function.insts():
            if inst.op is ops.XOR:
                swizzled |= flow[inst].addresses
    if not swizzled & flow.in_space[Space.SHARED]:
        return
    references = References(module)
    for kernel in module.kernels:
        used = references.reached_from([kernel])
        arrays = [variable for variable in module.globals if variable.type.space is Space.SHARED and variable in used]
        if len({flow[array].addresses for array in arrays}) == 1 and flow[arrays[0]].addresses & swizzled:
            for array in arrays:
                array.align = max(array.align, _FIRST_ALIGNMENT)
