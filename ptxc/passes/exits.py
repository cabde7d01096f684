"""`exit` to returns.

AMD's `s_endpgm` ends a whole wave, so a thread can only end by returning from its kernel. A device function that may
exit returns a flag beside its result, and its callers return at once when the flag is set.
"""

from __future__ import annotations

from ptxc.ir import I1, VOID, Builder, Const, Function, Inst, Module, Type, Value, ops
from ptxc.ir.analysis.references import References
from ptxc.ir.rewrite import rewrite
from ptxc.ir.types import struct
from ptxc.options import Options
from ptxc.targets import Target


def run(module: Module, target: Target, options: Options) -> None:
    exiting = [f for f in module.functions if any(block.insts[-1].op is ops.EXIT for block in f.blocks)]
    flagged = _functions_to_flag(module, [function for function in exiting if not function.is_kernel])
    for function in module.functions if flagged else exiting:
        _Exits(function, flagged).expand()


def _functions_to_flag(module: Module, exiting: list[Function]) -> set[Function | None]:
    """None stands for the targets of indirect calls, which must all agree."""
    if not exiting:
        return set()
    references = References(module)
    callers = references.reaching(exiting)
    indirect = any(function in callers for function in references.address_taken)
    if indirect:
        callers = references.reaching([*exiting, *references.address_taken])
    flagged: set[Function | None] = {f for f in callers if isinstance(f, Function) and not f.is_kernel}
    return flagged | {None} if indirect else flagged


def _with_flag(result: Type) -> Type:
    return struct(I1) if result is VOID else struct(I1, result)


class _Exits:
    def __init__(self, function: Function, flagged: set[Function | None]) -> None:
        self._function = function
        self._flagged = flagged
        self._result = function.result

    def expand(self) -> None:
        expansions = {ops.EXIT: self._exit, ops.CALL: self._call}
        if self._function in self._flagged:
            self._function.result = _with_flag(self._result)
            expansions[ops.RETURN] = self._return
        rewrite(self._function, expansions)

    def _exit(self, b: Builder, inst: Inst) -> Value | None:
        if self._function.is_kernel:
            b.terminate(ops.RETURN)
        else:
            unused = [] if self._result is VOID else [Const(self._result, 0)]
            b.terminate(ops.RETURN, [b.pack([Const(I1, 1), *unused], self._function.result)])
        return None

    def _return(self, b: Builder, inst: Inst) -> Value | None:
        b.terminate(ops.RETURN, [b.pack([Const(I1, 0), *inst.args], self._function.result)])
        return None

    def _call(self, b: Builder, inst: Inst) -> Value | None:
        callee, *args = inst.args
        if (callee if isinstance(callee, Function) else None) not in self._flagged:
            return inst
        returned = b.call(callee, _with_flag(inst.type), args)
        exited, following = b.new_block(), b.new_block()
        b.branch(b.extract(returned, 0), exited, following)
        b.block = exited
        self._exit(b, inst)
        b.block = following
        return None if inst.type is VOID else b.extract(returned, 1)
