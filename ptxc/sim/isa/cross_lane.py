"""Instructions that move values between lanes."""

from __future__ import annotations

import numpy as np

from ptxc.sim import operands
from ptxc.sim.arrays import Array
from ptxc.sim.faults import unsupported
from ptxc.sim.isa.table import Builders
from ptxc.sim.syntax import Instruction
from ptxc.sim.waves import Group, Step

BUILDERS = Builders()


def _gather(values: Array, lanes: Array) -> Array:
    """For each wave, the values in these lanes."""
    starts = np.arange(0, values.size, values.shape[1])[:, None]
    return values.take(starts + lanes)


def _gather_active(group: Group, values: Array, lanes: Array) -> Array:
    """An inactive lane gives zero."""
    return _gather(values if group.mask is None else values * group.mask, lanes)


@BUILDERS.define("v_readfirstlane_b32")
def _read_first_lane(instruction: Instruction) -> Step:
    destination, source = instruction.expect_operands(2)
    read, write = operands.bits_reader(source), operands.bits_writer(destination)

    def step(group: Group) -> None:
        values = group.spread(read(group))
        write(group, values[:, :1] if group.mask is None else _gather(values, group.mask.argmax(axis=1)[:, None]))

    return step


@BUILDERS.define("v_readlane_b32")
def _read_lane(instruction: Instruction) -> Step:
    destination, source, lane = instruction.expect_operands(3)
    read, read_lane, write = operands.bits_reader(source), operands.bits_reader(lane), operands.bits_writer(destination)
    return lambda group: write(group, _gather(group.spread(read(group)), read_lane(group) % instruction.lanes))


@BUILDERS.define("v_writelane_b32")
def _write_lane(instruction: Instruction) -> Step:
    destination, source, lane = instruction.expect_operands(3)
    target, read, read_lane = operands.register(destination), operands.bits_reader(source), operands.bits_reader(lane)

    def step(group: Group) -> None:
        lanes = read_lane(group)[:, 0] % instruction.lanes
        group.files[target.file][target.first, group.indices, lanes] = read(group)[:, 0]

    return step


@BUILDERS.define("v_permlane16_b32 v_permlanex16_b32 v_permlane16_var_b32 v_permlanex16_var_b32")
def _permute_rows(instruction: Instruction) -> Step:
    destination, *sources = instruction.operands
    read, *selectors = (operands.bits_reader(text) for text in sources)
    read_old, write = operands.bits_reader(destination), operands.bits_writer(destination)
    fetch_inactive, zero_if_inactive = instruction.numbers("op_sel")[:2]
    lane = np.arange(instruction.lanes)
    row = lane & ~15 ^ (16 if "x16" in instruction.name else 0)

    def step(group: Group) -> None:
        chosen = selectors[0](group)
        if len(selectors) == 2:  # sixteen nibbles in two scalars
            chosen = np.where(lane & 8, selectors[1](group), chosen) >> lane % 8 * 4
        lanes = row + (chosen & 15)
        values = _gather(read(group), lanes)
        if group.mask is not None and not fetch_inactive:
            values = np.where(_gather(group.mask, lanes), values, 0 if zero_if_inactive else read_old(group))
        write(group, values)

    return step


@BUILDERS.define("v_permlane64_b32")
def _swap_halves(instruction: Instruction) -> Step:
    if instruction.lanes == 32:
        return lambda group: None
    destination, source = instruction.expect_operands(2)
    read, write = operands.bits_reader(source), operands.bits_writer(destination)
    return lambda group: write(group, np.roll(read(group), 32, axis=1))


@BUILDERS.define("v_permlane16_swap_b32 v_permlane32_swap_b32")
def _swap_rows(instruction: Instruction) -> Step:
    """The first operand's odd rows trade places with the second's even rows."""
    texts = instruction.expect_operands(2)
    readers, writers = [operands.bits_reader(text) for text in texts], [operands.bits_writer(text) for text in texts]
    fetch_inactive, zero_if_inactive = instruction.number("fi"), instruction.flag("bound_ctrl")
    lane, row = np.arange(64), 16 if "16" in instruction.name else 32

    def step(group: Group) -> None:
        first, second = (read(group) for read in readers)
        available = group.active_lanes()[:, lane ^ row] | bool(fetch_inactive)
        results = [
            np.where(moves, np.where(available, other[:, lane ^ row], 0 if zero_if_inactive else own), own)
            for own, other, moves in ((first, second, lane & row != 0), (second, first, lane & row == 0))
        ]
        for write, result in zip(writers, results, strict=True):
            write(group, result)

    return step


@BUILDERS.define("ds_bpermute_b32 ds_bpermute_fi_b32 ds_permute_b32")
def _permute(instruction: Instruction) -> Step:
    destination, address, data = instruction.expect_operands(3)
    read_address, read, write = (
        operands.bits_reader(address),
        operands.bits_reader(data),
        operands.bits_writer(destination),
    )
    offset = instruction.number("offset")
    reach = 32 if instruction.generation in (10, 11) else instruction.lanes
    first_lane = np.arange(instruction.lanes) // reach * reach

    def lanes(group: Group) -> Array:
        chosen: Array = first_lane + (read_address(group) + offset >> 2 & reach - 1)
        return chosen

    def push(group: Group) -> None:
        received = np.zeros(group.shape, np.uint32)
        places = np.arange(0, received.size, instruction.lanes)[:, None] + lanes(group)
        received.put(group.of_active(places), group.of_active(read(group)))  # the highest lane wins
        write(group, received)

    if instruction.name == "ds_permute_b32":
        return push
    if instruction.name == "ds_bpermute_fi_b32":
        return lambda group: write(group, _gather(read(group), lanes(group)))
    return lambda group: write(group, _gather_active(group, read(group), lanes(group)))


def _swizzle_sources(pattern: int, lane: Array) -> Array:
    if pattern >= 0xE000:
        raise unsupported("the FFT swizzle")
    if pattern >= 0xC000:
        kept, amount = pattern & 31 | 32, (pattern >> 5 & 31) * (-1 if pattern & 1 << 10 else 1)
        sources: Array = lane & kept | (lane + amount) & 31 & ~kept
    elif pattern >= 0x8000:
        sources = lane & ~3 | pattern >> lane % 4 * 2 & 3
    else:
        sources = (lane & (pattern & 31 | 32) | pattern >> 5 & 31) ^ pattern >> 10 & 31
    return sources


@BUILDERS.define("ds_swizzle_b32")
def _swizzle(instruction: Instruction) -> Step:
    destination, source = instruction.expect_operands(2)
    read, write = operands.bits_reader(source), operands.bits_writer(destination)
    instruction.take("offset")  # printed as a macro; the bits are plainer
    lanes = _swizzle_sources(instruction.immediate, np.arange(instruction.lanes))
    return lambda group: write(group, _gather_active(group, read(group), lanes))
