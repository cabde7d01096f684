"""`atom` and `red`. The passes `atomics` and `wide_atomics` deal with what AMD's instructions do differently."""

from __future__ import annotations

from collections.abc import Callable
from typing import cast

from ptxc.diagnostics.catalog import ptx as codes
from ptxc.ir import Value, ops
from ptxc.ir.ops import Atomic, Ordering
from ptxc.ptx.forms.memory import SCOPES, scope_of
from ptxc.ptx.forms.table import Lowering, Modifiers, form
from ptxc.ptx.operands import PtxBuilder

_OPERATIONS = {"exch": "xchg", "inc": "uinc_wrap", "dec": "udec_wrap"}
_HALVES = "f16 f16x2 bf16 bf16x2"


def _is_valid(m: Modifiers) -> bool:
    in_global = m.get("SPACE", "global") == "global"
    return (in_global or ("L2::cache_hint" not in m and "V" not in m)) and m.type().bits * int(
        m.get("V", "v1")[1:]
    ) <= 128


def _atomic(suffix: str, sources: str = "b", *, reduces: bool = True, **choices: str) -> Callable[[Lowering], Lowering]:
    """The `atom` form, and the `red` form that drops its result."""
    count = "*V" if "V" in choices else ""
    prefix = "{.ORDER}{.SCOPE}{.SPACE}"
    hint, policy = ("", "") if "c" in sources else ("{.L2::cache_hint}", ", policy:b64?")
    shared = {"SCOPE": SCOPES, "SPACE": "global shared shared::cta", **choices}

    def register(lower: Lowering) -> Lowering:
        pattern = f"atom{prefix}{hint}{suffix} d{count} = [a], {sources}{count}{policy}"
        form(pattern, raw=False, valid=_is_valid, ORDER="relaxed acquire release acq_rel", **shared)(lower)
        if reduces:
            pattern = f"red{prefix}{hint}{suffix} [a], {sources}{count}{policy}"
            form(pattern, raw=False, valid=_is_valid, ORDER="relaxed release", **shared)(lower)
        return lower

    return register


def _attributes(b: PtxBuilder, m: Modifiers) -> Atomic:
    if m["T"] == "b128" and m.get("SCOPE") == "sys":
        b.remark(codes.WIDE_ATOMIC, "a 128-bit atomic is atomic only among the threads of this GPU")
    operation, kind = m["OP"], m.type().kind
    if kind == "f":
        operation = {"add": "fadd", "min": "fmin", "max": "fmax"}[operation]
    elif operation in ("min", "max") and kind == "u":
        operation = f"u{operation}"
    return Atomic(_OPERATIONS.get(operation, operation), cast(Ordering, m.get("ORDER", "relaxed")), scope_of(m))


@_atomic(".OP.T", OP="and or xor", T="b32 b64")
@_atomic(".OP.T", OP="exch", T="b32 b64", reduces=False)
@_atomic(".OP.T", OP="exch", T="b128", reduces=False)
@_atomic(".OP.T", OP="add", T="u32 s32 u64 f32 f64")
@_atomic(".OP.T", OP="inc dec", T="u32")
@_atomic(".OP.T", OP="min max", T="u32 s32 u64 s64")
@_atomic(".OP.noftz.T", OP="add", T=_HALVES)
def lower_atomic(b: PtxBuilder, m: Modifiers, address: Value, value: Value, policy: Value | None) -> Value:
    return b.emit(ops.ATOMIC, value.type, [address, value], _attributes(b, m))


@_atomic(".OP.T", "b, c", OP="cas", T="b16 b32 b64", reduces=False)
@_atomic(".OP.T", "b, c", OP="cas", T="b128", reduces=False)
def lower_compare_and_swap(b: PtxBuilder, m: Modifiers, address: Value, expected: Value, new: Value) -> Value:
    return b.emit(ops.ATOMIC, new.type, [address, expected, new], _attributes(b, m))


@_atomic(".OP.V.T", OP="add", V="v2 v4", T="f32")
@_atomic(".OP.noftz.V.T", OP="add min max", V="v2 v4 v8", T=_HALVES)
def lower_vector_atomic(
    b: PtxBuilder, m: Modifiers, address: Value, values: list[Value], policy: Value | None
) -> list[Value]:
    """PTX makes each element atomic, not the whole vector."""
    return [
        lower_atomic(b, m, b.ptradd(address, index * value.type.size), value, policy)
        for index, value in enumerate(values)
    ]
