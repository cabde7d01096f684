"""Reads tiles from memory straight into the layout in which they are wanted."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ptxc.ir import I32, VOID, Block, Builder, Const, Function, Inst, Space, Value, ops
from ptxc.ir.analysis import alias as pointers
from ptxc.ir.analysis.cfg import reachable
from ptxc.ir.ops import Access, Effect, Tiles
from ptxc.ir.rewrite import rewrite
from ptxc.ir.types import integer, vector
from ptxc.passes.matrix.addresses import Addresses
from ptxc.passes.matrix.convergence import Convergence
from ptxc.passes.matrix.edits import Edits, origin
from ptxc.passes.matrix.layouts import LaneMover, Layout, Place, Table, shifted
from ptxc.targets import WARP_SIZE

_WIDEST_LOAD = 16
_ORDER_THE_WARP = (ops.BARRIER, ops.WARP_SYNC)


class Factor(NamedTuple):
    """Tiles in the order of `ptx_layout`."""

    tiles: tuple[Value, ...]
    halves: int


class _Source(NamedTuple):
    """Where in memory one lane finds an element."""

    load: Inst
    row: int  # counted from the base, or else the lane that points at it
    offset: int
    warp: int


class TileLoader:
    """Collects what is wanted, then builds each read beside the load that it stands for."""

    def __init__(self, convergence: Convergence, edits: Edits, mover: LaneMover) -> None:
        self._convergence = convergence
        self._edits = edits
        self._mover = mover
        self._addresses = Addresses(convergence, edits, mover)
        self._memory_states = _memory_states(convergence.flow.blocks)
        self._wanted: dict[tuple[Factor, Layout], None] = {}
        self.registers: dict[tuple[Factor, Layout], list[Value]] = {}

    def can_read(self, factor: Factor) -> bool:
        """Whether it comes from loads on every path, also through phis, as in a loop that loads ahead."""
        leaves = [each for each in reachable([factor], self._incoming) if not self._incoming(each)]
        loaded = [each for each in leaves if not _is_zero(each)]
        return bool(loaded) and all(map(self._is_one_read, loaded))

    def is_transposed(self, factor: Factor) -> bool:
        return any(load.attrs.transposed for each in reachable([factor], self._incoming) for load in _loads(each))

    def want(self, factor: Factor, layout: Layout) -> None:
        self._wanted.update(((each, layout), None) for each in reachable([factor], self._incoming))

    def build(self) -> None:
        edits, reads, phis = self._edits, [], []
        for factor, layout in self._wanted:
            if _is_zero(factor):
                self.registers[factor, layout] = [Const(integer(factor.tiles[0].type.bits), 0)] * len(layout)
            elif incoming := self._incoming(factor):
                phis.append((factor, layout, incoming))
            else:
                reads.append((max(_loads(factor), key=edits.position.__getitem__), factor, layout))
        for last, factor, layout in sorted(reads, key=lambda read: edits.place(read[0])):
            self.registers[factor, layout] = self._read(edits.before(last), edits.block_of(last), factor, layout)
        unfinished: list[tuple[Inst, int, list[Factor], Layout]] = []
        for factor, layout, incoming in phis:
            model = factor.tiles[0]
            assert isinstance(model, Inst)
            made = [edits.before(model).emit(ops.PHI, integer(model.type.bits), []) for _ in layout]
            self.registers[factor, layout] = [*made]
            for index, phi in enumerate(made):
                phi.blocks = model.blocks
                unfinished.append((phi, index, incoming, layout))
        for phi, index, incoming, layout in unfinished:
            phi.args = [self.registers[each, layout][index] for each in incoming]

    def _incoming(self, factor: Factor) -> list[Factor]:
        phis = [tile for tile in factor.tiles if isinstance(tile, Inst) and tile.op is ops.PHI]
        if len(phis) < len(factor.tiles) or any(map(self._convergence.is_mixed, phis)):
            return []
        if len({(self._edits.block_of(phi), phi.blocks) for phi in phis}) > 1:
            return []
        edges = zip(*(phi.args for phi in phis), strict=True)
        return [Factor(tuple(map(origin, tiles)), factor.halves) for tiles in edges]

    def _is_one_read(self, factor: Factor) -> bool:
        loads = _loads(factor)
        if len(loads) < len(factor.tiles) or not self._convergence.runs_together(self._edits.block_of(loads[0])):
            return False
        kinds = {(self._memory_states[load], load.attrs[:3], load.args[0].type, len(load.args)) for load in loads}
        return len(kinds) == 1

    def _read(self, b: Builder, block: Block, factor: Factor, layout: Layout) -> list[Value]:
        load = _loads(factor)[0]
        tiles: Tiles = load.attrs
        word = load.type.member(0)
        piece = integer(tiles.element_bits) if tiles.transposed else word
        pieces = word.bits // piece.bits
        sources = [[_source(factor, p, part) for p in places] for places in layout for part in range(pieces)]
        values: dict[int, Value] = {}
        for run in _runs(sources, piece.size):
            first = sources[run[0]]
            address = (self._strided if tiles.origins else self._named_by_lanes)(b, block, first)
            align = min(tiles.align, *(source.offset & -source.offset or tiles.align for source in first))
            loaded = b.load(vector(piece, len(run)) if len(run) > 1 else piece, address, Access(align))
            values.update(zip(run, b.unpack(loaded) if len(run) > 1 else [loaded], strict=True))
        if pieces == 1:
            return [values[index] for index in range(len(layout))]
        return [b.as_bits(b.pack([values[i * pieces + part] for part in range(pieces)])) for i in range(len(layout))]

    def _in_shared(self, b: Builder, block: Block, sources: Sequence[_Source], lanes: Table) -> Value:
        """Each load's address as the lanes named have it, plus the offsets."""
        addresses, mover = self._addresses, self._mover
        split = [addresses.split(source.load.args[0]) for source in sources]
        terms = [address[:2] for address in split]
        choices = tuple(map(terms.index, terms))
        varying = mover.choose(b, choices, lambda i: addresses.of_lanes(b, split[i].varying, lanes, block))
        uniform = mover.choose(b, choices, lambda i: addresses.total(b, split[i].uniform, block))
        offsets = tuple(source.offset + address.constant for source, address in zip(sources, split, strict=True))
        start = b.add(b.add(varying, mover.number(shifted(offsets, -min(offsets)))), uniform)
        return b.ptradd(b.cast(ops.INTTOPTR, start, sources[0].load.args[0].type), min(offsets))

    def _named_by_lanes(self, b: Builder, block: Block, sources: Sequence[_Source]) -> Value:
        """As `ldmatrix` finds its rows."""
        return self._in_shared(b, block, sources, tuple(WARP_SIZE * source.warp + source.row for source in sources))

    def _strided(self, b: Builder, block: Block, sources: Sequence[_Source]) -> Value:
        """As `wmma.load` finds its rows. All lanes of a warp have the same base and stride."""
        mover, loads = self._mover, [source.load for source in sources]
        first_lane = WARP_SIZE * sources[0].warp if len(sources) > WARP_SIZE else None

        def of_warp(value: Value) -> Value:
            if first_lane is None or not self._convergence.varies(value):
                return value
            return b.intrinsic("amdgcn.readlane", value.type, value, Const(I32, first_lane), op=ops.WAVE_INTRINSIC)

        def operand(index: int) -> Value:
            return mover.choose(b, tuple(map(loads.index, loads)), lambda i: of_warp(loads[i].args[index]))

        def stepped(start: Value, steps: Table, size: Value) -> Value:
            own = b.resize(mover.number(shifted(steps, -min(steps))), size.type)
            return b.ptradd(b.ptradd(start, b.mul(own, size)), b.mul(size, min(steps)))

        stride = operand(1)
        if first_lane is not None and loads[0].args[0].type.space is Space.SHARED:
            first_row = self._in_shared(b, block, sources, (first_lane,) * len(sources))
        else:
            first_row = stepped(operand(0), tuple(source.offset for source in sources), Const(stride.type, 1))
        return stepped(first_row, tuple(source.row for source in sources), stride)


def _is_zero(factor: Factor) -> bool:
    return all(isinstance(tile, Const) and tile.bits == 0 for tile in factor.tiles)


def _loads(factor: Factor) -> list[Inst]:
    """Of those tiles that come from one."""
    wholes = (tile.args[0] for tile in factor.tiles if isinstance(tile, Inst) and tile.op is ops.EXTRACT)
    return [whole for whole in wholes if isinstance(whole, Inst) and whole.op is ops.LOAD_TILES]


def _source(factor: Factor, place: Place, part: int) -> _Source:
    """Of a word, or in a transposed tile of one element of it."""
    tile = factor.tiles[place.word // 4 * factor.halves + place.row // 8]
    assert isinstance(tile, Inst)
    load = tile.args[0]
    assert isinstance(load, Inst)
    row, word, bits = place.row % 8, place.word % 4, load.attrs.element_bits
    if load.attrs.transposed:
        row, offset = word * (tile.type.bits // bits) + part, row * bits // 8
    else:
        offset = word * tile.type.size
    if load.attrs.origins:
        first_row, first_byte = load.attrs.origins[tile.attrs]
        return _Source(load, first_row + row, first_byte + offset, place.warp)
    return _Source(load, 8 * tile.attrs + row, offset, place.warp)


def _runs(sources: Sequence[Sequence[_Source]], size: int) -> list[list[int]]:
    """The indices of pieces that lie side by side in every lane."""
    runs: list[list[int]] = []
    continuing: dict[tuple[_Source, ...], list[int]] = {}
    for index, lanes in enumerate(sources):
        run = continuing.pop(tuple(lanes), None)
        if run is None:
            runs.append(run := [])
        run.append(index)
        if len(run) * size < _WIDEST_LOAD:
            continuing[tuple(source._replace(offset=source.offset + size) for source in lanes)] = run
    return runs


def _memory_states(blocks: Sequence[Block]) -> dict[Inst, Inst]:
    """Loads between which nothing writes have the same entry: the first of them."""
    states: dict[Inst, Inst] = {}
    for block in blocks:
        first = None
        for inst in block.insts:
            if inst.op is ops.LOAD_TILES:
                first = states[inst] = first or inst
            elif Effect.WRITES in inst.op.effects:
                first = None
    return states


def narrow_addresses(function: Function) -> None:
    """LLVM finds out where a generic address points, but not once it has crossed lanes."""

    def narrow(b: Builder, load: Inst) -> Inst:
        address, tiles = load.args[0], load.attrs
        space = pointers.origin(address, function).space
        if address.type.space is Space.GENERIC and space in (Space.SHARED, Space.GLOBAL):
            address = b.cast_space(address, space)
            load.args = [address, b.resize(load.args[1], integer(address.type.bits))]
        if address.type.space is not Space.SHARED:  # only there is a wide load faster for being aligned
            load.attrs = tiles._replace(align=load.type.member(0).size)
        return load

    rewrite(function, {ops.LOAD_TILES: narrow})


def order_loads(block: Block) -> None:
    """A lane reads what other lanes wrote, and may overwrite what they read. LLVM must not reorder either."""
    insts, block.insts = block.insts, []
    may_have_written, has_loaded = True, False
    for inst in insts:
        writes = Effect.WRITES in inst.op.effects
        if inst.op in _ORDER_THE_WARP:
            may_have_written = has_loaded = False
        elif (inst.op is ops.LOAD_TILES and may_have_written) or (has_loaded and (writes or inst.op.is_terminator)):
            block.insts.append(Inst(ops.WARP_SYNC, VOID, [Const(I32, -1)], None, inst.span))
            may_have_written, has_loaded = writes, False
        else:
            may_have_written |= writes
        has_loaded |= inst.op is ops.LOAD_TILES
        block.insts.append(inst)
