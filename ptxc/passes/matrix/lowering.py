"""One function's products and tile loads, on one unit."""

from __future__ import annotations

import functools
from collections.abc import Hashable, Sequence

from ptxc.diagnostics import Code, Diagnostic
from ptxc.diagnostics.catalog import matrix as codes
from ptxc.ir import F16, F32, F64, I32, VOID, Block, Builder, Const, Function, Inst, Type, Value, ops
from ptxc.ir.analysis.flow import Flow
from ptxc.ir.analysis.launch import Launch
from ptxc.ir.edit import remove_dead_code
from ptxc.ir.ops import Product
from ptxc.ir.types import vector
from ptxc.passes.lanes import Lanes
from ptxc.passes.matrix.accumulators import keep_resident
from ptxc.passes.matrix.convergence import Convergence, WarpConvergence
from ptxc.passes.matrix.edits import Edits, identity, origin
from ptxc.passes.matrix.formats import Conversion
from ptxc.passes.matrix.fusion import Step, form_steps
from ptxc.passes.matrix.layouts import LaneMover, ptx_layout
from ptxc.passes.matrix.loads import Factor, TileLoader, narrow_addresses, order_loads
from ptxc.passes.matrix.units import Factors, QuadMfma, Unit, VectorUnits
from ptxc.passes.matrix.waiting_lanes import WaitingLanes
from ptxc.targets import WARP_SIZE, Target


def lower_function(
    function: Function, target: Target, unit: Unit, waiting: WaitingLanes, launch: Launch | None = None
) -> list[Diagnostic]:
    """Returns the notes for the user."""
    prologue = Builder(function, Block())
    mover = LaneMover(prologue, target)
    vector_units = VectorUnits(target)
    units = {i: vector_units if i.attrs.left == "f64" else unit for i in function.insts() if i.op is ops.MMA}
    narrow_addresses(function)
    for block in function.blocks:
        order_loads(block)
    steps = form_steps(function, units)
    flow = Flow(function)
    in_warp = WarpConvergence(flow, launch)
    convergence = in_warp if unit.lanes == WARP_SIZE else Convergence(flow, unit.lanes)
    beside_waiting_lanes = waiting.beside(function) if isinstance(unit, QuadMfma) else set()

    _load_factors(steps, convergence, mover)
    if on_hardware := [step for step in steps if step.unit.is_matrix_hardware]:
        keep_resident(on_hardware, convergence, mover)
    products = _Products(function, target, mover, beside_waiting_lanes)
    products.build(steps)
    remove_dead_code(function)
    _load_remaining_tiles(in_warp, mover)
    function.blocks[0].insts[:0] = prologue.block.insts
    remove_dead_code(function)
    return products.notes


def _load_factors(steps: Sequence[Step], convergence: Convergence, mover: LaneMover) -> None:
    edits = Edits(convergence.flow.function)
    loader = TileLoader(convergence, edits, mover)
    wanted = []
    for step in steps:
        factors = [Factor(tuple(map(origin, step.tiles(side))), (2, step.unit.blocks)[side]) for side in range(2)]
        # The vector units want whole rows in every lane, and transposed rows come an element at a time.
        readable = [
            loader.can_read(factor) and (step.unit.is_matrix_hardware or not loader.is_transposed(factor))
            for factor in factors
        ]
        step.layouts = step.unit.layouts(step.depth, all(readable))
        for side in range(2):
            if readable[side]:
                loader.want(factors[side], step.layouts[side])
                wanted.append((step, side, factors[side]))
    loader.build()
    for step, side, factor in wanted:
        step.loaded[side] = loader.registers[factor, step.layouts[side]]
    for step in steps:  # only the first member's A counts, and other uses of it would look like uses in PTX's layout
        for member in step.members[1:]:
            member.args[: 2 * step.depth] = [Const(I32, 0)] * (2 * step.depth)
    edits.apply()


def _load_remaining_tiles(convergence: Convergence, mover: LaneMover) -> None:
    """Those that something still wants in PTX's layout."""
    function = convergence.flow.function
    edits = Edits(function)
    loader, layout = TileLoader(convergence, edits, mover), ptx_layout(1, 1)
    parts = [inst for inst in function.insts() if inst.op is ops.EXTRACT]
    tiles = [part for part in parts if isinstance(part.args[0], Inst) and part.args[0].op is ops.LOAD_TILES]
    for tile in tiles:
        loader.want(Factor((tile,), 1), layout)
    loader.build()
    for inst in (*tiles, *(inst for inst in function.insts() if inst.op is ops.LOAD_TILES)):
        edits.remove(inst)
    edits.apply()
    function.replace_uses({tile: loader.registers[Factor((tile,), 1), layout][0] for tile in tiles})


class _Products:
    def __init__(self, function: Function, target: Target, mover: LaneMover, beside_waiting_lanes: set[Block]) -> None:
        self._function = function
        self._target = target
        self._mover = mover
        self._beside_waiting_lanes = beside_waiting_lanes
        self._edits = Edits(function)
        self._built: dict[Hashable, list[Value]] = {}  # within the current block
        self._block: Block | None = None
        self.notes: list[Diagnostic] = []

    def build(self, steps: Sequence[Step]) -> None:
        replacements: dict[Value, Value] = {}
        for step in steps:
            last = step.members[-1]
            block, b = self._edits.block_of(last), self._edits.before(last)
            if block is not self._block:
                self._block, self._built = block, {}
                if self._target.matrix:  # its instructions write their results even if no lane is active
                    self._edits.before(block.insts[len(block.phis)]).emit(ops.SKIP_IF_IDLE, VOID, [])
            results = [part for parts in step.results for part in parts]
            for inst in (*step.members, *results):
                self._edits.remove(inst)
            replacements.update(zip(results, self._multiply(b, step), strict=False))
        self._edits.apply()
        self._function.replace_uses(replacements)

    def _multiply(self, b: Builder, step: Step) -> list[Value]:
        unit, product = step.unit, step.members[0].attrs
        conversion = Conversion((product.left, product.right), unit.instructions)
        self._note(step, conversion)
        type = F16 if unit.sums_in_half(product) else _sum_type(product)
        sums = [value for member in step.members for value in _addends(b, member.args[3 * step.depth :], type)]
        sums += [Const(type, 0)] * (4 * unit.blocks - len(sums))
        left, right = self._factor(b, step, 0), self._factor(b, step, 1)
        # MFMA writes the registers of lanes that wait elsewhere. LLVM keeps those safe only in whole-wave mode.
        whole_wave = unit.is_matrix_hardware and self._block in self._beside_waiting_lanes
        lanes = Lanes(b, self._target)

        def enter(value: Value) -> Value:
            if isinstance(value, Const) or not whole_wave:
                return value
            return b.bitcast(lanes.across("set.inactive", b.as_bits(value), Const(I32, 0)), value.type)

        @functools.cache
        def convert(words: tuple[Value, ...], side: int) -> list[Value]:
            key = words, side, product
            if key not in self._built:
                self._built[key] = conversion.apply(b, words, side)
            return [enter(word) for word in self._built[key]]

        factors = Factors(left, right, conversion.types, lambda words, side: convert(tuple(words), side))
        totals = unit.multiply_add(b, product, factors, [enter(value) for value in sums])
        if whole_wave:
            totals = [b.bitcast(lanes.across("strict.wwm", b.as_bits(total)), type) for total in totals]
        if not product.half_result:
            return [b.as_bits(total) for total in totals]
        halves = [b.cast(ops.FPTRUNC, total, F16) for total in totals]
        return [b.as_bits(b.pack(halves[i : i + 2])) for i in range(0, len(halves), 2)]

    def _factor(self, b: Builder, step: Step, side: int) -> list[Value]:
        if (loaded := step.loaded[side]) is not None:
            return loaded
        unit, tiles = step.unit, step.tiles(side)
        key = tuple(map(identity, tiles)), step.layouts[side]
        if key not in self._built:
            have = ptx_layout((2, unit.blocks)[side], step.depth, unit.lanes)
            if side == 0 and unit.is_matrix_hardware:
                have = unit.exchanged(step.depth)
            self._built[key] = self._mover.gather(b, tiles, have, step.layouts[side])
        return self._built[key]

    def _note(self, step: Step, conversion: Conversion) -> None:
        def note(code: Code, message: str, help: str | None = None) -> None:
            self.notes.append(Diagnostic.at(code, message, step.members[0].span, help=help))

        name, type = self._target.name, step.members[0].attrs.left
        if type == "f64":
            note(codes.VECTOR_FALLBACK, "f64 matrix products run on the vector units")
        elif not step.unit.is_matrix_hardware:
            note(codes.VECTOR_FALLBACK, f"{name} has no matrix instructions, so this product runs on the vector units")
        elif conversion.widens_f16:
            message = f"{type} factors are multiplied as f32, because {name}'s f16 matrix instructions flush subnormals"
            note(codes.WIDENED_FACTORS, message, "--use-fast-math allows that")


def _sum_type(product: Product) -> Type:
    return F64 if product.left == "f64" else I32 if product.left in ("b1", "s4", "u4", "s8", "u8") else F32


def _addends(b: Builder, registers: Sequence[Value], type: Type) -> list[Value]:
    if len(registers) == 4:
        return [b.bitcast(register, type) for register in registers]
    halves = [half for register in registers for half in b.unpack(b.bitcast(register, vector(F16, 2)))]
    return [b.cast(ops.FPEXT, half, type) for half in halves]
