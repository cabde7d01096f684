"""Addresses are plain numbers on NVIDIA's GPUs. LLVM gets them as pointers, with only what is proved about them."""

from __future__ import annotations

from ptxc.ir import Module, ops
from ptxc.ir.analysis.address_flow import AddressFlow
from ptxc.options import Options
from ptxc.passes.pointers.far_sums import hide_far_sums
from ptxc.passes.pointers.first_array import align_first_arrays
from ptxc.passes.pointers.numbering import depends_on_numbering, renumber
from ptxc.passes.pointers.recovery import recover_pointers
from ptxc.passes.pointers.signed_addresses import make_addresses_signed
from ptxc.targets import Target


def run(module: Module, target: Target, options: Options) -> None:
    dependent = []
    if module.globals or any(inst.op is ops.ALLOCA for function in module.functions for inst in function.insts()):
        flow = AddressFlow(module)
        for function in module.functions:
            make_addresses_signed(function, flow)
        dependent = [function for function in module.functions if depends_on_numbering(function, flow)]
        align_first_arrays(module, flow)
        hide_far_sums(module, flow)
    recover_pointers(module)
    if dependent:
        renumber(module, dependent)
