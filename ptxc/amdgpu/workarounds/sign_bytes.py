"""Where bytes are packed into a word, one that holds copies of a sign can become zero or another byte.

The rule that makes `v_perm_b32` takes an arithmetic shift for a logical one (llvm-project#198708). Extensions and
divisions can become such shifts. So the result of each is hidden if its bytes go on to be joined with others.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from .values import FLAGS, TYPE, VALUE, Values

if TYPE_CHECKING:
    from ptxc.targets import Target

_SHIFT = re.compile(
    rf"^  (?P<name>{VALUE}) = (?:ashr {FLAGS}(?=[^,]*, (?:8|16|24|32|40|48|56|<|splat)\b)|sdiv {FLAGS}(?=[^,]*, [^%]))"
    rf"(?P<type>{TYPE}) .*\n",
    re.MULTILINE,
)
_EXTENSION = re.compile(rf"^  (?P<name>{VALUE}) = sext (?:<\d+ x )?i(?:8|16)\b.* to (?P<type>{TYPE}).*\n", re.MULTILINE)
_MOVES = frozenset(("and", "shl", "lshr", "ashr", "trunc", "zext", "sext", "bitcast", "freeze", "extractelement"))
_JOINS = frozenset(("or", "insertelement", "shufflevector"))
_DISJOINT_JOINS = frozenset(("add", "xor"))  # these become `or` once some bits are known to be zero
_PERMUTES = re.compile(r"@llvm\.(?:fsh[lr]|bswap|amdgcn\.perm)\b")
_NARROW = re.compile(r"(?:<\d+ x )?(?:i8|i16|half|bfloat)\b")  # neighbouring stores are merged


def hide_signs(function: str, target: Target) -> str:
    values = Values(function, "sign")

    def is_joined(name: str) -> bool:
        return any(
            user.opcode in _JOINS
            or (user.opcode in _DISJOINT_JOINS and value != name)
            or (user.opcode == "call" and _PERMUTES.search(user.rest))
            or (user.opcode == "store" and _NARROW.match(user.rest))
            for value in values.derived_from([name], lambda user: user.opcode in _MOVES)
            for user in values.users.get(value, ())
        )

    def edit(line: re.Match[str]) -> str:
        return values.with_hidden_result(line) if is_joined(line["name"]) else line[0]

    return _EXTENSION.sub(edit, _SHIFT.sub(edit, function))
