"""`cp.async` to a load and a store, since AMD's GPUs copy to shared memory through registers.

The load stays where the copy was. The store goes as late as its block allows, so that the wave can compute or start
other loads in the meantime.
"""

from __future__ import annotations

from ptxc.ir import I8, I32, Block, Builder, Const, Function, Inst, Module, Type, Value, ops
from ptxc.ir.graph import reachable
from ptxc.ir.ops import Access, Branch
from ptxc.ir.rewrite import rewrite
from ptxc.ir.types import integer, vector
from ptxc.options import Options
from ptxc.targets import Target

_MAY_AWAIT_COPIES = (ops.ASYNC_WAIT, ops.CALL, ops.FENCE, ops.ATOMIC)  # an mbarrier's arrival is one of the last two
_MOST_BYTES_IN_FLIGHT = 128  # for one thread, whose registers hold them


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions:
        if any(inst.op is ops.ASYNC_COPY or inst.op is ops.ASYNC_WAIT for inst in function.insts()):
            _expand_copies(function)


def _expand_copies(function: Function) -> None:
    for block in function.blocks:
        _add_stores(block)
    rewrite(function, {ops.ASYNC_COPY: _load})


def _add_stores(block: Block) -> None:
    """Each copy comes to stand for the data that it reads."""
    insts, block.insts = block.insts, []
    stores: list[Inst] = []
    for inst in insts:
        if inst.op in _MAY_AWAIT_COPIES or inst.op.is_terminator:
            block.insts += stores
            stores = []
        elif inst.op is ops.ASYNC_COPY:
            stores.append(Inst(ops.STORE, inst.type, [inst.args[0], inst], Access(inst.attrs), inst.span))
            inst.type = I32 if inst.attrs == 4 else vector(I32, inst.attrs // 4)
            while sum(store.args[1].type.size for store in stores) > _MOST_BYTES_IN_FLIGHT:
                block.insts.append(stores.pop(0))
        if inst.op is not ops.ASYNC_WAIT:
            block.insts.append(inst)


def _load(b: Builder, copy: Inst) -> Value:
    _, source, count = copy.args
    type, counts = copy.type, _possible_values(count)

    def whole() -> Value:
        return b.load(type, source)

    def less() -> Value:
        nothing = Const(type, 0)
        if counts is not None and counts <= {0, type.size}:
            return nothing
        return b.choose(b.icmp("eq", count, 0), lambda: nothing, lambda: _first_bytes(b, type, source, count))

    if counts == {type.size}:
        return whole()
    return b.choose(b.icmp("uge", count, type.size), whole, less)


def _possible_values(value: Value) -> set[int] | None:
    def choices(value: Value) -> list[Value]:
        if isinstance(value, Inst) and value.op in (ops.SELECT, ops.PHI):
            return value.args[value.op is ops.SELECT :]
        return []

    leaves = [leaf for leaf in reachable([value], choices) if not choices(leaf)]
    constants = [leaf.bits for leaf in leaves if isinstance(leaf, Const)]
    return set(constants) if len(constants) == len(leaves) else None


def _first_bytes(b: Builder, type: Type, source: Value, count: Value) -> Value:
    """One at a time, the last first: those after them may lie outside the buffer."""
    before, loop, after = b.block, b.new_block(), b.new_block()
    b.jump(loop)
    b.block = loop
    left, so_far = b.phi((before, count)), b.phi((before, Const(integer(type.bits), 0)))
    index = b.sub(left, 1)
    byte = b.load(I8, b.ptradd(source, index))
    data = b.or_(b.shl(so_far, 8), b.resize(byte, so_far.type))
    b.add_incoming(left, loop, index)
    b.add_incoming(so_far, loop, data)
    b.branch(b.icmp("ne", index, 0), loop, after, Branch(unroll=1))
    b.block = after
    return b.bitcast(data, type)
