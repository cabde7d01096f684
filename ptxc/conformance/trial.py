"""A case reduced to plain bytes: what to compile, how to launch it, and what must come back."""

from __future__ import annotations

from typing import Any, NamedTuple

Dim3 = tuple[int, int, int]


class Buffer(NamedTuple):
    """Device memory whose address is the argument."""

    data: bytes
    is_output: bool


class Launch(NamedTuple):
    kernel: str | None
    grid: Dim3
    block: Dim3
    shared_bytes: int
    arguments: tuple[Any, ...]  # a Buffer, or whatever else `Kernel.launch` takes
    variables: dict[str, bytes]


class Operands(NamedTuple):
    """What each thread was given, to show beside a wrong result. Every value of `columns` has `rows` equal parts."""

    rows: int
    columns: dict[str, bytes]


class Check(NamedTuple):
    """One output against one expectation. Element types are named as in PTX."""

    label: str
    against: str  # "reference" or "recording"
    argument: int
    type: str
    expected: bytes  # of `type`, or of f64 where there are bounds
    bounds: bytes | None = None  # for each element, the largest error allowed, as f64
    mask: bytes | None = None  # for each element, 0 if any value will do
    unordered: bool = False
    operands: Operands | None = None


class Program(NamedTuple):
    text: str
    lang: str
    path: str  # for diagnostics, and for finding headers beside it
    options: dict[str, Any]


class Trial(NamedTuple):
    name: str
    program: Program
    launch: Launch
    checks: tuple[Check, ...]
    ungraded: tuple[str, ...] = ()  # the outputs that have no check
    notes: tuple[str, ...] = ()

    def labels(self) -> tuple[str, ...]:
        """Of its outputs."""
        return tuple(dict.fromkeys([*(check.label for check in self.checks), *self.ungraded]))
