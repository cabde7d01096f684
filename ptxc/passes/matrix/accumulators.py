"""Keeps accumulators in the unit's layout, through loops and element-wise arithmetic.

The layouts differ by an exchange within each *pair* of registers: those of rows g and g + 8. An operation that is done
alike to both registers of a pair, as a phi or a scaling is, gives the same matrix in either layout. Such pairs become
*resident*: the instructions stay as they are, and now hold the unit's layout. Exchanges are built only where a resident
value meets a user or an operand that is not.

A warp with missing lanes never runs a product, but may pass the exchanges around one. For it they do nothing.
"""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ptxc.ir import I1, I32, Block, Builder, Const, Inst, Type, Value, ops
from ptxc.ir.analysis.cfg import reachable
from ptxc.ir.analysis.uniformity import depends_on_lane
from ptxc.ir.types import integer
from ptxc.passes.matrix.convergence import Convergence, WarpConvergence, is_same
from ptxc.passes.matrix.edits import Edits, origin
from ptxc.passes.matrix.fusion import Step
from ptxc.passes.matrix.layouts import LaneMover, ptx_layout
from ptxc.passes.matrix.units import Unit

Pair = tuple[Value, Value]


class _Use(NamedTuple):
    user: Inst
    position: int

    @property
    def value(self) -> Value:
        return origin(self.user.args[self.position])


class _PairUse(NamedTuple):
    """Two operands that are wanted in the unit's layout."""

    first: _Use
    second: _Use

    @property
    def pair(self) -> Pair:
        return self.first.value, self.second.value


def keep_resident(steps: Sequence[Step], convergence: Convergence, mover: LaneMover) -> None:
    """Afterwards the products take C, and A unless it is loaded, in the unit's layout, and give D in it."""
    edits = Edits(convergence.flow.function)
    residence = _Residence(steps, convergence, edits)
    _Exchanges(residence, steps[0].unit, convergence, edits, mover).build()
    edits.apply()


def _product_uses(step: Step) -> Iterator[_PairUse]:
    start = 3 * step.depth
    if step.loaded[0] is None:
        first = step.members[0]
        yield from (_PairUse(_Use(first, index), _Use(first, index + 1)) for index in range(0, 2 * step.depth, 2))
    for member in step.members:
        half = (len(member.args) - start) // 2
        yield from (_PairUse(_Use(member, index), _Use(member, index + half)) for index in range(start, start + half))


def _operand_uses(pair: Pair) -> list[_PairUse]:
    first, second = pair
    assert isinstance(first, Inst) and isinstance(second, Inst)
    return [_PairUse(_Use(first, index), _Use(second, index)) for index in range(len(first.args))]


def _fits_a_register(type: Type) -> bool:
    return type.bits <= 32 and type.scalar.kind in ("int", "float")


def _is_elementwise(inst: Inst) -> bool:
    fits = _fits_a_register(inst.type) and all(_fits_a_register(arg.type) for arg in inst.args)
    return inst.op.is_pure and fits and not depends_on_lane(inst)


class _Residence:
    """Decides which pairs are resident."""

    def __init__(self, steps: Sequence[Step], convergence: Convergence, edits: Edits) -> None:
        self._convergence = convergence
        self._edits = edits
        self.product_uses = [use for step in steps for use in _product_uses(step)]
        self._results: list[Pair] = [
            (parts[i], parts[i + len(parts) // 2]) for s in steps for parts in s.results for i in range(len(parts) // 2)
        ]
        self.uses: dict[Value, list[_Use]] = defaultdict(list)
        for block in convergence.flow.blocks:
            for inst in block.insts:
                if inst.op is not ops.BITCAST:
                    for index, arg in enumerate(inst.args):
                        self.uses[origin(arg)].append(_Use(inst, index))
        self.derived = self._find_candidates()  # each with the uses of its operands
        self.pairs: dict[Pair, None] = dict.fromkeys((*self._results, *self.derived))
        while self._prune():
            pass

    def wanted_uses(self) -> list[_PairUse]:
        return [*self.product_uses, *(use for uses in self.derived.values() for use in uses)]

    def needs_exchange(self, use: _PairUse) -> bool:
        first, second = pair = use.pair
        return pair not in self.pairs and not (is_same(first, second) and not self._convergence.varies(first))

    def plain_uses(self) -> Iterator[tuple[Pair, _Use, Inst]]:
        """Of resident values that are wanted in PTX's layout, each with the instruction before which it is."""
        served = {half: use for use in self.wanted_uses() for half in use}
        for pair in self.pairs:
            for use in (*self.uses[pair[0]], *self.uses[pair[1]]):
                if use not in served:
                    yield pair, use, self.anchor(use)
                elif served[use].pair != pair:
                    yield pair, use, self.anchor(*served[use])

    def anchor(self, *uses: _Use) -> Inst:
        user, index = min(uses, key=lambda use: self._edits.position[use.user])
        return user.blocks[index].insts[-1] if user.op is ops.PHI else user

    def latest_block(self, pair: Pair) -> Block:
        first, second = map(self._edits.block_of, pair)
        return second if self._convergence.flow.dominators.dominates(first, second) else first

    def _find_candidates(self) -> dict[Pair, list[_PairUse]]:
        found: dict[Pair, list[_PairUse]] = {}
        claimed: set[Value] = set()
        pending = list(self._results)
        while pending:
            first, second = pending.pop()
            for one in self._followers(first):
                for other in self._followers(second):
                    pair = one.user, other.user
                    if one.position == other.position and claimed.isdisjoint(pair) and self._are_twins(*pair):
                        claimed.update(pair)
                        found[pair] = _operand_uses(pair)
                        pending.append(pair)
        return found

    def _followers(self, value: Value) -> list[_Use]:
        """Arithmetic follows only as a block's one user of the value. Others would want it exchanged all the same."""
        users: dict[Block, set[Inst]] = defaultdict(set)
        for user, _ in self.uses[value]:
            if user.op is not ops.PHI and user.op is not ops.MMA and user.op is not ops.EXTRACT:
                users[self._edits.block_of(user)].add(user)
        return [
            use
            for use in self.uses[value]
            if _is_elementwise(use.user) and (use.user.op is ops.PHI or len(users[self._edits.block_of(use.user)]) < 2)
        ]

    def _are_twins(self, one: Inst, other: Inst) -> bool:
        block = self._edits.block_of(one)
        if one is other or block is not self._edits.block_of(other) or block in self._convergence.divergent_blocks:
            return False
        if (one.op, one.type, one.attrs, one.blocks) != (other.op, other.type, other.attrs, other.blocks):
            return False
        if one.op is ops.PHI:
            return not any(map(self._convergence.is_mixed, (one, other)))
        return len(one.args) == len(other.args) and all(
            a.type is b.type and (is_same(a, b) or not (isinstance(a, Const) or isinstance(b, Const)))
            for a, b in zip(one.args, other.args, strict=True)
        )

    def _prune(self) -> bool:
        """Drop the pairs that cannot be resident, or gain nothing by it. That may change the answer for others."""
        derived = self.derived
        feeding = reachable((use.pair for use in self.product_uses), lambda p: [use.pair for use in derived.get(p, ())])
        dropped = {
            pair
            for pair, uses in derived.items()
            for use in filter(self.needs_exchange, uses)
            if not self._can_exchange(use) or not (pair in feeding or use.first.user.op is ops.PHI)
        }
        for pair, _, anchor in self.plain_uses():
            if not self._is_complete(pair, anchor):
                dropped.add(pair)
        followers: dict[Pair, list[Pair]] = defaultdict(list)
        for pair, uses in derived.items():
            for use in uses if pair not in dropped else ():
                followers[use.pair].append(pair)
        self.pairs = reachable(self._results, followers.__getitem__)
        self.derived = {pair: uses for pair, uses in derived.items() if pair in self.pairs}
        return len(self.derived) < len(derived)

    def _can_exchange(self, use: _PairUse) -> bool:
        anchor = self.anchor(*use)
        block = self._convergence.cheapest_block(self.latest_block(use.pair), self._edits.block_of(anchor))
        return block is not None and self._is_complete(use.pair, anchor)

    def _is_complete(self, pair: Pair, anchor: Inst) -> bool:
        """Whether both values are defined before the anchor, given that their blocks dominate it."""
        block, position = self._edits.block_of(anchor), self._edits.position
        own = [value for value in pair if isinstance(value, Inst) and self._edits.block_of(value) is block]
        return all(position.get(value, -1) < position[anchor] for value in own)


class _Exchanges:
    def __init__(
        self, residence: _Residence, unit: Unit, convergence: Convergence, edits: Edits, mover: LaneMover
    ) -> None:
        self._residence = residence
        self._convergence = convergence
        self._edits = edits
        self._mover = mover
        self._layouts = ptx_layout(2, 1, unit.lanes), unit.exchanged(1)
        self._pair_of = {value: pair for pair in residence.pairs for value in pair}
        self._built: dict[tuple[Pair, bool], list[tuple[Block, Sequence[Value]]]] = defaultdict(list)
        self._enabled: dict[Block, Value] = {}

    def build(self) -> None:
        residence, edits = self._residence, self._edits
        inward = [use for use in residence.wanted_uses() if residence.needs_exchange(use)]
        exchanged = {half for use in inward for half in use}
        requests: list[tuple[Inst, Sequence[_Use]]] = [(residence.anchor(*use), use) for use in inward]
        requests += [(anchor, [use]) for _, use, anchor in residence.plain_uses() if use not in exchanged]
        # In the function's order, so that whatever is built already in a dominating block comes earlier.
        requests.sort(key=lambda request: edits.place(request[0]))
        for anchor, uses in requests:
            if len(uses) == 1:
                values: Sequence[Value] = [self._plain(uses[0].value, anchor)]
            else:
                values = self._exchanged((uses[0].value, uses[1].value), anchor, inward=True)
            b = edits.before(anchor)
            for (user, index), value in zip(uses, values, strict=True):
                type = user.args[index].type
                user.args[index] = b.bitcast(b.resize(b.as_bits(value), integer(type.bits)), type)

    def _plain(self, value: Value, anchor: Inst) -> Value:
        pair = self._pair_of.get(value)
        return value if pair is None else self._exchanged(pair, anchor, inward=False)[pair.index(value)]

    def _exchanged(self, pair: Pair, anchor: Inst, *, inward: bool) -> Sequence[Value]:
        convergence, wanted_in = self._convergence, self._edits.block_of(anchor)
        for block, values in self._built[pair, inward]:
            if convergence.flow.dominators.dominates(block, wanted_in):
                return values
        chosen = convergence.cheapest_block(self._residence.latest_block(pair), wanted_in)
        assert chosen is not None, "a product's block, or that of a resident pair, always will do"
        if chosen is not wanted_in:
            anchor = chosen.insts[-1]
        operands = [self._plain(value, anchor) for value in pair] if inward else pair
        b = self._edits.before(anchor)
        have, want = self._layouts if inward else self._layouts[::-1]
        words = [b.resize(b.as_bits(operand), I32) for operand in operands]
        values = self._mover.exchange(b, words, have, want, self._is_enabled(b, chosen))
        self._built[pair, inward].append((chosen, values))
        return values

    def _is_enabled(self, b: Builder, block: Block) -> Value:
        if block not in self._enabled:
            convergence = self._convergence
            is_before = functools.partial(convergence.flow.dominators.dominates, below=block)
            known = not isinstance(convergence, WarpConvergence) or any(map(is_before, convergence.aligned))
            self._enabled[block] = Const(I1, 1) if known else self._mover.is_whole_warp(b)
        return self._enabled[block]
