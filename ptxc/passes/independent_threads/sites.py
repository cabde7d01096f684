"""The instructions at which threads depend on each other, and which functions reach them."""

from __future__ import annotations

import enum
import functools
import operator
from collections.abc import Iterable

from ptxc.ir import Block, Const, Function, Inst, Module, Space, Symbol, ops
from ptxc.ir.analysis.alias import plainly_read_address, written_address
from ptxc.ir.analysis.flow import Flow
from ptxc.ir.analysis.references import References


class Use(enum.Flag):
    NOTHING = 0
    BARRIER = enum.auto()
    WARP = enum.auto()  # an operation that waits for other threads of the warp
    ORDERING = enum.auto()  # what a wait for memory, or the write that ends it, is made of
    STORE = enum.auto()  # a plain one, to memory that other threads may read
    LOAD = enum.auto()  # a plain one, from memory that other threads may write

    ANY = BARRIER | WARP | ORDERING


# Their last operand names the threads that they wait for, and those may be at another instruction of the same kind.
MEETINGS = frozenset((ops.SHUFFLE, ops.VOTE, ops.MATCH, ops.WARP_REDUCE, ops.WARP_SYNC))
_WITHOUT_WAITING = (ops.ACTIVE_MASK, ops.OPAQUE, ops.EFFECT_INTRINSIC, ops.CALL, ops.BARRIER)
# Every other convergent operation, a matrix product for one, needs its whole warp at the same instruction.
WARP_OPS = frozenset(
    op for op in ops.OPS.values() if ops.Effect.CONVERGENT in op.effects and op not in _WITHOUT_WAITING
)
_REPORTERS = ("vprintf", "__assertfail")  # their atomics only reserve room in a buffer that no thread reads
_USES = {
    ops.BARRIER: Use.BARRIER,
    ops.STORE: Use.STORE,
    ops.LOAD: Use.LOAD,
    ops.EFFECT_INTRINSIC: Use.STORE | Use.LOAD,  # at most, for a copy of a struct
    **dict.fromkeys(WARP_OPS, Use.WARP),
    **dict.fromkeys((ops.ORDERED_LOAD, ops.ATOMIC, ops.FENCE, ops.SLEEP), Use.ORDERING),
}


def is_counted(barrier: Inst) -> bool:
    threads = barrier.args[1]
    return barrier.attrs.action == "arrive" or not (isinstance(threads, Const) and threads.bits == 0)


def is_site(inst: Inst) -> bool:
    return inst.op in WARP_OPS or inst.op is ops.BARRIER


def site_blocks(function: Function) -> list[Block]:
    """In a flattened function, where each site is the first instruction of a block of its own."""
    return [block for block in function.blocks if is_site(block.insts[0])]


def _own_use(inst: Inst) -> Use:
    if inst.op is ops.STORE and inst.attrs.ordering != "weak":
        return Use.ORDERING
    if inst.op in (ops.STORE, ops.LOAD) and inst.args[0].type.space in (Space.LOCAL, Space.CONST):
        return Use.NOTHING
    if inst.op is ops.EFFECT_INTRINSIC:
        accesses = {Use.STORE: written_address(inst), Use.LOAD: plainly_read_address(inst)}
        return _union(use for use, at in accesses.items() if at and at.type.space not in (Space.LOCAL, Space.CONST))
    return _USES[inst.op]


class Sites:
    """What each function uses, by itself or through the functions that it may call."""

    def __init__(self, module: Module) -> None:
        self._uses: dict[Symbol, Use] = {}
        self._module = module
        has_calls = False
        for function in module.functions:
            found = set()
            for block in () if function.name in _REPORTERS else function.blocks:
                for inst in block.insts:
                    if inst.op in _USES:
                        found.add(_own_use(inst))
                    elif inst.op is ops.CALL:
                        has_calls = True
            self._uses[function] = _union(found)
        self._indirect = Use.NOTHING
        if has_calls and any(use & Use.ANY for use in self._uses.values()):
            self._add_callees()

    @functools.cached_property
    def _references(self) -> References:
        return References(self._module)

    def _add_callees(self) -> None:
        for flag in Use:
            for caller in self._references.reaching([f for f, use in self._uses.items() if flag in use]):
                self._uses[caller] = self._uses.get(caller, Use.NOTHING) | flag
        self._indirect = _union(self._uses[function] for function in self._references.address_taken)

    def of_function(self, function: Function) -> Use:
        return self._uses[function]

    def synchronises(self, function: Function) -> bool:
        return bool(self._uses[function] & Use.ANY)

    def is_recursive(self, function: Function) -> bool:
        return function in self._references.reached_from(self._references.uses[function])

    def synchronising_targets(self, call: Inst) -> list[Function]:
        """Of an indirect call."""
        types = [value.type for value in (call, *call.args[1:])]
        return [
            function
            for function in filter(self.synchronises, self._references.address_taken)
            if not function.is_kernel and types == [function.result, *(each.type for each in function.arguments)]
        ]

    def of(self, inst: Inst) -> Use:
        """In a flattened function, which calls nothing that synchronises."""
        if inst.op is ops.CALL:
            callee = inst.args[0]
            return (self._uses[callee] if isinstance(callee, Function) else self._indirect) & ~Use.ANY
        return _own_use(inst) if inst.op in _USES else Use.NOTHING


def writing_blocks(flow: Flow, sites: Sites) -> list[Block]:
    """Those that may write what another thread can read."""

    def writes(inst: Inst) -> bool:
        if (address := written_address(inst)) is not None:
            return flow.origin(address).space is not Space.LOCAL
        return inst.op is ops.CALL and Use.STORE in sites.of(inst)

    return [block for block in flow.blocks if any(map(writes, block.insts))]


def _union(uses: Iterable[Use]) -> Use:
    return functools.reduce(operator.or_, uses, Use.NOTHING)
