"""`cp.async` to a load and a store, since AMD's GPUs copy to shared memory through registers.

The load stays where the copy was. The store goes as far towards the next wait as the same turn of its loop allows, so
that the wave can compute, or start other loads, in the meantime.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from ptxc.diagnostics import Span
from ptxc.ir import I1, I8, I32, VOID, Block, Builder, Const, Function, Inst, Module, Type, Value, Variable, ops
from ptxc.ir.analysis.cfg import reachable
from ptxc.ir.analysis.flow import Flow
from ptxc.ir.ops import Access, Branch
from ptxc.ir.rewrite import rewrite
from ptxc.ir.types import integer, vector
from ptxc.options import Options
from ptxc.passes.ssa import build_ssa
from ptxc.targets import Target

_MAY_AWAIT_COPIES = (ops.ASYNC_WAIT, ops.CALL, ops.FENCE, ops.ATOMIC)  # an mbarrier's arrival is one of the last two
_MOST_BYTES_IN_FLIGHT = 128  # for one thread, whose registers hold them


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions:
        if any(inst.op is ops.ASYNC_COPY or inst.op is ops.ASYNC_WAIT for inst in function.insts()):
            _Stores(function).place()
            rewrite(function, {ops.ASYNC_COPY: _load, ops.ASYNC_WAIT: _store_where_pending})


class _Group(NamedTuple):
    """Copies of one block, on their way to a later one."""

    source: Block
    copies: list[Inst]
    is_certain: bool = True  # or some paths arrive without having made them


class _Stores:
    """Each copy comes to stand for the data that it reads, and a wait for stores that depend on a condition."""

    def __init__(self, function: Function) -> None:
        self._flow = Flow(function)
        self._order = {block: index for index, block in enumerate(self._flow.blocks)}
        self._waits = {block for block in self._flow.blocks if any(map(_may_await, block.insts))}
        self._arriving: dict[Block, list[_Group]] = defaultdict(list)

    def place(self) -> None:
        for block in self._flow.blocks:
            groups = self._store_at_waits(block)
            if groups[-1].copies and (later := self._latest_block(block, _size(groups[-1].copies))):
                self._arriving[later].append(groups.pop()._replace(is_certain=self._always_precedes(block, later)))
            terminator = block.insts.pop()
            self._store(block, groups)
            block.insts.append(terminator)
        build_ssa(self._flow.function)

    def _store_at_waits(self, block: Block) -> list[_Group]:
        """Gives what is still in flight at the block's end, with its own copies last."""
        insts, block.insts = block.insts, []
        groups = [*self._arriving[block], _Group(block, [])]
        for inst in insts:
            if _may_await(inst):
                self._store(block, groups)
                groups = [_Group(block, [])]
            elif inst.op is ops.ASYNC_COPY:
                inst.type = I32 if inst.attrs == 4 else vector(I32, inst.attrs // 4)
                own = groups[-1].copies
                own.append(inst)
                if _size(own) > _MOST_BYTES_IN_FLIGHT:
                    self._store(block, [_Group(block, [own.pop(0)])])
            if inst.op is not ops.ASYNC_WAIT:
                block.insts.append(inst)
        return groups

    def _latest_block(self, start: Block, size: int) -> Block | None:
        """One that every thread reaches from `start` before it waits, or comes back to `start`."""
        flow, latest, meeting = self._flow, None, self._flow.ipdom.get(start)
        while meeting is not None and self._order[meeting] > self._order[start]:
            between = self._reached(start, avoiding=meeting)
            if start in between or not self._waits.isdisjoint(between):
                break
            held = sum(_size(group.copies) for group in self._arriving[meeting])
            if flow.loop_depth[meeting] == flow.loop_depth[start] and held + size <= _MOST_BYTES_IN_FLIGHT:
                latest = meeting
            meeting = flow.ipdom.get(meeting)
        return latest

    def _always_precedes(self, start: Block, end: Block) -> bool:
        return self._flow.dominators.dominates(start, end) and end not in self._reached(end, avoiding=start)

    def _reached(self, start: Block, avoiding: Block) -> set[Block]:
        return {block for side in start.successors for block in self._flow.region(side, avoiding)}

    def _store(self, block: Block, groups: list[_Group]) -> None:
        b = Builder(self._flow.function, block)
        for source, copies, is_certain in groups:
            if is_certain:
                block.insts += [_store(copy.args[0], copy, copy.span) for copy in copies]
                continue
            operands = [Const(I1, 1), *(operand for copy in copies for operand in (copy.args[0], copy))]
            variables = [Variable(operand.type, "in_flight") for operand in operands]
            source.writes.update(zip(variables, operands, strict=True))
            b.span = copies[0].span
            b.emit(ops.ASYNC_WAIT, VOID, [b.read(variable) for variable in variables])
            b.write(variables[0], Const(I1, 0))


def _store(address: Value, data: Value, span: Span | None) -> Inst:
    return Inst(ops.STORE, VOID, [address, data], Access(data.type.size), span)


def _may_await(inst: Inst) -> bool:
    return inst.op in _MAY_AWAIT_COPIES


def _size(copies: list[Inst]) -> int:
    return sum(copy.type.size for copy in copies)


def _store_where_pending(b: Builder, wait: Inst) -> None:
    pending, *operands = wait.args
    stores, after = b.new_block(), b.new_block()
    b.branch(pending, stores, after)
    b.block = stores
    stores.insts += [_store(*each, wait.span) for each in zip(operands[::2], operands[1::2], strict=True)]
    b.jump(after)
    b.block = after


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
