"""The instructions of one function of LLVM's printed text, and copies of their values that LLVM cannot see through."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from .blocks import NAME

VALUE = rf"%{NAME}"
TYPE = r"(?:<\d+ x \w+>|i\d+|half|bfloat|float|double)"
FLAGS = r"(?:(?:n[usn]\w+|exact|disjoint|samesign|contract|afn|arcp|reassoc|ninf|fast) )*"
_INSTRUCTION = re.compile(rf"^  (?:({VALUE}) = )?(?:tail )?(\w+) (.*)", re.MULTILINE)
_VALUE = re.compile(VALUE)
_VECTOR = re.compile(r"<(\d+) x (\w+)>")
_IN_A_REGISTER = ("i16", "i32", "i64", "half", "float", "double", "ptr", "ptr addrspace(5)")


class Instruction(NamedTuple):
    name: str  # with its `%`, or "" if there is no result
    opcode: str
    rest: str


class Values:
    """`prefix` keeps the names of one edit's copies apart from another's."""

    def __init__(self, text: str, prefix: str) -> None:
        self._text = text
        self._prefix = prefix
        self._names = 0

    @functools.cached_property
    def users(self) -> dict[str, list[Instruction]]:
        users: dict[str, list[Instruction]] = {}
        for instruction in map(Instruction._make, _INSTRUCTION.findall(self._text)):
            for operand in _VALUE.findall(instruction.rest):
                users.setdefault(operand, []).append(instruction)
        return users

    def derived_from(self, names: Iterable[str], passes_on: Callable[[Instruction], bool]) -> set[str]:
        """These values, and those that they reach through such instructions."""
        found = set(names)
        pending = list(found)
        while pending:
            new = {user.name for user in self.users.get(pending.pop(), ()) if passes_on(user)} - found
            found |= new
            pending += new
        return found

    def new_name(self) -> str:
        self._names += 1
        return f"%ptxc.{self._prefix}{self._names}"

    def hide(self, type: str, value: str, name: str) -> str:
        """Lines that define `name` as a copy. Outside a pixel shader this intrinsic is no more than that."""
        if type in _IN_A_REGISTER:
            return f"  {name} = call {type} @llvm.amdgcn.softwqm({type} {value})\n"
        if vector := _VECTOR.fullmatch(type):
            return "".join(self._hide_elements(int(vector[1]), vector[2], value, name))
        words = -(-int(type[1:]) // 32)
        whole, split = f"i{32 * words}", f"<{words} x i32>"
        wide, seen, hidden, joined = (self.new_name() for _ in range(4))
        widen, narrow = ("bitcast", "bitcast") if whole == type else ("zext", "trunc")
        return (
            f"  {wide} = {widen} {type} {value} to {whole}\n  {seen} = bitcast {whole} {wide} to {split}\n"
            + self.hide(split, seen, hidden)
            + f"  {joined} = bitcast {split} {hidden} to {whole}\n  {name} = {narrow} {whole} {joined} to {type}\n"
        )

    def _hide_elements(self, count: int, element: str, value: str, name: str) -> Iterable[str]:
        type, so_far = f"<{count} x {element}>", "poison"
        for index in range(count):
            seen, hidden, joined = self.new_name(), self.new_name(), name if index == count - 1 else self.new_name()
            yield f"  {seen} = extractelement {type} {value}, i32 {index}\n"
            yield self.hide(element, seen, hidden)
            yield f"  {joined} = insertelement {type} {so_far}, {element} {hidden}, i32 {index}\n"
            so_far = joined

    def with_hidden_result(self, line: re.Match[str]) -> str:
        """For a whole line, with its newline, whose match has the groups `name` and `type`."""
        seen = self.new_name()
        return line[0].replace(line["name"], seen, 1) + self.hide(line["type"], seen, line["name"])

    def with_hidden_operand(self, line: re.Match[str], operand: str | int) -> str:
        """For a match from the start of a line, with the group `type` and that of the operand."""
        hidden = self.new_name()
        start, end = (position - line.start() for position in line.span(operand))
        return self.hide(line["type"], line[operand], hidden) + line[0][:start] + hidden + line[0][end:]
