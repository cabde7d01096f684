"""Warp operations to AMD's cross-lane instructions.

Lanes that left a loop at different times run what follows it together, and one warp may hold several member masks at
once. So votes, matches and reductions apply the member mask, and do not trust the active lanes alone.
"""

from __future__ import annotations

import functools
from collections.abc import Callable

from ptxc.ir import I1, I32, VOID, Builder, Const, Function, Inst, Module, Value, ops
from ptxc.ir.rewrite import rewrite
from ptxc.options import Options
from ptxc.passes.lanes import Lanes
from ptxc.targets import WARP_SIZE, Target

_TRUE = Const(I1, 1)
_IDENTITIES = {"add": 0, "or": 0, "xor": 0, "umax": 0, "and": -1, "umin": -1, "smin": 2**31 - 1, "smax": 2**31}
# Each partner lies in the other half of a group twice as large. DPP reaches the first four.
_BUTTERFLY = (1, 2, 7, 15, 16)
_REDUCTION_DISTANCES = (1, 2, 4, 8, 16)
# By mode and control word, as CUDA's `width` makes it.
_SEGMENT_WIDTHS = {
    (mode, (WARP_SIZE - width) << 8 | last_lane): width
    for mode, last_lane in (("up", 0), ("down", 31))
    for width in (2, 4, 8, 16, 32)
}


def run(module: Module, target: Target, options: Options) -> None:
    def with_lanes(expand: Callable[[Lanes, Inst], Value | None]) -> Callable[[Builder, Inst], Value | None]:
        return lambda b, inst: expand(Lanes(b, target), inst)

    expansions = {op: with_lanes(expand) for op, expand in _EXPANSIONS.items()}
    for function in module.functions:
        rewrite(function, expansions)


def _shuffle_source(b: Builder, mode: str, lane: Value, operand: Value, control: Value) -> tuple[Value, Value]:
    """The lane to read, and whether it is in range, as the PTX manual defines them."""
    operand, segment = b.and_(operand, 31), b.and_(b.lshr(control, 8), 31)
    within = b.xor(segment, 31)
    start = b.and_(lane, segment)
    bound = b.or_(start, b.and_(control, within))
    if mode == "up":
        source = b.sub(lane, operand)
        return source, b.icmp("sge", source, bound)
    if mode == "idx":
        source = b.or_(start, b.and_(operand, within))
        return source, b.icmp("ule", b.and_(operand, within), b.and_(control, within))
    source = b.add(lane, operand) if mode == "down" else b.xor(lane, operand)
    return source, b.icmp("ule", source, bound)


def _source_or_own(b: Builder, mode: str, lane: Value, operand: Value, control: Value) -> Value:
    source, in_range = _shuffle_source(b, mode, lane, operand, control)
    return b.select(in_range, source, lane)


def _shuffle(lanes: Lanes, inst: Inst) -> Value:
    b, (value, operand, control, _) = lanes.b, inst.args
    if not isinstance(control, Const):
        return _indexed_shuffle(lanes, inst)
    if isinstance(operand, Const):
        return lanes.permute(value, _sources(inst.attrs, operand.bits, control.bits)) or _indexed_shuffle(lanes, inst)
    result = _indexed_shuffle(lanes, inst)
    if inst.attrs == "idx":
        return result
    # A reduction's distances become constants only when LLVM has unrolled its loop. LLVM then keeps one of these.
    known = b.select(b.intrinsic("is.constant", I1, operand), operand, 0)
    for distance in _REDUCTION_DISTANCES:
        if permuted := lanes.permute(value, _sources(inst.attrs, distance, control.bits)):
            result = b.select(b.icmp("eq", known, distance), permuted, result)
    return result


@functools.lru_cache(maxsize=256)
def _sources(mode: str, operand: int, control: int) -> tuple[int, ...]:
    """The builder folds constants, so this builds nothing."""
    b, constants = Builder(Function("unused", [])), (Const(I32, operand), Const(I32, control))
    sources = (_source_or_own(b, mode, Const(I32, lane), *constants) for lane in range(WARP_SIZE))
    return tuple(source.bits for source in sources if isinstance(source, Const))


def _indexed_shuffle(lanes: Lanes, inst: Inst) -> Value:
    b, mode, (value, operand, control, _) = lanes.b, inst.attrs, inst.args
    width = _SEGMENT_WIDTHS.get((mode, control.bits)) if isinstance(control, Const) else None
    if width is None:
        return lanes.read(value, _source_or_own(b, mode, lanes.in_warp(), operand, control))
    # In each segment, all lanes move but the first or last `distance`.
    distance, segment = b.and_(operand, 31), (1 << width) - 1
    moving = b.and_(b.binary(ops.SHL if mode == "up" else ops.LSHR, Const(I32, segment), distance), segment)
    return lanes.read_along(value, b.mul(moving, (2**WARP_SIZE - 1) // segment), distance, backward=mode == "up")


def _shuffle_in_range(lanes: Lanes, inst: Inst) -> Value:
    return _shuffle_source(lanes.b, inst.attrs, lanes.in_warp(), *inst.args)[1]


def _vote(lanes: Lanes, inst: Inst) -> Value:
    b, (predicate, members) = lanes.b, inst.args

    def nobody(holds: Value) -> Value:
        return b.icmp("eq", b.and_(lanes.ballot(holds), members), 0)

    if inst.attrs == "ballot":
        return b.and_(lanes.ballot(predicate), members)
    if inst.attrs == "any":
        return b.not_(nobody(predicate))
    everybody = nobody(b.not_(predicate))
    return everybody if inst.attrs == "all" else b.or_(everybody, nobody(predicate))


def _for_each_distinct(lanes: Lanes, key: Value, compute: Callable[[Value], Value]) -> Value:
    """Each lane gets `compute(holds_this_key)` for its own key. The loop is uniform, so no lane leaves it early."""
    b = lanes.b
    active, before = lanes.wave_ballot(_TRUE), b.block
    loop, after = b.new_block(), b.new_block()
    b.jump(loop)
    b.block = loop
    waiting, so_far = b.phi((before, active)), b.phi((before, Const(I32, 0)))
    leader = b.resize(b.intrinsic("cttz", waiting.type, waiting, _TRUE), I32)
    chosen = b.intrinsic("amdgcn.readlane", key.type, key, leader, op=ops.WAVE_INTRINSIC)
    holds = b.icmp("eq", key, chosen)
    result = b.select(holds, compute(holds), so_far)
    still_waiting = b.and_(waiting, b.not_(lanes.wave_ballot(holds)))
    b.add_incoming(waiting, b.block, still_waiting)
    b.add_incoming(so_far, b.block, result)
    b.branch(b.icmp("ne", still_waiting, 0), loop, after)
    b.block = after
    return result


def _match(lanes: Lanes, inst: Inst) -> Value:
    value, members = inst.args
    return lanes.b.and_(_for_each_distinct(lanes, value, lanes.ballot), members)


def _reduce_whole_warp(lanes: Lanes, operation: str, value: Value) -> Value:
    """In whole-wave mode, so that inactive lanes pass partial results along."""
    b = lanes.b
    combine = functools.partial(b.binary, ops.OPS[operation]) if operation in ops.OPS else None
    value = lanes.across("set.inactive", value, Const(I32, _IDENTITIES[operation]))
    for distance in _BUTTERFLY:
        partner = lanes.permute(value, [lane ^ distance for lane in range(WARP_SIZE)])
        assert partner is not None
        value = combine(value, partner) if combine else b.intrinsic(operation, I32, value, partner)
    return lanes.across("strict.wwm", value)


def _reduce(lanes: Lanes, inst: Inst) -> Value:
    value, members = inst.args
    if isinstance(members, Const) and members.signed == -1:
        return _reduce_whole_warp(lanes, inst.attrs, value)

    def among(holds: Value) -> Value:
        return _reduce_whole_warp(lanes, inst.attrs, lanes.b.select(holds, value, _IDENTITIES[inst.attrs]))

    return _for_each_distinct(lanes, members, among)


def _sync(lanes: Lanes, inst: Inst) -> None:
    """A wave's lanes already run in step. This only keeps LLVM from moving accesses across."""
    lanes.b.fence("release", "warp")
    lanes.b.intrinsic("amdgcn.wave.barrier", VOID, op=ops.EFFECT_INTRINSIC)
    lanes.b.fence("acquire", "warp")


_EXPANSIONS: dict[ops.Op, Callable[[Lanes, Inst], Value | None]] = {
    ops.SHUFFLE: _shuffle,
    ops.SHUFFLE_IN_RANGE: _shuffle_in_range,
    ops.ACTIVE_MASK: lambda lanes, inst: lanes.ballot(_TRUE),
    ops.VOTE: _vote,
    ops.MATCH: _match,
    ops.WARP_REDUCE: _reduce,
    ops.WARP_SYNC: _sync,
}
