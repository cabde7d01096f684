"""Where a warp's lanes store different values to one address, the lane that wins on NVIDIA's GPUs wins here.

It is a race, but programs rely on it: they store a sum that only lane 0 holds from every lane. AMD promises no order,
so each lane with the winner's address stores the winner's value. Only stores whose address looks the same across a warp
get this. Since the addresses are compared when the kernel runs, a wrong guess changes no program that has no race.
"""

from __future__ import annotations

import functools

from ptxc.ir import I1, I32, Builder, Const, Function, Inst, Module, Space, Value, ops
from ptxc.ir.analysis.flow import Flow
from ptxc.ir.analysis.launch import Launch
from ptxc.ir.analysis.uniformity import Uniformity
from ptxc.ir.rewrite import rewrite
from ptxc.ir.types import integer, vector
from ptxc.options import Options
from ptxc.passes.lanes import Lanes
from ptxc.passes.lone_threads import lone_blocks
from ptxc.targets import WARP_SIZE, Target

_USUAL_LAUNCH = Launch(WARP_SIZE, WARP_SIZE, small_grid=True)
_BYTES_PER_PASS = 128  # NVIDIA stores a warp's values in passes of this much. The last pass's first lane wins
_SIZES = (8, 16, 32, 64, 128)
_TRUE = Const(I1, 1)


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions:
        if contested := _contested_stores(function):
            rewrite(function, {ops.STORE: functools.partial(_settle, target, contested)})


def _may_be_contested(inst: Inst) -> bool:
    if inst.op is not ops.STORE:
        return False
    address, value = inst.args
    is_number = value.type.scalar.kind in ("int", "float") and value.type.bits in _SIZES
    return is_number and not isinstance(value, Const) and address.type.space is not Space.LOCAL


def _contested_stores(function: Function) -> set[Inst]:
    if not any(map(_may_be_contested, function.insts())):
        return set()
    flow, lone = Flow(function), lone_blocks(function)
    stores = [inst for block in flow.blocks if block not in lone for inst in block.insts if _may_be_contested(inst)]

    def analyse(operand: int) -> Uniformity:
        asked = [value for store in stores if isinstance(value := store.args[operand], Inst)]
        return Uniformity(flow, [flow.block_of[store] for store in stores], WARP_SIZE, _USUAL_LAUNCH, asked=asked)

    # Addresses come first: they are cheap to analyse, and seldom leave anything.
    addresses = analyse(0)
    stores = [store for store in stores if not addresses.varies(store.args[0])]
    values = analyse(1)
    return {store for store in stores if values.varies(store.args[1])}


def _settle(target: Target, contested: set[Inst], b: Builder, store: Inst) -> Value:
    if store in contested:
        lanes, (address, value) = Lanes(b, target), store.args
        winner = _winner(lanes, value.type.size)
        place = b.cast(ops.PTRTOINT, address, integer(address.type.bits))
        is_same = b.icmp("eq", _read(lanes, place, winner), place)
        if address.type.space is Space.GENERIC:  # each thread has its own local memory at the same address
            is_same = b.and_(is_same, b.not_(b.intrinsic("amdgcn.is.private", I1, address)))
        store.args[1] = b.select(is_same, _read(lanes, value, winner), value)
    return store


def _winner(lanes: Lanes, size: int) -> Value:
    b, active = lanes.b, lanes.ballot(_TRUE)
    if (lanes_per_pass := _BYTES_PER_PASS // size) < WARP_SIZE:
        last = b.xor(b.intrinsic("ctlz", I32, active, _TRUE), WARP_SIZE - 1)
        active = b.and_(active, b.shl(Const(I32, -1), b.and_(last, -lanes_per_pass)))
    return b.intrinsic("cttz", I32, active, _TRUE)


def _read(lanes: Lanes, value: Value, lane: Value) -> Value:
    b, bits = lanes.b, value.type.bits
    if bits <= I32.bits:
        word = lanes.read(b.resize(b.bitcast(value, integer(bits)), I32), lane)
        return b.bitcast(b.resize(word, integer(bits)), value.type)
    words = b.bitcast(value, vector(I32, bits // I32.bits))
    return b.bitcast(b.pack([lanes.read(word, lane) for word in b.unpack(words)], words.type), value.type)
