"""`isspacep`. AMD's generic space has windows for shared and local memory; constant memory is global memory."""

from __future__ import annotations

import functools

from ptxc.ir import I1, I64, Builder, Const, Inst, Module, Space, Value, ops
from ptxc.ir.rewrite import rewrite
from ptxc.ir.types import pointer
from ptxc.options import Options
from ptxc.targets import Target

_WINDOWS = {"SHARED": "amdgcn.is.shared", "LOCAL": "amdgcn.is.private"}
_BEFORE_ARRAYS = 1 << 30  # a pointer that stands before the first array lies below the window


def run(module: Module, target: Target, options: Options) -> None:
    def expand(b: Builder, inst: Inst) -> Value:
        return _in_space(b, module, inst.args[0], inst.attrs)

    for function in module.functions:
        rewrite(function, {ops.IN_SPACE: expand})


def _in_space(b: Builder, module: Module, address: Value, space: str) -> Value:
    if space in _WINDOWS:
        return b.intrinsic(_WINDOWS[space], I1, b.ptradd(address, _BEFORE_ARRAYS))
    if space == "PARAM":
        kernel = b.function
        size = kernel.parameter_offsets()[-1] + kernel.parameters[-1].size if kernel.parameters else 0
        return _within(b, address, b.emit(ops.KERNEL_ARGUMENTS, pointer(Space.CONST), []), size)
    if space == "CONST":
        tests = [_within(b, address, v, v.size) for v in module.globals if v.type.space is Space.CONST]
        return functools.reduce(b.or_, tests) if tests else Const(I1, 0)
    return b.not_(functools.reduce(b.or_, [_in_space(b, module, address, other) for other in (*_WINDOWS, "CONST")]))


def _within(b: Builder, address: Value, start: Value, size: int) -> Value:
    return b.icmp("ult", b.sub(b.cast(ops.PTRTOINT, address, I64), b.cast(ops.PTRTOINT, start, I64)), size)
