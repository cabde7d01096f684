"""Barriers across a block. `ptxc.passes.independent_threads` decides which of them AMD's one barrier can serve."""

from __future__ import annotations

from typing import Literal, cast

from ptxc.diagnostics.catalog import ptx as codes
from ptxc.ir import I1, I32, VOID, Const, Type, Value, ops
from ptxc.ptx.forms.table import Modifiers, form
from ptxc.ptx.operands import PtxBuilder
from ptxc.targets import BARRIERS_PER_BLOCK, WARP_SIZE

_Action = Literal["sync", "arrive", "popc", "and", "or"]


def _barrier(b: PtxBuilder, m: Modifiers, type: Type, number: Value, threads: Value | None, vote: Value) -> Value:
    if isinstance(number, Const) and number.bits >= BARRIERS_PER_BLOCK:
        raise b.error(codes.BAD_OPERAND, f"barriers are numbered 0 to {BARRIERS_PER_BLOCK - 1}, not {number.bits}")
    if isinstance(threads, Const) and (threads.bits % WARP_SIZE or (threads.bits == 0 and m["ACTION"] == "arrive")):
        message = f"a barrier's thread count must be a positive multiple of {WARP_SIZE}, not {threads.bits}"
        raise b.error(codes.BAD_OPERAND, message)
    attributes = ops.Barrier(cast(_Action, m["ACTION"]), aligned=m["opcode"] == "bar" or "aligned" in m)
    return b.emit(ops.BARRIER, type, [number, threads or Const(I32, 0), vote], attributes)


@form("bar{.cta}.ACTION number:u32, threads:u32?", ACTION="sync")
@form("bar{.cta}.ACTION number:u32, threads:u32", ACTION="arrive")
@form("barrier{.cta}.ACTION{.aligned} number:u32, threads:u32?", ACTION="sync")
@form("barrier{.cta}.ACTION{.aligned} number:u32, threads:u32", ACTION="arrive")
def lower_barrier(b: PtxBuilder, m: Modifiers, number: Value, threads: Value | None) -> None:
    _barrier(b, m, VOID, number, threads, Const(I1, 0))


@form("bar{.cta}.red.ACTION.T d = number:u32, threads:u32?, !p", ACTION="popc", T="u32")
@form("bar{.cta}.red.ACTION.T d = number:u32, threads:u32?, !p", ACTION="and or", T="pred")
@form("barrier{.cta}.red.ACTION{.aligned}.T d = number:u32, threads:u32?, !p", ACTION="popc", T="u32")
@form("barrier{.cta}.red.ACTION{.aligned}.T d = number:u32, threads:u32?, !p", ACTION="and or", T="pred")
def lower_barrier_reduction(b: PtxBuilder, m: Modifiers, number: Value, threads: Value | None, vote: Value) -> Value:
    result = _barrier(b, m, I32, number, threads, vote)
    return result if m["T"] == "u32" else b.icmp("ne", result, 0)
