"""A choice can read a stale scalar condition code (llvm-project#215745).

Floats and the order of 64-bit integers are compared in the vector unit even where they are uniform. One `s_and` then
serves both a branch and a select on the result, and a late pass erases it as needless for the branch. So where
something else may make the same comparison, the branch gets one of its own, with a hidden operand.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from .values import FLAGS, VALUE, Instruction, Values

if TYPE_CHECKING:
    from ptxc.targets import Target

_COMPARISON = re.compile(
    rf"^  ({VALUE}) = (icmp {FLAGS}[su]\w+(?= i64)|fcmp {FLAGS}\w+) (i64|half|float|double) ({VALUE}), "
    r"(.+?)(?:, !.*)?$",
    re.MULTILINE,
)
_BRANCH = re.compile(rf"^  br i1 ({VALUE})", re.MULTILINE)
_CHOOSES = frozenset(("select", "zext", "sext", "uitofp", "sitofp"))
_COMPARES = re.compile(r"@llvm\.(?:[su]m(?:in|ax)|abs|[su]cmp|[su](?:add|sub)\.sat)\.")


def separate_branch_conditions(function: str, target: Target) -> str:
    comparisons = {name: rest for name, *rest in _COMPARISON.findall(function)}
    values = Values(function, "condition")

    def is_chosen_by(condition: str) -> bool:
        return any(user.opcode in _CHOOSES for user in values.users.get(condition, ()))

    def may_repeat(user: Instruction, right: str) -> bool:
        if user.name in comparisons:
            return right in comparisons[user.name][2:] and is_chosen_by(user.name)
        return bool(_COMPARES.search(user.rest)) and (right[0] != "%" or user in values.users[right])

    def edit(branch: re.Match[str]) -> str:
        if branch[1] not in comparisons:
            return branch[0]
        compare, type, left, right = comparisons[branch[1]]
        if not any(may_repeat(user, right) for user in values.users[left]):
            return branch[0]
        hidden, own = values.new_name(), values.new_name()
        return values.hide(type, left, hidden) + f"  {own} = {compare} {type} {hidden}, {right}\n  br i1 {own}"

    return _BRANCH.sub(edit, function)
