"""Variables that a launcher may move elsewhere: code finds each through a pointer, which starts out at its own storage.

A program's runtime moves a `__managed__` variable to memory that the host reaches too. It also moves the buffers of
`printf` and `assert`, so that all the modules on a device share one, and their output keeps its order.
"""

from __future__ import annotations

from ptxc.ir import Builder, Function, Global, Module, Relocation, Space, Value
from ptxc.ir.ops import Access
from ptxc.objects.note import POINTER_PREFIX, is_message_buffer
from ptxc.options import Options
from ptxc.targets import Target

_POINTER_BYTES = 8


def run(module: Module, target: Target, options: Options) -> None:
    movable = [variable for variable in module.globals if variable.is_managed or is_message_buffer(variable.name)]
    if not movable:
        return
    for holder in module.globals:
        if any(relocation.symbol in movable for relocation in holder.relocations):
            holder.read_only = False  # the launcher rewrites the address
    pointers = {variable: _pointer_to(variable) for variable in movable}
    module.globals += pointers.values()
    for function in module.functions:
        _load_addresses(function, pointers)


def _pointer_to(variable: Global) -> Global:
    pointer = Global(POINTER_PREFIX + variable.name, Space.CONST, _POINTER_BYTES, _POINTER_BYTES, variable.span)
    pointer.relocations.append(Relocation(0, variable, generic=False))
    return pointer


def _load_addresses(function: Function, pointers: dict[Global, Global]) -> None:
    used = {arg for inst in function.insts() for arg in inst.args}
    entry = function.blocks[0]
    rest, entry.insts = entry.insts, []
    b = Builder(function, entry)
    addresses: dict[Value, Value] = {
        variable: b.load(variable.type, pointer, Access(_POINTER_BYTES, invariant=True))
        for variable, pointer in pointers.items()
        if variable in used
    }
    entry.insts += rest
    function.replace_uses(addresses)
