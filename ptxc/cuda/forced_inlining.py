"""Bounds `__forceinline__`, which LLVM obeys at any size: functions that each call the next twice would never end."""

from __future__ import annotations

from ptxc.ir import Function, Module, ops
from ptxc.ir.analysis.cfg import reverse_postorder

_MOST_FORCED = 10_000  # instructions
_MOST_INLINED = 100_000


def limit_forced_inlining(module: Module) -> None:
    """A function that is too large, with all that is forced into it, is left to LLVM's judgement or stays a call."""
    if not any(function.inline == "always" for function in module.functions):
        return
    calls: dict[Function | None, list[Function]] = {function: _callees(function) for function in module.functions}
    calls[None] = module.functions  # a root above them all
    sizes: dict[Function, int] = {}
    for function in filter(None, reversed(reverse_postorder(None, lambda caller: calls.get(caller, [])))):
        forced = (sizes.get(callee, 0) for callee in calls.get(function, []) if callee.inline == "always")
        sizes[function] = sum(len(block.insts) for block in function.blocks) + sum(forced)
    for function, size in sizes.items():
        if function.inline == "always" and size > _MOST_FORCED:
            function.inline = None if size <= _MOST_INLINED else "never"


def _callees(function: Function) -> list[Function]:
    """One entry for each call."""
    targets = (inst.args[0] for inst in function.insts() if inst.op is ops.CALL)
    return [target for target in targets if isinstance(target, Function)]
