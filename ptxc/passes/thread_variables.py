"""Module variables in local memory: old PTX declares them, and `alloca` takes its memory from one.

AMD has no fixed addresses there. So each kernel holds them in its frame, and passes their addresses down as arguments.
"""

from __future__ import annotations

from ptxc.ir import I8, Builder, Const, Function, Global, Module, Space, Value, ops
from ptxc.ir.analysis.references import References
from ptxc.ir.types import integer
from ptxc.ir.values import Argument
from ptxc.options import Options
from ptxc.targets import Target


def run(module: Module, target: Target, options: Options) -> None:
    for variable in [variable for variable in module.globals if variable.type.space is Space.LOCAL]:
        _pass_down(module, variable)
        module.globals.remove(variable)


def _pass_down(module: Module, variable: Global) -> None:
    references = References(module)
    users = references.reaching([variable])
    is_indirect = any(function in users for function in references.address_taken)
    if is_indirect:  # every target of an indirect call must take the same arguments
        users = references.reaching([variable, *references.address_taken])
    for function in filter(users.__contains__, module.functions):
        address = _allocate(function, variable) if function.is_kernel else _receive(function, variable)
        function.replace_uses({variable: address})
        for call in (inst for inst in function.insts() if inst.op is ops.CALL):
            if call.args[0] in users if isinstance(call.args[0], Function) else is_indirect:
                call.args.append(address)


def _allocate(kernel: Function, variable: Global) -> Value:
    entry = kernel.blocks[0]
    rest, entry.insts = entry.insts, []
    b = Builder(kernel, entry)
    address = b.alloca(I8, variable.size, variable.align)
    if variable.data:
        b.store(address, Const(integer(8 * len(variable.data)), int.from_bytes(variable.data, "little")))
    entry.insts += rest
    return address


def _receive(function: Function, variable: Global) -> Value:
    function.arguments.append(Argument(variable.type))
    return function.arguments[-1]
