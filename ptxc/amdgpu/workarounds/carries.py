"""Instruction selection can lose a carry.

It turns `(p + q) + 0 + carry` into `p + q + carry` even where the carry out is used, which is then wrong if `p + q`
wrapped; likewise for differences, and for the upper half of a 64-bit value. A carry out is used by the overflow
intrinsics, and by comparisons that LLVM recognises as tests for one. So a copy that LLVM cannot see through goes on
the intrinsics' operands, and on the sum that such a comparison reads.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ptxc.targets import Target

_INTEGER = r"i32|i64|<\d+ x i(?:32|64)>"
_OPERAND = r"([^,\n]+)"
_ARITHMETIC = re.compile(rf"^  (%\S+) = (add|sub|xor) (?:n[us]w )*(?:{_INTEGER}) {_OPERAND}, {_OPERAND}", re.MULTILINE)
_COMPARISON = re.compile(rf"^  %\S+ = icmp (?:samesign )?(\w+) ({_INTEGER}) {_OPERAND}, {_OPERAND}", re.MULTILINE)
_INTRINSIC = re.compile(
    r"^  %\S+ = .*@llvm\.u(?:add|sub)\.(?:with\.overflow\.(?:v\d+)?i(?:32|64)|sat\.(?:v\d+)?i64)\(.*", re.M
)
_ARGUMENT = re.compile(rf"(?<=[( ])({_INTEGER}) (?:\w+ )*(%[^,)]+)")
_CHAIN_LINK = re.compile(r"^  (%\S+) = (?:zext i1 |extractvalue \{ i(?:32|64), i1 \} %\S+, 0)", re.MULTILINE)
_ONE, _ALL_ONES = ("1", "splat (i64 1)"), ("-1", "splat (i32 -1)", "splat (i64 -1)")


def hide_sums(function: str, target: Target) -> str:
    return _Function(function).edited()


class _Function:
    def __init__(self, text: str) -> None:
        self._text = text
        self._copies = 0
        self._arithmetic = {name: rest for name, *rest in _ARITHMETIC.findall(text)}
        self._incremented = {left for op, left, right in self._arithmetic.values() if op == "add" and right in _ONE}

    def edited(self) -> str:
        text = _COMPARISON.sub(self._edit_comparison, self._text)
        if "@llvm.uadd." in text or "@llvm.usub." in text:
            links = set(_CHAIN_LINK.findall(text))  # these make a chain one instruction a word, and hold no plain sum
            text = _INTRINSIC.sub(lambda call: self._edit_intrinsic(call[0], links), text)
        return text

    def _edit_comparison(self, found: re.Match[str]) -> str:
        predicate, type, left, right = found.groups()
        for group, value, other in ((3, left, right), (4, right, left)):
            if self._tests_carry(predicate, type, value, other):
                copy, line = self._copy(type, value)
                start, end = (position - found.start() for position in found.span(group))
                return line + found[0][:start] + copy + found[0][end:]
        return found[0]

    def _tests_carry(self, predicate: str, type: str, value: str, other: str) -> bool:
        op, left, right = self._arithmetic.get(value, ("", "", ""))
        if predicate[0] == "u":
            return right in _ALL_ONES if op == "xor" else other in (left, right)
        if predicate[0] == "s" or "i64" not in type:
            return False
        wraps_to_zero = op == "add" and right in _ONE and other in ("0", "zeroinitializer")
        return wraps_to_zero or (value in self._incremented and other in _ALL_ONES)

    def _edit_intrinsic(self, call: str, links: set[str]) -> str:
        lines = []

        def hide(argument: re.Match[str]) -> str:
            if argument[2] in links:
                return argument[0]
            copy, line = self._copy(argument[1], argument[2])
            lines.append(line)
            return f"{argument[1]} {copy}"

        call = _ARGUMENT.sub(hide, call)
        return "".join(lines) + call

    def _copy(self, type: str, value: str) -> tuple[str, str]:
        """Its name, and its line. Outside a pixel shader this intrinsic is a plain copy."""
        self._copies += 1
        name = f"%unseen.{self._copies}"
        return name, f"  {name} = call {type} @llvm.amdgcn.softwqm({type} {value})\n"
