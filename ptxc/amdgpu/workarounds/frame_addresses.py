"""A uniform choice between addresses in a function's frame can pick the wrong one (llvm-project#193498).

The sums that make such an address go right before the instruction that reads it, and overwrite the scalar condition
code that a select is about to test. A hidden address is made earlier. A kernel's addresses are constants.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from .values import VALUE, Values

if TYPE_CHECKING:
    from ptxc.targets import Target

_VARIABLE = re.compile(rf"^  ({VALUE}) = alloca ", re.MULTILINE)
_SELECT = re.compile(rf"^  {VALUE} = select i1 .*", re.MULTILINE)
_OPERAND = re.compile(rf"(?<=, )(ptr(?: addrspace\(5\))?|i32|i64) ({VALUE})")
_KEEPS_ADDRESS = frozenset(
    ("getelementptr", "addrspacecast", "ptrtoint", "inttoptr", "trunc", "zext", "sext", "add", "freeze")
)


def hide_chosen_addresses(function: str, target: Target) -> str:
    if " = alloca " not in function or "amdgpu_kernel " in function.partition("@")[0]:
        return function
    values = Values(function, "frame")
    addresses = values.derived_from(_VARIABLE.findall(function), lambda user: user.opcode in _KEEPS_ADDRESS)

    def edit(select: re.Match[str]) -> str:
        lines = []

        def hide(operand: re.Match[str]) -> str:
            if operand[2] not in addresses:
                return operand[0]
            lines.append(values.hide(operand[1], operand[2], hidden := values.new_name()))
            return f"{operand[1]} {hidden}"

        edited = _OPERAND.sub(hide, select[0])
        return "".join(lines) + edited

    return _SELECT.sub(edit, function)
