"""Leaves room for a store just past a local array, as in `best[j + 1] = best[j]` on a list that is full.

Programs make such stores and never read them back. LLVM would take the whole array for poison if it keeps it in
registers, and in scratch memory the store would land on what comes next, which is not what does on NVIDIA.
"""

from __future__ import annotations

from ptxc.ir import I32, Const, Function, Module, Value, ops
from ptxc.ir.analysis.local_addresses import LocalVariable, accessed_value, local_variables
from ptxc.options import Options
from ptxc.targets import Target

_WIDEST_STORE = 16


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions:
        if slots := [inst for inst in function.blocks[0].insts if inst.op is ops.ALLOCA]:
            safe = {variable.slot for variable in local_variables(function) if _is_stored_within(variable)}
            safe_or_copied = _whole_copies(function) | safe
            for slot in slots:
                element, count = slot.args
                if slot not in safe_or_copied and isinstance(count, Const) and count.bits > 1:
                    # An array of bytes may hold anything, and only its alignment tells how wide.
                    spare = min(slot.attrs, _WIDEST_STORE) if element.type.size == 1 else 1
                    slot.args[1] = Const(I32, count.bits + spare)


def _whole_copies(function: Function) -> set[Value]:
    """LLVM reads the original in place of a copy, but only if the two have one size."""
    return {inst.args[0] for inst in function.insts() if inst.op is ops.EFFECT_INTRINSIC and inst.attrs == "memcpy"}


def _is_stored_within(variable: LocalVariable) -> bool:
    stores = ((variable.addresses[each.args[0]], each) for each in variable.accesses if each.op is ops.STORE)
    return all(at is not None and at + accessed_value(store).type.size <= variable.size for at, store in stores)
