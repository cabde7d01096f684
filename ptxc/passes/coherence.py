"""Keeps LLVM from reading stale global memory in a kernel whose threads pass data through it.

LLVM reads through the scalar cache, which no fence invalidates, wherever it sees no store on the way to a uniform load.
Another thread's store it does not see (llvm-project#219991). So in such a kernel every acquire is followed by
something that LLVM takes to write all memory, and `__restrict__` is dropped from the buffers that are written.
"""

from __future__ import annotations

from ptxc.ir import VOID, Builder, Function, Inst, Module, Space, Value, ops
from ptxc.ir.analysis.alias import Origin, origin
from ptxc.ir.analysis.references import References
from ptxc.ir.rewrite import rewrite
from ptxc.options import Options
from ptxc.targets import Target

_ORDERED = (ops.FENCE, ops.ORDERED_LOAD, ops.ATOMIC)
_GLOBAL = (Space.GLOBAL, Space.GENERIC)


def run(module: Module, target: Target, options: Options) -> None:
    scopes = {
        function: {inst.attrs.scope for inst in function.insts() if _acquires(inst)} for function in module.functions
    }
    if not any(scopes.values()):
        return
    references = References(module)
    exposed: dict[Function, None] = {}
    for kernel in module.kernels:
        functions = [symbol for symbol in references.reached_from([kernel]) if isinstance(symbol, Function)]
        acquired = {scope for function in functions for scope in scopes[function]}
        writes = [written for function in functions for written in _writes(function)] if acquired else []
        if writes or acquired & {"gpu", "sys"}:
            exposed.update(dict.fromkeys(functions))
            _drop_restrict(kernel, writes)
    for function in exposed:
        rewrite(function, dict.fromkeys(_ORDERED, _clobber_after))


def _acquires(inst: Inst) -> bool:
    return inst.op in _ORDERED and inst.attrs.ordering in ("acquire", "acq_rel", "sc")


def _writes(function: Function) -> list[Origin]:
    addresses = (inst.args[0] for inst in function.insts() if inst.op is ops.STORE or inst.op is ops.ATOMIC)
    origins = (origin(address, function) for address in addresses if address.type.space in _GLOBAL)
    return [written for written in origins if written.space in _GLOBAL]


def _drop_restrict(kernel: Function, writes: list[Origin]) -> None:
    for index, argument in enumerate(kernel.arguments):
        if any(written.objects is None or argument in written.objects for written in writes):
            kernel.parameters[index] = kernel.parameters[index]._replace(restrict=False)


def _clobber_after(b: Builder, inst: Inst) -> Value:
    if not _acquires(inst):
        return inst
    result = b.emit(inst.op, inst.type, inst.args, inst.attrs)
    b.emit(ops.CLOBBER, VOID, [])
    return result
