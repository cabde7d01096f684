"""Layouts, which say what each lane of each register holds, and the code that moves registers from one to another."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ptxc.ir import I1, I32, I64, Builder, Const, Value
from ptxc.ir.types import vector
from ptxc.passes.lanes import Lanes
from ptxc.targets import WARP_SIZE, Target


class Place(NamedTuple):
    """A word of a factor. B counts as transposed, so that both factors have rows of words along K."""

    row: int
    word: int
    warp: int = 0  # only a layout of 64 lanes tells the two warps apart


Layout = tuple[tuple[Place, ...], ...]  # by register, then by lane
Table = tuple[int, ...]  # by lane: 32 entries serve each warp alike


def layout(registers: int, place: Callable[[int, int], Place], lanes: int = WARP_SIZE) -> Layout:
    return tuple(tuple(place(register, lane) for lane in range(lanes)) for register in range(registers))


@functools.cache
def ptx_layout(halves: int, depth: int, lanes: int = WARP_SIZE) -> Layout:
    """Tiles in `mma`'s order: `halves` of them down, for each of `depth` along K."""

    def place(tile: int, lane: int) -> Place:
        return Place(tile % halves * 8 + lane // 4 % 8, tile // halves * 4 + lane % 4, lane // WARP_SIZE)

    return layout(halves * depth, place, lanes)


@functools.cache
def routes(have: Layout, want: Layout) -> list[tuple[Table, Table]]:
    """For each register wanted: from which register, and from which lane, each lane gets it."""
    holders = {place: (index, lane) for index, places in enumerate(have) for lane, place in enumerate(places)}
    return [(tuple(holders[p][0] for p in places), tuple(holders[p][1] for p in places)) for places in want]


class LaneMover:
    """Builds moves between lanes. What depends on the lane's number alone is built once, by the builder given."""

    def __init__(self, prologue: Builder, target: Target) -> None:
        self._prologue = prologue
        self._target = target
        self._lane = Lanes(prologue, target).in_wave()
        self._numbers: dict[Table, Value] = {}
        self._conditions: dict[Table, Value] = {}

    def number(self, table: Table) -> Value:
        """Each lane's entry, as an i32."""
        if table not in self._numbers:
            b, least = self._prologue, min(table)
            # The constant comes last, where LLVM can fold it into an instruction's offset.
            self._numbers[table] = b.add(self.number(shifted(table, -least)), least) if least else self._look_up(table)
        return self._numbers[table]

    def _look_up(self, table: Table) -> Value:
        b, lane, lanes = self._prologue, self._lane, range(self._target.wave_size)
        lane_bits = {sum((each >> bit & 1) << each for each in lanes): bit for bit in range(6) if 1 << bit in lanes}
        copied: dict[int, int] = defaultdict(int)  # bits of the lane's number, by how far left they move
        terms: list[Value] = []
        for bit in range(max(table).bit_length()):
            if mask := sum((table[each % len(table)] >> bit & 1) << each for each in lanes):
                if mask in lane_bits:
                    copied[bit - lane_bits[mask]] |= 1 << lane_bits[mask]
                else:
                    bits = Const(I64 if len(lanes) > WARP_SIZE else I32, mask)
                    terms.append(b.shl(b.and_(b.resize(b.lshr(bits, b.resize(lane, bits.type)), I32), 1), bit))
        for distance, mask in copied.items():
            kept = b.and_(lane, mask)
            terms.append(b.shl(kept, distance) if distance >= 0 else b.lshr(kept, -distance))
        return functools.reduce(b.or_, terms) if terms else Const(I32, 0)

    def condition(self, table: Table) -> Value:
        if table not in self._conditions:
            self._conditions[table] = self._prologue.icmp("ne", self.number(table), 0)
        return self._conditions[table]

    def choose(self, b: Builder, choices: Table, value: Callable[[int], Value]) -> Value:
        """Each lane gets the value of its own choice."""
        first, *others = dict.fromkeys(choices)
        chosen = value(first)
        for other in others:
            candidate = value(other)
            if candidate is not chosen:
                chosen = b.select(self.condition(tuple(int(each == other) for each in choices)), candidate, chosen)
        return chosen

    def read(self, b: Builder, value: Value, sources: Table) -> Value:
        """Each lane gets the i32 or i64 of the lane that its entry names."""
        if isinstance(value, Const) or sources == tuple(range(len(sources))):
            return value
        if value.type is I64:
            halves = b.unpack(b.bitcast(value, vector(I32, 2)))
            return b.as_bits(b.pack([self.read(b, half, sources) for half in halves]))
        lanes = Lanes(b, self._target)
        if len(sources) == WARP_SIZE:
            if permuted := lanes.permute(value, sources):
                return permuted
        elif len(set(sources)) == 1:
            return lanes.across("readlane", value, Const(I32, sources[0]))
        return lanes.across("ds.bpermute", self._byte_index(sources), value)

    def _byte_index(self, sources: Table) -> Value:
        if len(sources) < self._target.wave_size:
            sources += shifted(sources, WARP_SIZE)
        return self.number(tuple(4 * source for source in sources))

    def gather(self, b: Builder, registers: Sequence[Value], have: Layout, want: Layout) -> list[Value]:
        read = functools.cache(lambda value, sources: self.read(b, value, sources))
        return [
            self.choose(b, choices, lambda index, sources=sources: read(registers[index], sources))  # type: ignore[misc]
            for choices, sources in routes(have, want)
        ]

    def exchange(self, b: Builder, pair: Sequence[Value], have: Layout, want: Layout, enabled: Value) -> list[Value]:
        """`gather` for two registers in which each lane wants two words of one register, or nothing unless `enabled`.

        Senders swap their registers where the second of a receiver's words is theirs, so that two reads serve all.
        """
        (from_second, first_sources), (_, second_sources) = routes(have, want)
        sends_swapped = tuple(int(lane in second_sources) for lane in range(len(second_sources)))

        def swapped(values: Sequence[Value], table: Table) -> list[Value]:
            swap = b.and_(self.condition(table), enabled)
            return [b.select(swap, values[1], values[0]), b.select(swap, values[0], values[1])]

        received = []
        for turn, value in enumerate(swapped(pair, sends_swapped)):
            sources = tuple((first_sources, second_sources)[turn ^ flip][lane] for lane, flip in enumerate(from_second))
            index = b.select(enabled, self._byte_index(sources), self._byte_index(tuple(range(len(sources)))))
            received.append(Lanes(b, self._target).across("ds.bpermute", index, value))
        return swapped(received, from_second)

    def is_whole_warp(self, b: Builder) -> Value:
        return b.icmp("eq", Lanes(b, self._target).ballot(Const(I1, 1)), -1)


def shifted(table: Table, by: int) -> Table:
    return tuple(entry + by for entry in table)
