"""How instructions are declared."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from ptxc.sim.syntax import Instruction
from ptxc.sim.waves import Step

Builder = Callable[[Instruction], Step]
Compute = Callable[..., Any]  # arrays to an array, or to a tuple of them


class FloatMode(NamedTuple):
    rounding: int
    ieee: bool  # a signalling NaN wins in minimum and maximum


class Operation(NamedTuple):
    """A pure function of its operands.

    The signature lists the kinds of results and sources, as in "u32 mask <- u32 u32". `mask` is one bit a lane, and
    `lane` the lane's own number. An operand that the text leaves out is named after an `@`: a register, or `dst` and
    `src` for the first and last operand again.
    """

    signature: str
    compute: Compute
    modal: bool = False  # `compute` takes a FloatMode first
    saturates: bool = False  # `clamp` is allowed: `compute` also works on int64, and is then clipped
    flushes: bool = False  # f32 denormals are flushed whatever the mode


class Table(dict[str, Operation]):
    def define(self, names: str, signature: str, compute: Compute, **traits: bool) -> None:
        """`names` lists the spellings in the different generations."""
        self.update(dict.fromkeys(names.split(), Operation(signature, compute, **traits)))


class Builders(dict[str, Builder]):
    def define(self, names: str) -> Callable[[Builder], Builder]:
        def register(builder: Builder) -> Builder:
            self.update(dict.fromkeys(names.split(), builder))
            return builder

        return register
