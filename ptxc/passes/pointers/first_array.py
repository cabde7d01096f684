"""Aligns a shared array as NVIDIA's GPUs do, whatever it declares, if its addresses are swizzled or rounded.

There, a kernel's only array starts at a multiple of 1024. Here, ptxc's own bytes may come before it.
"""

from __future__ import annotations

from ptxc.ir import Const, Inst, Module, Space, ops
from ptxc.ir.analysis.address_flow import AddressFlow
from ptxc.ir.analysis.references import References

_FIRST_ALIGNMENT, _USUAL_ALIGNMENT = 1024, 16


def align_first_arrays(module: Module, flow: AddressFlow) -> None:
    examined = 0
    for function in module.functions:
        for inst in function.insts():
            for arg in inst.args if _reads_alignment(inst) else ():
                examined |= flow[arg].addresses
    if not examined & flow.in_space[Space.SHARED]:
        return
    references = References(module)
    for kernel in module.kernels:
        used = references.reached_from([kernel])
        arrays = [variable for variable in module.globals if variable.type.space is Space.SHARED and variable in used]
        if len({flow[array].addresses for array in arrays}) == 1 and flow[arrays[0]].addresses & examined:
            for array in arrays:
                array.align = max(array.align, _FIRST_ALIGNMENT)


def _reads_alignment(inst: Inst) -> bool:
    """Whether its result may depend on more of an address's low bits than any array has clear."""
    if inst.op not in (ops.AND, ops.OR, ops.XOR, ops.UREM):
        return False
    return not any(isinstance(arg, Const) and -_USUAL_ALIGNMENT <= arg.signed < _USUAL_ALIGNMENT for arg in inst.args)
