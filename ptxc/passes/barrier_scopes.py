"""Finds the barriers that need to order only shared memory.

Such a barrier does not wait for global loads, so a prefetch stays in flight, and it leaves the caches and LLVM's
scalar loads alone. A barrier must acquire global memory if a thread may have written there since the last one. It must
release global memory then too, and also if a thread may overwrite before the next one what another has read.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator

from ptxc.ir import Block, Function, Inst, Module, Space, Symbol, Value, ops
from ptxc.ir.analysis.alias import plainly_read_address, written_address
from ptxc.ir.analysis.cfg import reachable
from ptxc.ir.analysis.flow import Flow
from ptxc.ir.analysis.references import References
from ptxc.ir.analysis.uniformity import WHOLE_BLOCK, Uniformity
from ptxc.options import Options
from ptxc.targets import Target

_UNORDERED = ("weak", "volatile", "relaxed")
_ACCESSES = (ops.ORDERED_LOAD, ops.STORE, ops.ATOMIC)
_Test = Callable[[Inst], bool]


def run(module: Module, target: Target, options: Options) -> None:
    kernels = [kernel for kernel in module.kernels if any(map(_is_barrier, kernel.insts()))]
    if not kernels:
        return
    helpers = [function for function in module.functions if not function.is_kernel]
    references = References(module) if helpers else None

    def callers_of(test: _Test) -> _Test:
        users = references.reaching(f for f in helpers if any(map(test, f.insts()))) if references else {}
        return lambda inst: test(inst) if inst.op is not ops.CALL else _may_call(inst, users)

    publishes, reads, orders, synchronises = map(callers_of, (_publishes, _reads, _orders, _is_barrier))
    for kernel in kernels:
        if not any(inst.op is ops.CALL and synchronises(inst) for inst in kernel.insts()):
            _narrow(Flow(kernel), publishes, reads, orders)


def _narrow(flow: Flow, publishes: _Test, reads: _Test, orders: _Test) -> None:
    barriers = {inst: block for block in flow.blocks for inst in block.insts if _is_barrier(inst)}
    writers = [block for block in flow.blocks if any(map(publishes, block.insts))]
    if not _is_met_as_written(flow, dict.fromkeys(barriers.values()), writers, orders):
        return
    after_write = _next_barriers(flow, publishes, forward=True)
    before_write = _next_barriers(flow, publishes, forward=False)
    after_read = flow.reached_from(block for block in flow.blocks if any(map(reads, block.insts)))
    beside_write = _in_other_arms(flow, set(barriers.values()), writers)
    for barrier, block in barriers.items():
        acquires = barrier in after_write
        releases = acquires or block in beside_write or (barrier in before_write and block in after_read)
        barrier.attrs = barrier.attrs._replace(releases_global=releases, acquires_global=acquires)


def _is_met_as_written(flow: Flow, barriers: dict[Block, None], writers: list[Block], orders: _Test) -> bool:
    """Whether the whole block runs each barrier together, but for threads that exit and write nothing on their way."""
    relevant, unpublished = [*barriers, *writers], flow.reached_from(writers, stop=barriers)
    maybe_locked = flow.reached_from(block for block in writers if any(map(orders, block.insts)))
    uniformity = Uniformity(flow, relevant, WHOLE_BLOCK, never_gone=unpublished, out_of_step=maybe_locked)
    return uniformity.divergent_blocks.isdisjoint(barriers)


def _in_other_arms(flow: Flow, barriers: set[Block], writers: list[Block]) -> set[Block]:
    """LLVM lays the arms of a branch one after the other, and no check of its code can tell that only one runs."""
    found: set[Block] = set()
    for block in flow.reaching(barriers):
        meeting = flow.ipdom.get(block)
        if len(block.successors) > 1 and meeting not in block.successors:
            arms = [set(flow.region(side, meeting)) for side in dict.fromkeys(block.successors)]
            writes = set().union(*arms).intersection(writers)
            found.update(*(arm & barriers for arm in arms if not writes <= arm))
    return found


def _next_barriers(flow: Flow, test: _Test, *, forward: bool) -> set[Inst]:
    """The first barriers that are met on the ways from the instructions that pass the test."""
    found: set[Inst] = set()

    def scan(block: Block, is_open: bool) -> Iterator[Block]:
        for inst in block.insts if forward else reversed(block.insts):
            if is_open and _is_barrier(inst):
                found.add(inst)
            is_open = test(inst) or (is_open and not _is_barrier(inst))
        if is_open:
            yield from block.successors if forward else flow.predecessors[block]

    reachable([after for block in flow.blocks for after in scan(block, False)], lambda block: scan(block, True))
    return found


def _is_barrier(inst: Inst) -> bool:
    return inst.op is ops.BARRIER


def _may_call(call: Inst, functions: Container[Symbol]) -> bool:
    return not isinstance(call.args[0], Function) or call.args[0] in functions


def _is_global(address: Value | None) -> bool:
    return address is not None and address.type.space in (Space.GLOBAL, Space.GENERIC)


def _publishes(inst: Inst) -> bool:
    """A write to global memory, or anything by which a thread may learn of another's, or make its own known."""
    return _orders(inst) or _is_global(inst.args[0] if inst.op in _ACCESSES else written_address(inst))


def _orders(inst: Inst) -> bool:
    if inst.op is ops.FENCE:
        return bool(inst.attrs.scope != "warp")
    return inst.op in _ACCESSES and inst.attrs.ordering not in _UNORDERED


def _reads(inst: Inst) -> bool:
    """`ld.global.nc` too: programs do overwrite what it has read, after a barrier."""
    return _is_global(plainly_read_address(inst))
