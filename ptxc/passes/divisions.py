"""Shorter unsigned divisions, where the divisor is a power of two or the quotient is likely to be small.

AMD has no divider, and LLVM's sequence for any two 32-bit numbers has over 20 instructions.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from ptxc.ir import F32, I1, I32, Builder, Const, Function, Inst, Module, Value, floats, ops
from ptxc.ir.analysis.cfg import reachable
from ptxc.ir.ops import Branch
from ptxc.ir.rewrite import rewrite
from ptxc.options import Options
from ptxc.targets import Target

_UNROLLED_MASKS = (1, 3, 7, 15)
# Conversions, reciprocal and product err by 5 * 2^-24 of the quotient together. Below this, that is under a half.
_LEAST_UNCERTAIN = 2.0**19
_MOST_SOURCES = 32


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions if options.opt_level != 0 else ():
        if any(map(_has_variable_divisor, function.insts())):
            _shorten_divisions(function)


def _has_variable_divisor(inst: Inst) -> bool:
    return (inst.op is ops.UDIV or inst.op is ops.UREM) and not isinstance(inst.args[1], Const)


def _shorten_divisions(function: Function) -> None:
    trip_counts = _trip_counts(function)

    def expand(b: Builder, inst: Inst) -> Value:
        dividend, divisor = inst.args
        if inst.type.kind != "int" or isinstance(divisor, Const):
            return inst
        if _has_at_most_one_bit(divisor):
            if inst.op is ops.UREM:
                return b.and_(dividend, b.sub(divisor, 1))
            return b.lshr(dividend, b.intrinsic("cttz", inst.type, divisor, Const(I1, 0)))
        if inst.op is ops.UDIV and inst.type is I32 and inst in trip_counts:
            return _small_quotient(b, dividend, divisor)
        return inst

    rewrite(function, {ops.UDIV: expand, ops.UREM: expand})


# Powers of two, such as the stride of a reduction tree


def _has_at_most_one_bit(value: Value) -> bool:
    """By induction over any loops: it starts so, and every step keeps it so."""
    seen, pending = {value}, [value]
    while pending and len(seen) <= _MOST_SOURCES:
        sources = _single_bit_sources(pending.pop())
        if sources is None:
            return False
        pending += (source for source in sources if source not in seen)
        seen.update(sources)
    return not pending


def _single_bit_sources(value: Value) -> Sequence[Value] | None:
    """It has at most one bit set if all of these have. None if it may have more."""
    if isinstance(value, Const):
        return () if value.bits.bit_count() <= 1 else None
    if not isinstance(value, Inst) or value.type.kind != "int":
        return None
    if value.op in (ops.SHL, ops.LSHR, ops.ZEXT, ops.TRUNC) or floats.operands_of(value, "abs"):
        return value.args[:1]
    if value.op in (ops.PHI, ops.MUL) or floats.operands_of(value, "umax"):
        return value.args
    return value.args[1:] if value.op is ops.SELECT else None


# Trip counts. To unroll a grid-stride loop, nvcc divides its length by its stride.


def _trip_counts(function: Function) -> set[Value]:
    """A guess, on which only speed depends: the low bits count the leftover turns, and the size guards the others."""

    def tested(is_test: Callable[[Inst, Const], bool]) -> Iterable[Value]:
        operands = (
            inst.args[0]
            for inst in function.insts()
            if len(inst.args) == 2 and isinstance(inst.args[1], Const) and is_test(inst, inst.args[1])
        )
        return reachable(operands, _counted)

    masked = tested(lambda inst, mask: inst.op is ops.AND and mask.bits in _UNROLLED_MASKS)
    return set(masked).intersection(tested(lambda inst, bound: inst.op is ops.ICMP and bound.bits < 16))


def _counted(value: Value) -> Sequence[Value]:
    """What a count is made of, but for a constant or a change of width."""
    if not isinstance(value, Inst):
        return ()
    if value.op is ops.ADD:
        return value.args if any(map(_is_adjustment, value.args)) else ()
    if value.op is ops.SELECT and isinstance(value.args[1], Const):  # what a divisor of 0 gives
        return value.args[2:]
    return value.args if value.op in (ops.PHI, ops.ZEXT, ops.TRUNC) else ()


def _is_adjustment(value: Value) -> bool:
    if isinstance(value, Const):
        return abs(value.signed) <= 1
    return isinstance(value, Inst) and value.op is ops.SELECT and all(isinstance(a, Const) for a in value.args[1:])


def _small_quotient(b: Builder, dividend: Value, divisor: Value) -> Value:
    """Right for every operand. It is free where the loop has one turn, and cheap up to half a million."""
    # Front ends put 1 for a divisor of 0. Its estimate is infinite or NaN, so only the full division needs that.
    safe_divisor = divisor
    if (bounded := floats.operands_of(divisor, "umax")) and isinstance(bounded[1], Const) and bounded[1].bits == 1:
        divisor = bounded[0]

    def estimated() -> Value:
        reciprocal = b.intrinsic("amdgcn.rcp", F32, b.cast(ops.UITOFP, divisor, F32))
        estimate = b.fma(b.cast(ops.UITOFP, dividend, F32), reciprocal, -0.5)
        low = b.cast(ops.FPTOUI, estimate, I32)  # the quotient, or one less; unused if the estimate is large
        is_short = b.icmp("uge", b.sub(dividend, b.mul(low, divisor)), divisor)
        quotient = b.add(low, b.resize(is_short, I32))
        is_large, rarely = b.fcmp("uge", estimate, _LEAST_UNCERTAIN), Branch(likely=False)
        return b.choose(is_large, lambda: b.binary(ops.UDIV, dividend, safe_divisor), lambda: quotient, rarely)

    return b.choose(b.icmp("uge", dividend, divisor), estimated, lambda: Const(I32, 0))
