"""Control flow for the code that the scheduler adds."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ptxc.ir import VOID, Builder, Value, ops


@contextmanager
def only_if(b: Builder, condition: Value) -> Iterator[None]:
    taken, after = b.new_block(), b.new_block()
    b.branch(condition, taken, after)
    b.block = taken
    yield
    b.jump(after)
    b.block = after


def keep_together(b: Builder) -> None:
    """It costs no instruction, but LLVM may not copy it onto separate paths, so the lanes rejoin here."""
    b.intrinsic("amdgcn.wave.barrier", VOID, op=ops.EFFECT_INTRINSIC)
