"""Moves, and addresses between state spaces."""

from __future__ import annotations

from ptxc.diagnostics.catalog import ptx as codes
from ptxc.ir import I1, Space, Value, ops
from ptxc.ir.types import pointer
from ptxc.ptx.forms.table import Modifiers, form
from ptxc.ptx.operands import PtxBuilder

_SPACES = "global shared shared::cta local const param param::entry"


@form("mov.T d = a", T="pred b16 b32 b64 b128 u16 u32 u64 s16 s32 s64 f32 f64")
@form("mov.V.T d*V = a*V", V="v2", T="b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64")
@form("mov.V.T d*V = a*V", V="v4", T="b16 b32 u16 u32 s16 s32 f32")
def lower_mov(b: PtxBuilder, m: Modifiers, value: Value | list[Value]) -> Value | list[Value]:
    """Packing, unpacking, addresses and special registers are kinds of operand, which `operands.py` handles."""
    return value


@form("cvta{.to}.SPACE.T d = a", SPACE=_SPACES, T="u64")
def lower_cvta(b: PtxBuilder, m: Modifiers, address: Value) -> Value:
    # A generic address carries its space's aperture, so this is a cast and not a copy.
    space = Space.LOCAL if m["SPACE"] == "param" and b.takes_param_address else m.space
    source, result = (Space.GENERIC, space) if "to" in m else (space, Space.GENERIC)
    return b.cast(ops.PTRTOINT, b.cast_space(b.cast(ops.INTTOPTR, address, pointer(source)), result), address.type)


@form("isspacep.SPACE p:pred = a:u64", SPACE=_SPACES)
def lower_isspacep(b: PtxBuilder, m: Modifiers, address: Value) -> Value:
    space = "PARAM" if m["SPACE"].startswith("param") else m.space.name
    if space == "PARAM" and not b.function.is_kernel:
        raise b.error(codes.UNSUPPORTED_INSTRUCTION, "`isspacep.param` outside a kernel is not supported")
    return b.emit(ops.IN_SPACE, I1, [b.cast(ops.INTTOPTR, address, pointer(Space.GENERIC))], space)
