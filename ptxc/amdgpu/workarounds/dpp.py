"""LLVM merges a DPP move into the instruction that reads it, and takes the move to apply to that one's first source.

In `v_subrev` and the shifts, the hardware applies it to the second (llvm-project#216835), and LLVM itself may swap the
sources afterwards (#218393). So the result is hidden, except in a reduction's step, `x + move(x)` and its like, where
neither matters.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from .values import TYPE, VALUE, Instruction, Values

if TYPE_CHECKING:
    from ptxc.targets import Target

_MOVE = re.compile(
    rf"^  (?P<name>{VALUE}) = .*@llvm\.amdgcn\.update\.dpp\.\w+\((?P<type>{TYPE}) [^,]+, {TYPE} (?P<source>[^,]+),.*\n",
    re.MULTILINE,
)
_COMMUTES = frozenset(("add", "and", "or", "xor", "fadd", "fmul"))
_EXTREME = re.compile(r"@llvm\.(?:[su]m(?:in|ax)|m(?:in|ax)(?:num|imum|imumnum))\.")
_COPY = re.compile(rf"^  ({VALUE}) = (?:bitcast \w+ |.*@llvm\.canonicalize\.\w+\(\w+ )({VALUE})", re.MULTILINE)


def hide_moves(function: str, target: Target) -> str:
    if "@llvm.amdgcn.update.dpp" not in function:
        return function
    values, copies = Values(function, "dpp"), dict(_COPY.findall(function))

    def original(value: str) -> str:
        while value in copies:
            value = copies[value]
        return value

    def only_reduces(user: Instruction, pair: set[str]) -> bool:
        if user.name in copies:
            return all(only_reduces(next_user, pair) for next_user in values.users.get(user.name, ()))
        commutes = user.opcode in _COMMUTES or bool(_EXTREME.search(user.rest))
        return commutes and set(map(original, re.findall(VALUE, user.rest))) == pair

    def edit(move: re.Match[str]) -> str:
        pair = {move["name"], original(move["source"])}
        is_safe = all(only_reduces(user, pair) for user in values.users.get(move["name"], ()))
        return move[0] if is_safe else values.with_hidden_result(move)

    return _MOVE.sub(edit, function)
