"""Float atomics whose result differs from what AMD's instructions, or LLVM's loops, would give.

`atom.add.f32` flushes subnormals in global memory and keeps them in shared memory; most AMD GPUs keep them in both.
That shows only when the addend is tiny: a larger one absorbs a subnormal, and cannot cancel down to one. So only tiny
addends take a compare-and-swap loop that flushes. `min` and `max` always take one, to skip signalling NaNs as PTX does.
"""

from __future__ import annotations

from collections.abc import Callable

from ptxc.ir import F32, I1, I32, Builder, Const, Inst, Module, Space, Value, ops
from ptxc.ir.ops import Access, Branch
from ptxc.ir.rewrite import rewrite
from ptxc.ir.types import integer
from ptxc.options import Options
from ptxc.targets import Target

_SIGN, _EXPONENT = 1 << 31, 0xFF << 23
_LEAST_ABSORBING = 2.0**-101  # its neighbours are more than twice the largest subnormal away
_EXTREMES = {"fmin": "minimumnum", "fmax": "maximumnum"}


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions:
        rewrite(function, {ops.ATOMIC: _expand})


def _expand(b: Builder, inst: Inst) -> Value:
    address, operand = inst.args[:2]
    if extreme := _EXTREMES.get(inst.attrs.operation):
        return _update(b, inst, lambda old: b.intrinsic(extreme, inst.type, old, operand))
    if inst.attrs.operation != "fadd" or inst.type is not F32 or address.type.space is Space.SHARED:
        return inst
    if isinstance(operand, Const) and operand.bits & ~_SIGN >= b.const(F32, _LEAST_ABSORBING).bits:
        return inst
    is_tiny = b.fcmp("olt", b.intrinsic("fabs", F32, operand), _LEAST_ABSORBING)
    if address.type.space is Space.GENERIC:
        is_tiny = b.and_(is_tiny, b.not_(b.intrinsic("amdgcn.is.shared", I1, address)))
    return b.choose(
        is_tiny,
        lambda: _update(b, inst, lambda old: _flushed(b, b.fadd(_flushed(b, old), _flushed(b, operand)))),
        lambda: b.emit(inst.op, F32, inst.args, inst.attrs),
        Branch(likely=False),
    )


def _flushed(b: Builder, value: Value) -> Value:
    bits = b.bitcast(value, I32)
    return b.bitcast(b.select(b.icmp("eq", b.and_(bits, _EXPONENT), 0), b.and_(bits, _SIGN), bits), F32)


def _update(b: Builder, inst: Inst, compute: Callable[[Value], Value]) -> Value:
    """A compare-and-swap loop on global memory."""
    address, bits = b.cast_space(inst.args[0], Space.GLOBAL), integer(inst.type.bits)
    first, before = b.load(bits, address, Access(bits.size, "relaxed", inst.attrs.scope)), b.block
    retry, swap, done = b.new_block(), b.new_block(), b.new_block()
    b.jump(retry)
    b.block = retry
    old = b.phi((before, first))
    new = b.as_bits(compute(b.bitcast(old, inst.type)))
    # Adding zero is common, and must not contend. A relaxed write that changes nothing can be left out.
    b.branch(b.icmp("eq", new, old) if inst.attrs.ordering == "relaxed" else Const(I1, 0), done, swap)
    b.block = swap
    seen = b.emit(ops.ATOMIC, bits, [address, old, new], inst.attrs._replace(operation="cas"))
    b.add_incoming(old, swap, seen)
    b.branch(b.icmp("eq", seen, old), done, retry)
    b.block = done
    return b.bitcast(old, inst.type)
