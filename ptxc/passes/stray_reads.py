"""Gives some value to a read beside a local array or a constant table, as in `t[i] * (1 - f) + t[i + 1] * f`.

Programs make such reads and give them no weight, or test the index afterwards. Once LLVM has unrolled the loop it would
take the value for poison, and delete whatever is computed from it.
"""

from __future__ import annotations

from ptxc.ir import Builder, Const, Function, Global, Inst, Module, Space, Value, ops
from ptxc.ir.analysis.alias import origin
from ptxc.ir.rewrite import rewrite
from ptxc.options import Options
from ptxc.targets import Target


def run(module: Module, target: Target, options: Options) -> None:
    has_tables = any(variable.read_only for variable in module.globals)
    has_locals = any(inst.op is ops.ALLOCA for function in module.functions for inst in function.insts())
    for function in module.functions if has_tables or has_locals else ():
        if reads := {inst for inst in function.insts() if _may_stray(inst, function)}:

            def freeze(b: Builder, inst: Inst, reads: set[Inst] = reads) -> Value:
                if inst not in reads:
                    return inst
                return b.emit(ops.FREEZE, inst.type, [b.emit(inst.op, inst.type, inst.args, inst.attrs)])

            rewrite(function, {ops.LOAD: freeze, ops.ELEMENT: freeze})


def _may_stray(inst: Inst, function: Function) -> bool:
    if inst.op is ops.ELEMENT:
        return True
    if inst.op is not ops.LOAD or inst.type.kind == "pointer" or _is_within_object(inst):
        return False
    space, objects = origin(inst.args[0], function)
    if objects is None:
        return space in (Space.LOCAL, Space.CONST, Space.GENERIC)
    return any(each.type.space is Space.LOCAL or (isinstance(each, Global) and each.read_only) for each in objects)


def _is_within_object(load: Inst) -> bool:
    address, offset = load.args[0], 0
    while isinstance(address, Inst) and address.op is ops.PTRADD and isinstance(address.args[1], Const):
        offset += address.args[1].signed
        address = address.args[0]
    if not isinstance(address, Inst):
        return isinstance(address, Global) and 0 <= offset <= address.size - load.type.size
    if address.op is ops.ALLOCA:
        element, count = address.args
        return isinstance(count, Const) and 0 <= offset <= element.type.size * count.bits - load.type.size
    return address.op is ops.KERNEL_ARGUMENTS
