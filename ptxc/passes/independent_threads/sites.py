"""The instructions at which threads depend on each other, and which functions reach them."""

from __future__ import annotations

import enum

from ptxc.ir import Block, Const, Function, Inst, Module, Space, Symbol, ops
from ptxc.ir.analysis.references import References


class Use(enum.Flag):
    NOTHING = 0
    BARRIER = enum.auto()
    UNALIGNED_BARRIER = enum.auto()
    COUNTED_BARRIER = enum.auto()
    WARP = enum.auto()  # an operation that waits for other threads of the warp
    ORDERING = enum.auto()  # what a wait for memory, or the write that ends it, is made of
    STORE = enum.auto()
    ROWS = enum.auto()  # it tells threads apart by more than `tid.x`

    SITE = BARRIER | WARP
    ANY = SITE | ORDERING


# Their last operand names the threads that they wait for, and those may be at another instruction of the same kind.
MEETINGS = frozenset((ops.SHUFFLE, ops.VOTE, ops.MATCH, ops.WARP_REDUCE, ops.WARP_SYNC))
_WITHOUT_WAITING = (ops.ACTIVE_MASK, ops.OPAQUE, ops.EFFECT_INTRINSIC, ops.CALL, ops.BARRIER)
# Every other convergent operation, a matrix product for one, needs its whole warp at the same instruction.
_WARP_OPS = frozenset(
    op for op in ops.OPS.values() if ops.Effect.CONVERGENT in op.effects and op not in _WITHOUT_WAITING
)
_ORDERING_OPS = frozenset((ops.ORDERED_LOAD, ops.ATOMIC, ops.FENCE, ops.SLEEP))
_REPORTERS = ("vprintf", "__assertfail")  # their atomics only reserve room in a buffer that no thread reads
_OF_INTEREST = _WARP_OPS | _ORDERING_OPS | {ops.BARRIER, ops.STORE}


def is_counted(barrier: Inst) -> bool:
    threads = barrier.args[1]
    return barrier.attrs.action == "arrive" or not (isinstance(threads, Const) and threads.bits == 0)


def _own_use(inst: Inst) -> Use:
    if inst.op is ops.STORE:
        if inst.attrs.ordering != "weak":
            return Use.ORDERING
        return Use.NOTHING if inst.args[0].type.space is Space.LOCAL else Use.STORE
    if inst.op is ops.BARRIER:
        use = Use.BARRIER if inst.attrs.aligned else Use.BARRIER | Use.UNALIGNED_BARRIER
        return use | Use.COUNTED_BARRIER if is_counted(inst) else use
    return Use.WARP if inst.op in _WARP_OPS else Use.ORDERING


class Sites:
    """What each function uses, by itself or through the functions that it may call."""

    def __init__(self, module: Module) -> None:
        self._uses: dict[Symbol, Use] = {}
        has_calls = False
        for function in module.functions:
            found = set()
            for block in () if function.name in _REPORTERS else function.blocks:
                for inst in block.insts:
                    if inst.op in _OF_INTEREST:
                        found.add(_own_use(inst))
                    elif inst.op is ops.CALL:
                        has_calls = True
                    elif inst.op is ops.SPECIAL and inst.attrs in ("tid.y", "tid.z"):
                        found.add(Use.ROWS)
            self._uses[function] = _union(found)
        self._indirect = Use.NOTHING
        self.address_taken: dict[Function, None] = {}
        if has_calls and any(use & Use.ANY for use in self._uses.values()):
            self._add_callees(References(module))

    def _add_callees(self, references: References) -> None:
        for flag in Use:
            for caller in references.reaching([f for f, use in self._uses.items() if flag in use]):
                self._uses[caller] = self._uses.get(caller, Use.NOTHING) | flag
        self.address_taken = references.address_taken
        self._indirect = _union({self._uses[function] for function in self.address_taken})

    def of_function(self, function: Function) -> Use:
        return self._uses[function]

    def has_one_row(self, function: Function) -> bool:
        """A kernel that never asks for a thread's row is taken to run in blocks of one."""
        if function.required_block:
            return function.required_block[1:] == (1, 1)
        return function.is_kernel and Use.ROWS not in self._uses[function]

    def of(self, inst: Inst) -> Use:
        if inst.op is ops.CALL:
            callee = inst.args[0]
            return self._uses[callee] if isinstance(callee, Function) else self._indirect
        return _own_use(inst) if inst.op in _OF_INTEREST else Use.NOTHING

    def is_site(self, inst: Inst) -> bool:
        op = inst.op
        return op in _WARP_OPS or op is ops.BARRIER or (op is ops.CALL and bool(self.of(inst) & Use.SITE))

    def blocks(self, function: Function, use: Use) -> list[Block]:
        """In a flattened function, where each site is the first instruction of a block of its own."""
        return [block for block in function.blocks if self.is_site(block.insts[0]) and self.of(block.insts[0]) & use]


def _union(uses: set[Use]) -> Use:
    total = Use.NOTHING
    for use in uses:
        total |= use
    return total
