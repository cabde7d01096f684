"""Steers LLVM where its own lowering of an operation is missing, wrong, inexact or needlessly long on AMD."""

from __future__ import annotations

import math

from ptxc.ir import BF16, F16, F32, F64, I16, I32, I64, Builder, Const, Function, Inst, Module, Value, floats, ops
from ptxc.ir.floats import number_in
from ptxc.ir.ops import FloatMode
from ptxc.ir.rewrite import Expansion, rewrite
from ptxc.options import Options
from ptxc.targets import Target

_SATURATING = {"fptosi.sat": ops.FPTOSI, "fptoui.sat": ops.FPTOUI}
_SKIPPING_NAN = ("minimumnum", "maximumnum")
_EXTREMES = (*_SKIPPING_NAN, "minimum", "maximum")
_SIGNED_BY_OPERANDS = (ops.FMUL, ops.FDIV, ops.FNEG)
_SAFE_DIVIDEND_BITS = 22
_SMALL_SPECIALS = ("tid.", "ntid.", "laneid", "warpid")


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions:
        rewrite(function, _EXPANSIONS)
        if target.generation < 12:
            rewrite(function, {ops.INTRINSIC: _quieten_extreme})
        if not target.dot_products:
            rewrite(function, {ops.INTRINSIC: _expand_byte_dot})


def hidden(b: Builder, value: Value) -> Value:
    """The same 32 or 64 bits, of which LLVM knows nothing. They stay uniform and movable.

    Outside a pixel shader this intrinsic is a copy. `llvm.arithmetic.fence` would be the plain choice, but LLVM stops
    on one whose operand is uniform and in a vector register.
    """
    return b.intrinsic("amdgcn.softwqm", value.type, value)


def _expand_intrinsic(b: Builder, inst: Inst) -> Value:
    name = inst.attrs
    if name in _SATURATING and inst.type is I32:
        return _convert_to_integer(b, inst)
    if name in _EXTREMES and inst.type.scalar is BF16:
        wide = b.intrinsic(name, inst.type.with_scalar(F32), *(floats.resized(b, arg, F32) for arg in inst.args))
        return b.bitcast(b.resize(b.lshr(floats.to_bits(b, wide), 16), inst.type.with_scalar(I16)), inst.type)
    if name == "amdgcn.rcp" and (number := number_in(inst.args[0])) and not 2.0**-126 <= abs(number) <= 2.0**126:
        return b.intrinsic(name, inst.type, hidden(b, inst.args[0]))  # LLVM would fold it without flushing
    if (
        name == "copysign"
        and isinstance(sign := inst.args[1], Inst)
        and sign.type is F32
        and sign.op in _SIGNED_BY_OPERANDS
    ):
        inst.args[1] = hidden(b, sign)  # LLVM would work out its sign from its operands, even for a NaN
    return inst


def _quieten_extreme(b: Builder, inst: Inst) -> Value:
    """Before gfx12 a signalling NaN wins a minimum or maximum. LLVM quietens operands, except where it merges two."""
    if inst.attrs in _SKIPPING_NAN and inst.type.scalar is not F64:
        inst.args = [arg if _is_quiet(arg) else b.intrinsic("canonicalize", arg.type, arg) for arg in inst.args]
    return inst


def _expand_byte_dot(b: Builder, inst: Inst) -> Value:
    if inst.attrs not in ("amdgcn.sdot4", "amdgcn.udot4"):
        return inst
    x, y, total, _ = inst.args
    extend = b.ashr if inst.attrs == "amdgcn.sdot4" else b.lshr
    for shift in (24, 16, 8, 0):
        total = b.add(b.mul(extend(b.shl(x, shift), 24), extend(b.shl(y, shift), 24)), total)
    return total


def _is_quiet(value: Value) -> bool:
    if isinstance(value, Inst):
        return value.op is ops.INTRINSIC and value.attrs in (*_SKIPPING_NAN, "canonicalize")
    return (number := number_in(value)) is not None and not math.isnan(number)


def _convert_to_integer(b: Builder, inst: Inst) -> Value:
    """AMD's instruction saturates and gives 0 for NaN, yet LLVM adds six more to do so.

    The plain conversion is poison out of range, which is harmless as long as LLVM cannot know the operand.
    """
    x = inst.args[0]
    if isinstance(x, Const) or x.type not in (F32, F64):
        return inst
    return b.emit(ops.FREEZE, I32, [b.cast(_SATURATING[inst.attrs], hidden(b, x), I32)])


def _call(b: Builder, inst: Inst) -> Value:
    """LLVM stops if it finds that an indirect call goes to a variable, even on a path that no thread takes."""
    callee = inst.args[0]
    if not isinstance(callee, Function):
        inst.args[0] = b.cast(ops.INTTOPTR, hidden(b, b.cast(ops.PTRTOINT, callee, I64)), callee.type)
    return inst


def _narrow(b: Builder, inst: Inst) -> Value:
    """LLVM fuses a product and its conversion to f16 into x * y + 0, which turns -0 into +0."""
    x = inst.args[0]
    if inst.type is not F16 or x.type is not F32 or isinstance(x, Const):
        return inst
    if isinstance(x, Inst):
        # An f32 has over twice the precision, so a root or a quotient of halves that is rounded twice is still right.
        halves = [_unwidened(arg) for arg in x.args]
        is_exact = x.op in (ops.SQRT, ops.FDIV) and not x.attrs.approx
        if (is_exact or floats.operands_of(x, "amdgcn.sqrt")) and all(halves):
            return b.emit(x.op if is_exact else ops.SQRT, F16, list(filter(None, halves)), FloatMode())
        if x.op in (ops.FADD, ops.FSUB, ops.SITOFP, ops.UITOFP, ops.LOAD) or floats.operands_of(x, "amdgcn.exp2"):
            return inst
    inst.args = [hidden(b, x)]
    return inst


def _unwidened(value: Value) -> Value | None:
    while isinstance(value, Inst) and value.op is ops.BITCAST and value.type.scalar.bits == 32:
        value = value.args[0]
    return value.args[0] if isinstance(value, Inst) and value.op is ops.FPEXT and value.args[0].type is F16 else None


def _divide(b: Builder, inst: Inst) -> Value:
    """LLVM divides in f32 when it knows that both operands fit 24 bits. Above 22, the quotient can be one too large."""
    dividend, divisor = inst.args
    if inst.type not in (I32, I64) or isinstance(divisor, Const) or _most_bits(dividend) <= _SAFE_DIVIDEND_BITS:
        return inst
    low = b.resize(hidden(b, b.resize(dividend, I32)), inst.type)
    inst.args = [low if inst.type is I32 else b.or_(b.and_(dividend, -1 << 32), low), divisor]
    return inst


def _most_bits(value: Value, depth: int = 4) -> int:
    """A cheap bound on an unsigned value's length."""
    if isinstance(value, Const):
        return value.bits.bit_length()
    if isinstance(value, Inst) and depth:
        if value.op is ops.SPECIAL and value.attrs.startswith(_SMALL_SPECIALS):
            return 11
        if floats.operands_of(value, "abs"):
            signed = value.args[0]
            if isinstance(signed, Inst) and signed.op is ops.SEXT:
                return signed.args[0].type.bits
            return _most_bits(signed, depth - 1)
        if value.op in (ops.ZEXT, ops.LSHR, ops.UDIV):
            return _most_bits(value.args[0], depth - 1)
        if value.op in (ops.AND, ops.UREM, ops.ADD, ops.MUL):
            left, right = (_most_bits(arg, depth - 1) for arg in value.args)
            return {ops.ADD: max(left, right) + 1, ops.MUL: left + right}.get(value.op, min(left, right))
    return value.type.bits


def _keep_bf16_apart(b: Builder, inst: Inst) -> Value:
    """A bf16 product and sum that LLVM fused would be rounded twice, which is neither of the results PTX allows."""
    if inst.type.scalar is BF16:
        inst.attrs = FloatMode()
    return inst


def _expand_fma(b: Builder, inst: Inst) -> Value:
    if inst.type.scalar is not BF16:
        return inst
    x, y, z = inst.args
    # Before sm_90, these are how NVIDIA's headers add, subtract and multiply bf16.
    for factor, other in ((x, y), (y, x)):
        if number_in(factor) in (1.0, -1.0):
            return b.fadd(other, z) if number_in(factor) == 1.0 else b.fsub(z, other)
    if isinstance(z, Const) and z.bits == b.const(z.type, -0.0).bits:
        return b.fmul(x, y)
    return floats.resized(b, _fma_off_ties(b, *(floats.resized(b, arg, F32) for arg in inst.args)), BF16)


def _fma_off_ties(b: Builder, x: Value, y: Value, z: Value) -> Value:
    """An f32 result that was rounded onto a tie between two bf16 values moves back toward the exact one."""
    result = b.fma(x, y, z)
    rest = b.fsub(z, result)  # inexact only if z is tiny, and then the second term below is what it lost
    error = b.fadd(b.fma(x, y, rest), b.fsub(z, b.fadd(rest, result)))
    bits = floats.to_bits(b, result)
    misleads = b.and_(b.icmp("eq", b.and_(bits, 0xFFFF), 0x8000), b.fcmp("one", error, 0.0))
    outward = b.or_(b.ashr(b.xor(bits, floats.to_bits(b, error)), 31), 1)
    return b.bitcast(b.add(bits, b.select(misleads, outward, 0)), result.type)


_EXPANSIONS: dict[ops.Op, Expansion] = {
    ops.INTRINSIC: _expand_intrinsic,
    ops.CALL: _call,
    ops.FPTRUNC: _narrow,
    ops.FMA: _expand_fma,
    **dict.fromkeys((ops.FADD, ops.FSUB, ops.FMUL), _keep_bf16_apart),
    **dict.fromkeys((ops.UDIV, ops.UREM, ops.SDIV, ops.SREM), _divide),
}
