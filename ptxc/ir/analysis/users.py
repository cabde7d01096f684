"""The def-use chains that values do not keep themselves."""

from __future__ import annotations

from collections import defaultdict

from ptxc.ir.module import Function
from ptxc.ir.values import Inst, Value


def users_of(function: Function) -> defaultdict[Value, list[Inst]]:
    """In the order of the blocks. An instruction is listed once for each operand that a value is."""
    users: defaultdict[Value, list[Inst]] = defaultdict(list)
    for block in function.blocks:
        for inst in block.insts:
            for arg in inst.args:
                users[arg].append(inst)
    return users
