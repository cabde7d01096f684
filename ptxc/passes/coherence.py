"""Keeps LLVM from reading stale global memory in a kernel whose threads pass data through it.

LLVM reads through the scalar cache, which no fence invalidates, wherever it sees no store on the way to a uniform load.
Another thread's store it does not see (llvm-project#219991). So in such a kernel every acquire is followed by
something that LLVM takes to write all memory, and the buffers that are written lose two promises that programs
break and get away with: `__restrict__`, and that `ld.global.nc` reads what never changes.

Any other kernel loses the second promise where it may write through the very pointer, as when it reads an element
with `__ldg` and then clears it. LLVM would move the load past the store.
"""

from __future__ import annotations

from collections.abc import Callable

from ptxc.ir import VOID, Builder, Function, Inst, Module, Space, Value, ops
from ptxc.ir.analysis.alias import Origin, origin, written_address
from ptxc.ir.analysis.cfg import block_successors, reachable
from ptxc.ir.analysis.references import References
from ptxc.ir.rewrite import rewrite
from ptxc.options import Options
from ptxc.targets import Target

_ORDERED = (ops.FENCE, ops.ORDERED_LOAD, ops.ATOMIC)
_GLOBAL = (Space.GLOBAL, Space.GENERIC)


def run(module: Module, target: Target, options: Options) -> None:
    ordered = {function: _ordering_global_memory(function) for function in module.functions}
    reading = {function for function in module.functions if any(map(_is_invariant_load, function.insts()))}
    if not any(ordered.values()) and not reading:
        return
    references = References(module)
    exposed: dict[Function, None] = {}
    for kernel in module.kernels:
        functions = [symbol for symbol in references.reached_from([kernel]) if isinstance(symbol, Function)]
        scopes = {inst.attrs.scope for function in functions for inst in ordered[function]}
        if not scopes and reading.isdisjoint(functions):
            continue
        writes = [written for function in functions for written in _writes(function)]
        if is_shared := bool(scopes and writes) or bool(scopes & {"gpu", "sys"}):
            exposed.update(dict.fromkeys(functions))
            _drop_restrict(kernel, writes)
        for function in reading.intersection(functions):
            _drop_invariance(function, set(writes), Origin.may_overlap if is_shared else _may_be_one_pointer)
    acquires = {inst for function in exposed for inst in ordered[function] if inst.attrs.ordering != "release"}
    for function in exposed:
        rewrite(function, dict.fromkeys(_ORDERED, lambda b, inst: _with_clobber(b, inst) if inst in acquires else inst))


def _ordering_global_memory(function: Function) -> list[Inst]:
    """Its acquires and releases. A warp has nothing to acquire from itself before any of it can have written."""
    found = {inst: block for block in function.blocks for inst in block.insts if _orders(inst)}
    if not function.is_kernel or not any(inst.attrs.scope == "warp" for inst in found):
        return list(found)
    writers = (block for block in function.blocks if any(i.op is ops.CALL or _may_write(i) for i in block.insts))
    after_write = reachable(writers, block_successors)
    return [
        inst
        for inst, block in found.items()
        if inst.attrs.scope != "warp" or inst.attrs.ordering == "release" or block in after_write
    ]


def _orders(inst: Inst) -> bool:
    if inst.op is ops.FENCE:
        return bool(inst.attrs.orders_global)
    return inst.op in _ORDERED and inst.attrs.ordering in ("acquire", "release", "acq_rel", "sc")


def _may_write(inst: Inst) -> bool:
    return (address := written_address(inst)) is not None and address.type.space in _GLOBAL


def _writes(function: Function) -> list[Origin]:
    origins = (origin(inst.args[0], function) for inst in function.insts() if _may_write(inst))
    return [written for written in origins if written.space in _GLOBAL]


def _drop_restrict(kernel: Function, writes: list[Origin]) -> None:
    for index, argument in enumerate(kernel.arguments):
        if any(written.objects is None or argument in written.objects for written in writes):
            kernel.parameters[index] = kernel.parameters[index]._replace(restrict=False)


def _is_invariant_load(inst: Inst) -> bool:
    return inst.op is ops.LOAD and inst.attrs.invariant and inst.args[0].type.space in _GLOBAL


def _may_be_one_pointer(read: Origin, written: Origin) -> bool:
    return read.objects is None or written.objects is None or not read.objects.isdisjoint(written.objects)


def _drop_invariance(function: Function, writes: set[Origin], conflict: Callable[[Origin, Origin], bool]) -> None:
    for inst in filter(_is_invariant_load, function.insts()):
        read = origin(inst.args[0], function)
        inst.attrs = inst.attrs._replace(invariant=not any(conflict(read, written) for written in writes))


def _with_clobber(b: Builder, inst: Inst) -> Value:
    result = b.emit(inst.op, inst.type, inst.args, inst.attrs)
    b.emit(ops.CLOBBER, VOID, [])
    return result
