"""Shared variables: one array for dynamic shared memory, and each kernel's total checked against the target's."""

from __future__ import annotations

from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import target as codes
from ptxc.ir import I32, Builder, Function, Global, Inst, Module, Space, Value, ops
from ptxc.ir.analysis.references import References
from ptxc.ir.rewrite import rewrite
from ptxc.options import Options
from ptxc.targets import Target

_DYNAMIC_ALIGNMENT = 16  # what programs can count on from NVIDIA, whatever type they declare
_WIDEST_ACCESS = 16
_OWN_PREFIX = "ptxc."  # no name in PTX or CUDA has a dot


def run(module: Module, target: Target, options: Options) -> None:
    _give_origin(module)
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


def _give_origin(module: Module) -> None:
    """A kernel with no shared variable finds its dynamic memory at 0, though ptxc's and LLVM's own bytes come first."""
    converting = [function for function in module.functions if any(map(_makes_shared_pointer, function.insts()))]
    if not converting:
        return
    references = References(module)
    declared = [v for v in module.globals if v.type.space is Space.SHARED and not v.name.startswith(_OWN_PREFIX)]
    with_address, with_variable = references.reaching(converting), references.reaching(declared)
    kernels = [kernel for kernel in module.kernels if kernel in with_address and kernel not in with_variable]
    if not kernels:
        return
    origin = Global(f"{_OWN_PREFIX}dynamic_shared", Space.SHARED, 0, _DYNAMIC_ALIGNMENT)
    module.globals.append(origin)

    def to_pointer(b: Builder, inst: Inst) -> Value:
        return b.ptradd(origin, b.resize(inst.args[0], I32)) if _makes_shared_pointer(inst) else inst

    def to_number(b: Builder, inst: Inst) -> Value:
        if not _shows_shared_address(inst):
            return inst
        return b.sub(*(b.cast(ops.PTRTOINT, address, inst.type) for address in (inst.args[0], origin)))

    concerned = [function for function in module.functions if any(map(_shows_shared_address, function.insts()))]
    for function in references.sharing_code(kernels, [*converting, *concerned]):
        rewrite(function, {ops.INTTOPTR: to_pointer, ops.PTRTOINT: to_number})


def _makes_shared_pointer(inst: Inst) -> bool:
    return inst.op is ops.INTTOPTR and inst.type.space is Space.SHARED


def _shows_shared_address(inst: Inst) -> bool:
    return inst.op is ops.PTRTOINT and inst.args[0].type.space is Space.SHARED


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
