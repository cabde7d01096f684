"""What branches test, and the code that only one thread or one warp of a block can enter."""

from __future__ import annotations

from ptxc.ir import Block, Const, Inst, Value, ops
from ptxc.ir.analysis.flow import Flow
from ptxc.targets import MAX_BLOCK_THREADS

_SAME_BITS = (ops.BITCAST, ops.FREEZE, ops.TRUNC, ops.ZEXT, ops.SEXT)
_DEEPEST_CONDITION = 4
_DEEPEST_ARITHMETIC = 8


def bits_of(value: Value, width: int = 0) -> Value:
    """The earliest value that has the same lowest `width` bits."""
    while isinstance(value, Inst) and value.op in _SAME_BITS and min(value.type.bits, value.args[0].type.bits) >= width:
        value = value.args[0]
    return value


def is_same(one: Value, other: Value, depth: int = _DEEPEST_ARITHMETIC) -> bool:
    """One value, or the same arithmetic on the same values."""
    if isinstance(one, Const) and isinstance(other, Const):
        return one.bits == other.bits
    if one is other or not (depth and isinstance(one, Inst) and isinstance(other, Inst)):
        return one is other
    is_alike = (one.op, one.type, one.attrs, len(one.args)) == (other.op, other.type, other.attrs, len(other.args))
    operands = zip(one.args, other.args, strict=False)
    return (
        is_alike
        and one.op.is_pure
        and one.op is not ops.PHI
        and one.op is not ops.ALLOCA
        and all(is_same(*pair, depth - 1) for pair in operands)
    )


def tested_by(block: Block) -> tuple[Inst | None, bool]:
    """What the block branches on, and whether that is negated."""
    branch = block.insts[-1]
    return _without_negations(branch.args[0]) if branch.op is ops.BRANCH else (None, False)


def _without_negations(test: Value) -> tuple[Inst | None, bool]:
    negated = False
    while isinstance(test, Inst) and test.op is ops.XOR and isinstance(flip := test.args[1], Const):
        test, negated = test.args[0], negated ^ bool(flip.bits)
    return test if isinstance(test, Inst) else None, negated


def guards_above(flow: Flow, block: Block) -> dict[Block, int]:
    """The dominators that only so many neighbouring values of `tid.x` enter, from a multiple of that number."""
    found = {}
    while (above := flow.dominators.idom.get(block)) is not None:
        if flow.predecessors[block] == [above] and above.insts[-1].op is ops.BRANCH and len(set(above.successors)) > 1:
            threads = _admitted(above.insts[-1].args[0], block is above.successors[0], _DEEPEST_CONDITION)
            if threads < MAX_BLOCK_THREADS:
                found[block] = threads
        block = above
    return found


def _admitted(condition: Value, holds: bool, depth: int) -> int:
    test, negated = _without_negations(condition)
    holds ^= negated
    if test is not None and depth and test.op is (ops.AND if holds else ops.OR):
        return min(_admitted(part, holds, depth - 1) for part in test.args)
    if test is None or test.op is not ops.ICMP or not isinstance(bound := test.args[1], Const):
        return MAX_BLOCK_THREADS
    index, step = test.args[0], 1
    if isinstance(index, Inst) and index.op in (ops.LSHR, ops.ASHR) and isinstance(shift := index.args[1], Const):
        index, step = index.args[0], 1 << min(shift.bits, 32)
    if not isinstance(index, Inst) or index.op is not ops.SPECIAL or index.attrs != "tid.x":
        return MAX_BLOCK_THREADS
    values = {
        ("eq", True): 1,
        ("ne", False): 1,
        ("lt", True): bound.bits,
        ("ge", False): bound.bits,
        ("le", True): bound.bits + 1,
        ("gt", False): bound.bits + 1,
    }
    return step * values.get((test.attrs[-2:], holds), MAX_BLOCK_THREADS)
