"""Operations across a warp. The forms without `.sync`, from before PTX 6.4, act on the threads that are active."""

from __future__ import annotations

from ptxc.ir import F32, I1, I32, VOID, Const, Value, ops
from ptxc.ptx.forms.table import Modifiers, form
from ptxc.ptx.operands import PtxBuilder

_MAGNITUDE = 0x7FFFFFFF  # also the canonical NaN
_MODES = "up down bfly idx"


@form("shfl.sync.MODE.b32 d|p = a, b, c, members", MODE=_MODES)
@form("shfl.MODE.b32 d|p = a, b, c", MODE=_MODES)
def lower_shuffle(
    b: PtxBuilder, m: Modifiers, value: Value, operand: Value, control: Value, members: Value | None = None
) -> tuple[Value, Value]:
    shuffled = b.emit(ops.SHUFFLE, I32, [value, operand, control, members or lower_activemask(b, m)], m["MODE"])
    return shuffled, b.emit(ops.SHUFFLE_IN_RANGE, I1, [operand, control], m["MODE"])


@form("vote.sync.MODE.T d = !p, members:b32", MODE="all any uni", T="pred")
@form("vote.sync.MODE.T d = !p, members:b32", MODE="ballot", T="b32")
@form("vote.MODE.T d = !p", MODE="all any uni", T="pred")
@form("vote.MODE.T d = !p", MODE="ballot", T="b32")
def lower_vote(b: PtxBuilder, m: Modifiers, predicate: Value, members: Value | None = None) -> Value:
    return b.emit(ops.VOTE, m.type().ir, [predicate, members or lower_activemask(b, m)], m["MODE"])


@form("activemask.b32 d =")
def lower_activemask(b: PtxBuilder, m: Modifiers) -> Value:
    return b.emit(ops.ACTIVE_MASK, I32, [])


@form("match.any.sync.T d:b32 = a, members:b32", T="b32 b64")
def lower_match_any(b: PtxBuilder, m: Modifiers, value: Value, members: Value) -> Value:
    return b.emit(ops.MATCH, I32, [value, members])


@form("match.all.sync.T d:b32|p = a, members:b32", T="b32 b64")
def lower_match_all(b: PtxBuilder, m: Modifiers, value: Value, members: Value) -> tuple[Value, Value]:
    present = b.emit(ops.VOTE, I32, [Const(I1, 1), members], "ballot")
    agreed = b.icmp("eq", lower_match_any(b, m, value, members), present)
    return b.select(agreed, present, 0), agreed


@form("redux.sync.OP.T d = a, members:b32", OP="add min max", T="u32 s32")
@form("redux.sync.OP.T d = a, members:b32", OP="and or xor", T="b32")
def lower_redux(b: PtxBuilder, m: Modifiers, value: Value, members: Value) -> Value:
    operation = m.type().kind + m["OP"] if m["OP"] in ("min", "max") else m["OP"]
    return b.emit(ops.WARP_REDUCE, I32, [value, members], operation)


@form("redux.sync.OP{.abs}{.NaN}.f32 d = a, members:b32", OP="min max")
def lower_redux_float(b: PtxBuilder, m: Modifiers, value: Value, members: Value) -> Value:
    """On integers in the same order as the floats. A NaN becomes the integer that always wins, or that always loses."""

    def reordered(bits: Value) -> Value:
        return b.xor(bits, b.and_(b.ashr(bits, 31), _MAGNITUDE))

    bits = b.and_(b.as_bits(value), _MAGNITUDE if "abs" in m else -1)
    nan_key = _MAGNITUDE if (m["OP"] == "max") == ("NaN" in m) else ~_MAGNITUDE
    key = b.select(b.fcmp("uno", value, value), nan_key, reordered(bits))
    best = b.emit(ops.WARP_REDUCE, I32, [key, members], f"s{m['OP']}")
    return b.bitcast(b.select(b.icmp("eq", best, nan_key), _MAGNITUDE, reordered(best)), F32)


@form("elect.sync d:b32|p = members:b32")
def lower_elect(b: PtxBuilder, m: Modifiers, members: Value) -> tuple[Value, Value]:
    present = b.emit(ops.VOTE, I32, [Const(I1, 1), members], "ballot")
    leader = b.intrinsic("cttz", I32, present, Const(I1, 0))
    return leader, b.icmp("eq", leader, b.special("laneid"))


@form("bar.warp.sync members:b32")
def lower_warp_sync(b: PtxBuilder, m: Modifiers, members: Value) -> None:
    b.emit(ops.WARP_SYNC, VOID, [members])
