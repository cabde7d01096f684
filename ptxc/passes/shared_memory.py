"""Shared variables: one array for dynamic shared memory, and each kernel's total checked against the target's."""

from __future__ import annotations

from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import target as codes
from ptxc.ir import Function, Global, Module, Space, Value
from ptxc.ir.analysis.references import References
from ptxc.options import Options
from ptxc.targets import Target

_DYNAMIC_ALIGNMENT = 16  # what programs can count on from NVIDIA, whatever type they declare
_WIDEST_ACCESS = 16


def run(module: Module, target: Target, options: Options) -> None:
    shared = [variable for variable in module.globals if variable.type.space is Space.SHARED]
    for variable in shared:
        if variable.size >= _WIDEST_ACCESS:  # LLVM would place it so anyway, but too late to merge accesses
            variable.align = max(variable.align, _WIDEST_ACCESS)
    _merge_dynamic(module, [variable for variable in shared if variable.size == 0])
    if sum(variable.size for variable in shared) > target.shared_bytes:
        references = References(module)
        for kernel in module.kernels:
            used = references.reached_from([kernel])
            needed = sum(variable.size for variable in shared if variable in used)
            if needed > target.shared_bytes:
                module.report(kernel, too_much_shared_memory(kernel, needed, target))


def too_much_shared_memory(kernel: Function, needed: int, target: Target) -> Diagnostic:
    message = f"this kernel needs {needed} bytes of shared memory, but {target.name} has {target.shared_bytes}"
    return Diagnostic.at(codes.SHARED_MEMORY, message, kernel.span, help="use smaller tiles or fewer stages")


def _merge_dynamic(module: Module, arrays: list[Global]) -> None:
    """They all start at one address, but LLVM takes two variables never to overlap."""
    if not arrays:
        return
    kept, *others = arrays
    kept.align = max(_DYNAMIC_ALIGNMENT, *(array.align for array in arrays))
    replacements: dict[Value, Value] = dict.fromkeys(others, kept)
    module.globals = [variable for variable in module.globals if variable not in replacements]
    for function in module.functions:
        function.replace_uses(replacements)
