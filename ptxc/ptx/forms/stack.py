"""`alloca`, `stacksave` and `stackrestore`.

AMD's stack pointer belongs to a whole wave, and a thread cannot free what it alone took. So these have a stack of their
own in local memory, of `--stack-size` bytes. Like any other stack, it traps when it is full.
"""

from __future__ import annotations

from ptxc.diagnostics.catalog import ptx as codes
from ptxc.ir import I32, I64, Value, ops
from ptxc.ptx.forms.control import ending_block
from ptxc.ptx.forms.table import Modifiers, form
from ptxc.ptx.names import DynamicStack
from ptxc.ptx.operands import PtxBuilder
from ptxc.ptx.syntax import Operand

_LEAST_ALIGNMENT, _MOST_ALIGNMENT = 8, 1 << 23


def _stack(b: PtxBuilder, m: Modifiers) -> DynamicStack:
    if b.stack is None:
        raise b.error(codes.UNSUPPORTED_INSTRUCTION, f"`{m['opcode']}` in inline PTX is not supported")
    return b.stack


@form("alloca.T d = size, #align?", raw=True, T="u32 u64")
def lower_alloca(b: PtxBuilder, m: Modifiers, *operands: Operand) -> None:
    """Its guard becomes a branch, since the test for room is one."""
    if len(operands) not in (2, 3):
        raise b.error(codes.OPERAND_COUNT, f"`alloca` takes 2 or 3 operands, not {len(operands)}")
    align = b.literal(operands[2]) if operands[2:] else _LEAST_ALIGNMENT
    if not 0 < align <= _MOST_ALIGNMENT or align.bit_count() != 1:
        raise b.error(codes.BAD_OPERAND, f"the alignment {align} is not a power of two up to {_MOST_ALIGNMENT}")
    stack = _stack(b, m)
    with ending_block(b) as following:
        size, used = b.resize(b.value(operands[1], m.type()), I64), b.load(I32, stack.used)
        next_free = b.cast(ops.PTRTOINT, b.ptradd(stack.memory, used), I32)
        start = b.add(used, b.and_(b.sub(0, next_free), max(align, _LEAST_ALIGNMENT) - 1))
        b.store(stack.used, end := b.add(start, b.resize(size, I32)))
        b.assign(operands[0], b.cast(ops.PTRTOINT, b.ptradd(stack.memory, start), m.type().ir), m.type())
        is_full = b.or_(b.icmp("ugt", size, stack.size), b.icmp("ugt", end, stack.size))
        b.branch(is_full, full := b.new_block(), following, ops.Branch(likely=False))
        b.block = full
        b.terminate(ops.TRAP)


@form("stacksave.T d =", T="u32 u64")
def lower_stacksave(b: PtxBuilder, m: Modifiers) -> Value:
    stack = _stack(b, m)
    return b.cast(ops.PTRTOINT, b.ptradd(stack.memory, b.load(I32, stack.used)), m.type().ir)


@form("stackrestore.T a", T="u32 u64")
def lower_stackrestore(b: PtxBuilder, m: Modifiers, saved: Value) -> None:
    stack = _stack(b, m)
    b.store(stack.used, b.sub(b.resize(saved, I32), b.cast(ops.PTRTOINT, stack.memory, I32)))
