"""Shared-memory addresses that come from other lanes, with the exchange kept out of loops where it can be.

An address is split into a constant, terms that all lanes agree on, and the rest. Only the rest crosses lanes. It
seldom changes in a loop, but LLVM never moves a cross-lane instruction out of one.
"""

from __future__ import annotations

import functools
from collections import defaultdict
from typing import NamedTuple

from ptxc.ir import I32, Block, Builder, Const, Inst, Value, ops
from ptxc.ir.analysis.cfg import reachable, reverse_postorder
from ptxc.ir.types import integer
from ptxc.passes.matrix.convergence import Convergence
from ptxc.passes.matrix.edits import Edits
from ptxc.passes.matrix.layouts import LaneMover, Table

Terms = tuple[tuple[Value, int], ...]  # values and their multipliers, modulo 2 ** 32

_KEEP_LOW_BITS = (ops.INTTOPTR, ops.PTRTOINT, ops.CAST_SPACE, ops.TRUNC, ops.ZEXT, ops.SEXT)
_DIVISIONS = (ops.UDIV, ops.SDIV, ops.UREM, ops.SREM)
_MOST_STEPS = 48  # of taking one address apart: shared operands could make that exponential
_MOST_HOISTED = 32  # each holds a register throughout its loop


class Address(NamedTuple):
    uniform: Terms
    varying: Terms
    constant: int


class Addresses:
    """Requests must come in the order of `Edits.place`, since later ones reuse what earlier ones built."""

    def __init__(self, convergence: Convergence, edits: Edits, mover: LaneMover) -> None:
        self._convergence = convergence
        self._edits = edits
        self._mover = mover
        self._numbers: dict[Value, int] = {}  # an order for terms, the same in every run
        self._sums: dict[tuple[Terms, Block], Value] = {}
        self._reads: dict[tuple[Terms, Table, Block], Value] = {}
        self._hoisted: dict[Block, int] = defaultdict(int)
        self.split = functools.cache(self._split)
        self._earliest_block = functools.cache(self._find_earliest_block)

    def _split(self, address: Value) -> Address:
        terms: dict[Value, int] = defaultdict(int)
        constant, steps, pending = 0, 0, [(address, 1)]
        while pending:
            value, scale = pending.pop(0)
            steps += 1
            if isinstance(value, Const):
                constant += scale * value.bits
            elif steps < _MOST_STEPS and (parts := _summands(value)):
                pending += [(part, scale * factor) for part, factor in parts]
            else:
                terms[value] += scale
                self._numbers.setdefault(value, len(self._numbers))
        ordered = sorted(terms.items(), key=lambda term: self._numbers[term[0]])
        uniform, varying = (
            tuple(term for term in ordered if self._convergence.varies(term[0]) == wanted) for wanted in (False, True)
        )
        return Address(uniform, varying, Const(I32, constant).signed)

    def total(self, b: Builder, terms: Terms, block: Block) -> Value:
        if (terms, block) not in self._sums:
            self._sums[terms, block] = _add_up(b, terms)
        return self._sums[terms, block]

    def of_lanes(self, b: Builder, terms: Terms, sources: Table, block: Block) -> Value:
        """The sum of the terms as the lanes `sources` have it, for use by `b` in `block`."""
        if not terms or sources == tuple(range(len(sources))):
            return self.total(b, terms, block)
        depths = self._convergence.flow.loop_depth
        early = self._convergence.cheapest_block(self._earliest_block(terms), block) or block
        if (hoisted := self._reads.get((terms, sources, early))) is not None:
            return hoisted
        if depths[early] < depths[block] and self._hoisted[early] < _MOST_HOISTED:
            self._hoisted[early] += 1
            b, block = self._edits.before(early.insts[-1]), early
            own = _add_up(b, tuple((self._recomputed(b, value, early), scale) for value, scale in terms))
        elif (terms, sources, block) in self._reads:
            return self._reads[terms, sources, block]
        else:
            own = self.total(b, terms, block)
        read = self._reads[terms, sources, block] = self._mover.read(b, own, sources)
        return read

    def _find_earliest_block(self, terms: Terms) -> Block:
        involved = reachable((value for value, _ in terms), _movable_operands)
        fixed = [self._edits.block_of(value) for value in involved if not _is_movable(value)]
        dominators = self._convergence.flow.dominators
        return functools.reduce(lambda a, b: b if dominators.dominates(a, b) else a, fixed, dominators.order[0])

    def _recomputed(self, b: Builder, value: Value, block: Block) -> Value:
        """The value at the end of an earlier block than its own."""

        def is_late(each: Value) -> bool:
            return not self._convergence.flow.dominators.dominates(self._edits.block_of(each), block)

        copies: dict[Value, Value] = {}
        for each in reversed(reverse_postorder(value, lambda v: _movable_operands(v) if is_late(v) else ())):
            if isinstance(each, Inst) and is_late(each):
                copies[each] = b.emit(each.op, each.type, [copies.get(arg, arg) for arg in each.args], each.attrs)
        return copies.get(value, value)


def _summands(value: Value) -> list[tuple[Value, int]]:
    if not isinstance(value, Inst) or any(arg.type.bits < 32 or arg.type.kind == "vector" for arg in value.args):
        return []
    op, args = value.op, value.args
    if op in _KEEP_LOW_BITS or op is ops.ADD or op is ops.PTRADD:
        return [(arg, 1) for arg in args]
    if op is ops.SUB:
        return [(args[0], 1), (args[1], -1)]
    if (op is ops.MUL or op is ops.SHL) and isinstance(amount := args[1], Const):
        return [(args[0], amount.bits if op is ops.MUL else 1 << min(amount.bits, 32))]
    return []


def _add_up(b: Builder, terms: Terms) -> Value:
    total: Value = Const(I32, 0)
    for value, scale in terms:
        number = b.cast(ops.PTRTOINT, value, integer(value.type.bits)) if value.type.kind == "pointer" else value
        total = b.add(b.mul(b.resize(number, I32), scale), total)
    return total


def _is_movable(value: Value) -> bool:
    if not isinstance(value, Inst) or not value.op.is_pure or value.op is ops.PHI:
        return False
    return value.op not in _DIVISIONS or (isinstance(divisor := value.args[1], Const) and divisor.signed > 0)


def _movable_operands(value: Value) -> list[Value]:
    return value.args if isinstance(value, Inst) and _is_movable(value) else []
