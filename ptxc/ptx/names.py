"""What names mean inside a function, through nested scopes."""

from __future__ import annotations

import string
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from ptxc.ir import Block, Symbol, Value, Variable
from ptxc.ptx.builtins import Builtin
from ptxc.ptx.syntax import Directive, Signature
from ptxc.ptx.types import PtxType


class Register(NamedTuple):
    variable: Variable
    type: PtxType


class VectorRegister(NamedTuple):
    elements: tuple[Register, ...]


class Storage(NamedTuple):
    """A variable in memory, or a device function's `.param`, which lives in local memory."""

    address: Value
    size: int
    index_unit: int
    is_param: bool = False
    first_name: str | None = None  # in its initialiser: a table of functions can stand for their prototype


class DynamicStack(NamedTuple):
    """What `alloca` takes its memory from."""

    memory: Value
    size: int
    used: Value  # the address of the number of bytes in use


class KernelParameter(NamedTuple):
    argument: Value  # the value, or for an aggregate its address
    offset: int
    size: int
    index_unit: int


class Callee(NamedTuple):
    function: Symbol
    signature: Signature
    builtin: Builtin | None = None  # a direct call builds it in place


Meaning: TypeAlias = Register | VectorRegister | Storage | KernelParameter | Callee | Block | Signature | Directive


class RegisterRange:
    """`%r<N>`. Registers are made as they are used, so N costs nothing."""

    def __init__(self, count: int, make: Callable[[str], Meaning]) -> None:
        self.count = count
        self._make = make
        self._made: dict[str, Meaning] = {}

    def member(self, name: str) -> Meaning:
        if name not in self._made:
            self._made[name] = self._make(name)
        return self._made[name]


_MAX_INDEX_DIGITS = 20
_Declared = tuple[int, Meaning | RegisterRange]  # with the depth of its scope


class Scopes:
    """Each name has a stack of meanings, so a lookup costs the same at any depth."""

    def __init__(self, outer: Callable[[str], Meaning | None]) -> None:
        self.visible: dict[str, Meaning] = {}  # remembers lookups
        self._outer = outer
        self._stacks: dict[str, list[_Declared]] = {}  # a range's key ends with "<"
        self._declared: list[list[str]] = [[]]

    def enter(self) -> None:
        self._declared.append([])

    def leave(self) -> None:
        for key in self._declared.pop():
            self._stacks[key].pop()
            self._forget(key)

    def declare(self, name: str, meaning: Meaning | RegisterRange) -> bool:
        """False if this scope already has the name."""
        key = f"{name}<" if isinstance(meaning, RegisterRange) else name
        stack, depth = self._stacks.setdefault(key, []), len(self._declared)
        if stack and stack[-1][0] == depth:
            return False
        stack.append((depth, meaning))
        self._declared[-1].append(key)
        self._forget(key)
        return True

    def find(self, name: str) -> Meaning | None:
        if (known := self.visible.get(name)) is not None:
            return known
        candidates = self._stacks.get(name, [])[-1:]
        for split in range(max(len(name.rstrip(string.digits)), len(name) - _MAX_INDEX_DIGITS), len(name)):
            if ranges := self._stacks.get(name[:split] + "<"):
                candidates += _innermost_holding(ranges, name[split:])
        if not candidates:
            return self._outer(name)
        meaning = (max(candidates, key=lambda candidate: candidate[0]) if candidates[1:] else candidates[0])[1]
        found = self.visible[name] = meaning.member(name) if isinstance(meaning, RegisterRange) else meaning
        return found

    def _forget(self, key: str) -> None:
        if key.endswith("<"):
            self.visible.clear()
        else:
            self.visible.pop(key, None)


def _innermost_holding(ranges: list[_Declared], digits: str) -> list[_Declared]:
    if digits[0] != "0" or digits == "0":
        for entry in reversed(ranges):
            if isinstance(entry[1], RegisterRange) and int(digits) < entry[1].count:
                return [entry]
    return []
