"""Registers chosen at run time: RDNA's relative moves, and gfx9's indexing mode. M0 holds the index in both."""

from __future__ import annotations

import numpy as np

from ptxc.sim import operands, waves
from ptxc.sim.arrays import Array
from ptxc.sim.faults import Fault, unsupported
from ptxc.sim.isa.table import Builders
from ptxc.sim.operands import SCALAR, Register
from ptxc.sim.syntax import Instruction
from ptxc.sim.waves import Group, Step

BUILDERS = Builders()

_SOURCE_INDEXED, _DESTINATION_INDEXED = 12, 15  # bits of M0


def _m0(group: Group) -> Array:
    return np.asarray(group.sgprs[waves.M0, group.indices, 0], np.int64)


def _file(group: Group, register: Register) -> Array:
    return group.sgprs[: waves.VCC] if register.file == SCALAR else group.files[register.file]


def _read(group: Group, register: Register, index: Array) -> Array:
    """A source beyond the wave's registers reads register 0."""
    file, numbers = _file(group, register), register.first + index
    words: Array = file[np.where(numbers < len(file), numbers, 0), group.indices]
    return words


def _write(group: Group, register: Register, index: Array, words: Array) -> None:
    file, numbers = _file(group, register), register.first + index
    if numbers.max() >= len(file):
        thread = int(group.indices[numbers.argmax()]) * group.waves.lanes
        raise Fault("out-of-bounds", "out-of-bounds store to an array that is kept in registers", thread)
    if register.file != SCALAR and group.mask is not None:
        words = np.where(group.mask, words, file[numbers, group.indices])
    file[numbers, group.indices] = words


def _move(instruction: Instruction, group: Group, source_index: Array, destination_index: Array) -> None:
    destination, source = instruction.operands
    target, origin = operands.register(destination), operands.find_register(source)
    if origin is None or not source_index.any():
        words = [operands.bits_reader(source, operands.U64)(group) >> 32 * n for n in range(target.length)]
    else:
        words = [_read(group, origin, source_index + n) for n in range(target.length)]
    for n, word in enumerate(words):
        _write(group, target, destination_index + n, word.astype(np.uint32))


@BUILDERS.define("v_movrels_b32 v_movreld_b32 v_movrelsd_b32 s_movrels_b32 s_movrels_b64 s_movreld_b32 s_movreld_b64")
def _relative_move(instruction: Instruction) -> Step:
    indexed = instruction.name.split("_")[1].removeprefix("movrel")
    return lambda group: _move(instruction, group, _m0(group) * ("s" in indexed), _m0(group) * ("d" in indexed))


def build_indexed_move(instruction: Instruction) -> Step:
    """A vector instruction while the indexing mode is on."""
    if instruction.name != "v_mov_b32":
        raise unsupported(f"`{instruction.name}` in register indexing mode")

    def step(group: Group) -> None:
        m0 = _m0(group)
        source, destination = ((m0 & 255) * (m0 >> bit & 1) for bit in (_SOURCE_INDEXED, _DESTINATION_INDEXED))
        _move(instruction, group, source, destination)

    return step


@BUILDERS.define("s_set_gpr_idx_on")
def _indexing_on(instruction: Instruction) -> Step:
    read, enabled = operands.bits_reader(instruction.operands[0]), instruction.encoding[1] & 15

    def step(group: Group) -> None:
        m0 = group.sgprs[waves.M0, group.rows]
        group.sgprs[waves.M0, group.rows] = m0 & 0xFFFF_0F00 | read(group) & 255 | enabled << 12
        group.mode |= waves.MODE_INDEXING

    return step


@BUILDERS.define("s_set_gpr_idx_off")
def _indexing_off(instruction: Instruction) -> Step:
    def step(group: Group) -> None:
        group.mode &= ~waves.MODE_INDEXING

    return step
