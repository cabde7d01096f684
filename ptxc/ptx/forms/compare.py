"""Comparison and selection."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ptxc.ir import F32, I1, I32, Builder, Value, floats
from ptxc.ptx.forms.integer import INTEGERS
from ptxc.ptx.forms.logic import BITS, BITWISE
from ptxc.ptx.forms.table import Lowering, Modifiers, form

_UNSIGNED_TESTS = {"lo": "ult", "ls": "ule", "hi": "ugt", "hs": "uge"}
_FLOAT_TESTS = {
    **{test: f"o{test}" for test in ("eq", "ne", "lt", "le", "gt", "ge")},
    **{f"{test}u": f"u{test}" for test in ("eq", "ne", "lt", "le", "gt", "ge")},
    "num": "ord",
    "nan": "uno",
}
# Masks for LLVM's is.fpclass. PTX counts zero as normal.
_CLASSES = {"finite": 0x1F8, "infinite": 0x204, "number": 0x3FC, "notanumber": 0x3, "normal": 0x168, "subnormal": 0x90}

_TESTS = " ".join([*_FLOAT_TESTS, *_UNSIGNED_TESTS])
_SCALARS = f"{BITS} {INTEGERS} f32 f64"
_BOOL = " ".join(BITWISE)


def _is_valid(m: Modifiers) -> bool:
    """Whether the operands' type has this comparison, and `.ftz`."""
    test, type = m["CMP"], m.type()
    if "ftz" in m and (type.name not in ("f32", "f16", "f16x2") or m.get("D") == "bf16"):
        return False
    if type.kind == "f":
        return test in _FLOAT_TESTS
    if type.kind == "b":
        return test in ("eq", "ne")
    return test in ("eq", "ne", "lt", "le", "gt", "ge") or (type.kind == "u" and test in _UNSIGNED_TESTS)


def _comparison(pattern: str, **types: Any) -> Callable[[Lowering], Lowering]:
    """A form, and its twin that combines the outcome with a predicate."""

    def register(lower: Lowering) -> Lowering:
        form(pattern, valid=_is_valid, CMP=_TESTS, **types)(lower)
        combining = pattern.replace(".CMP", ".CMP.BOOL") + ", !c"
        return form(combining, valid=_is_valid, CMP=_TESTS, BOOL=_BOOL, **types)(lower)

    return register


def _compare(b: Builder, m: Modifiers, x: Value, y: Value) -> Value:
    test, type = m["CMP"], m.type()
    if type.kind == "f":
        if "ftz" in m:
            x, y = floats.flushed(b, x), floats.flushed(b, y)
        return b.fcmp(_FLOAT_TESTS[test], x, y)
    if test not in ("eq", "ne"):
        test = _UNSIGNED_TESTS.get(test) or type.kind + test
    return b.icmp(test, x, y)


def _combine(b: Builder, m: Modifiers, outcome: Value, other: Value | None) -> Value:
    return outcome if other is None else b.binary(BITWISE[m["BOOL"]], outcome, other)


@_comparison("setp.CMP{.ftz}.T p:pred|q = a, b", T=_SCALARS)
def lower_setp(
    b: Builder, m: Modifiers, x: Value, y: Value, other: Value | None = None
) -> tuple[Value, Callable[[], Value]]:
    outcome = _compare(b, m, x, y)
    return _combine(b, m, outcome, other), lambda: _combine(b, m, b.not_(outcome), other)


@_comparison("setp.CMP{.ftz}.T p:pred = a, b", T="f16 bf16")
def lower_setp_half(b: Builder, m: Modifiers, x: Value, y: Value, other: Value | None = None) -> Value:
    return _combine(b, m, _compare(b, m, x, y), other)


@_comparison("setp.CMP{.ftz}.T p:pred|q = a, b", T="f16x2 bf16x2")
def lower_setp_pair(b: Builder, m: Modifiers, x: Value, y: Value, other: Value | None = None) -> tuple[Value, ...]:
    return tuple(_combine(b, m, outcome, other) for outcome in b.unpack(_compare(b, m, x, y)))


@_comparison("set.CMP{.ftz}.D.T d:D = a, b", D="u32 s32 f32", T=_SCALARS)
@_comparison("set.CMP{.ftz}.D.T d:D = a, b", D="f16 bf16", T=f"{_SCALARS} f16")
@_comparison("set.CMP{.ftz}.D.T d:D = a, b", D="u16 s16 u32 s32", T="f16 bf16")
@_comparison("set.CMP.D.T d:D = a, b", D="bf16", T="bf16")
def lower_set(b: Builder, m: Modifiers, x: Value, y: Value, other: Value | None = None) -> Value:
    result = m.type("D")
    return b.select(lower_setp_half(b, m, x, y, other), b.const(result.ir, 1 if result.kind == "f" else -1), 0)


@_comparison("set.CMP{.ftz}.D.T d:D = a, b", D="f16x2 u32 s32", T="f16x2")
@_comparison("set.CMP.D.T d:D = a, b", D="bf16x2 u32 s32", T="bf16x2")
def lower_set_pair(b: Builder, m: Modifiers, x: Value, y: Value, other: Value | None = None) -> Value:
    result, half = m.type("D"), x.type.scalar
    true = b.const(half, 1.0) if result.kind == "f" else b.const(floats.bits_type(half), -1)
    if m["CMP"] == "eq" and other is None and _has_unique_bits(y):
        # NVIDIA's `h2exp` and its like patch a few results this way. AMD compares no pairs, but subtracts them.
        difference = b.xor(floats.to_bits(b, x), floats.to_bits(b, y))
        is_equal = b.intrinsic("usub.sat", difference.type, b.like(difference, 1), difference)
        return b.bitcast(b.mul(is_equal, true.bits), result.ir)
    halves = [b.select(outcome, true, 0) for outcome in lower_setp_pair(b, m, x, y, other)]
    return b.bitcast(b.pack(halves), result.ir)


def _has_unique_bits(value: Value) -> bool:
    """Whether it is a constant that only the same bits can equal, flushed or not."""
    return abs(floats.number_in(value) or 0) >= floats.MIN_NORMAL[value.type.scalar]


@form("selp.T d = a, b, !c", T=_SCALARS)
def lower_selp(b: Builder, m: Modifiers, x: Value, y: Value, condition: Value) -> Value:
    return b.select(condition, x, y)


@form("slct.T.S d = a, b, c:S", T=_SCALARS, S="s32 f32")
@form("slct.ftz.T.S d = a, b, c:S", T=_SCALARS, S="f32")
def lower_slct(b: Builder, m: Modifiers, x: Value, y: Value, sign: Value) -> Value:
    if sign.type is F32:
        return b.select(b.fcmp("oge", floats.flushed(b, sign) if "ftz" in m else sign, 0.0), x, y)
    return b.select(b.icmp("sge", sign, 0), x, y)


@form("testp.CLASS.T p:pred = a", CLASS=" ".join(_CLASSES), T="f32 f64")
def lower_testp(b: Builder, m: Modifiers, x: Value) -> Value:
    return b.intrinsic("is.fpclass", I1, x, b.const(I32, _CLASSES[m["CLASS"]]))
