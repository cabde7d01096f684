"""Control flow for the code that the scheduler adds."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ptxc.ir import VOID, Block, Builder, Value, ops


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


def redirect(b: Builder, block: Block, wanted: Callable[[Block], bool], build: Callable[[Block], None]) -> None:
    """Each edge to a wanted block leads to a new one instead, which `build` fills, given the old target."""
    terminator = block.insts[-1]
    detours = {target: b.new_block() for target in dict.fromkeys(terminator.blocks) if wanted(target)}
    for target, b.block in detours.items():
        b.span = terminator.span
        build(target)
    terminator.blocks = tuple(detours.get(target, target) for target in terminator.blocks)
