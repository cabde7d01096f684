"""Where each family of memory instructions finds its addresses."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ptxc.sim import operands
from ptxc.sim.arrays import Array, Selection
from ptxc.sim.faults import unsupported
from ptxc.sim.memory import PRIVATE_APERTURE, SHARED_APERTURE, Access, Piece, thread_numbers
from ptxc.sim.operands import SCALAR, U64
from ptxc.sim.syntax import Instruction
from ptxc.sim.waves import Group

Locate = Callable[[Group, Access], list[Piece]]  # for a group that has an active lane

# The base of the buffer that holds the stacks, without architected scratch. Each wave's part follows the last's.
SCRATCH_BUFFER = 0x0800_0000_0000
SCRATCH_BUFFER_PER_LANE_BIT = 23  # in the descriptor's last word


def _in_shared(group: Group, addresses: Array, threads: Selection, access: Access) -> Piece:
    if group.waves.aligns_shared and access.size > 4:
        access = access._replace(alignment=8 if access.size == 8 else 16)
    piece = group.waves.shared.locate(addresses, threads, access)
    if group.waves.races:
        group.waves.races.observe(piece, access)
    return piece


def shared(address: str, offset: int) -> Locate:
    read = operands.bits_reader(address)
    return lambda group, access: [_in_shared(group, group.of_active(read(group) + offset), group.threads(), access)]


def global_(vector: str, scalar: str, offset: int) -> Locate:
    displacement = np.uint64(offset % 2**64)
    read_vector = operands.bits_reader(vector, U64)
    read_scalar = operands.bits_reader(scalar, U64)

    def locate(group: Group, access: Access) -> list[Piece]:
        addresses = read_vector(group) + (read_scalar(group) + displacement)
        return group.waves.memory.locate(group.of_active(addresses), group.threads(), access)

    return locate


def scratch(vector: str, scalar: str, offset: int) -> Locate:
    read_vector, read_scalar = operands.bits_reader(vector), operands.bits_reader(scalar)

    def locate(group: Group, access: Access) -> list[Piece]:
        addresses = read_vector(group) + (read_scalar(group) + offset % 2**32)
        return [group.waves.private.locate(group.of_active(addresses), group.threads(), access)]

    return locate


def flat(vector: str, offset: int) -> Locate:
    """Each lane's address decides its memory, before the instruction's offset is added."""
    read, displacement = operands.bits_reader(vector, U64), np.uint64(offset % 2**64)

    def locate(group: Group, access: Access) -> list[Piece]:
        bases, waves = group.of_active(read(group)), group.waves
        addresses, apertures = bases + displacement, bases >> 32
        is_shared, is_private = apertures == SHARED_APERTURE, apertures == PRIVATE_APERTURE
        is_global = ~(is_shared | is_private)
        if is_global.all():
            return waves.memory.locate(addresses, group.threads(), access)
        threads = thread_numbers(group.threads())
        pieces = waves.memory.locate(addresses[is_global], threads[is_global], access) if is_global.any() else []
        if is_shared.any():
            pieces.append(_in_shared(group, addresses[is_shared].astype(np.uint32), threads[is_shared], access))
        if is_private.any():
            pieces.append(waves.private.locate(addresses[is_private].astype(np.uint32), threads[is_private], access))
        return pieces

    return locate


def buffer(instruction: Instruction, vector: str, descriptor: str, scalar: str, offset: int) -> Locate:
    """The scratch buffer. It interleaves a wave's lanes, so its base and scalar offset count bytes of a whole wave."""
    instruction.take("offen")  # without it the vector operand is `off`
    read_vector, read_scalar = operands.bits_reader(vector), operands.bits_reader(scalar)
    first = operands.register(descriptor).first
    read_base, read_flags = operands.bits_reader(descriptor, U64), operands.word_reader(SCALAR, first + 3)

    def locate(group: Group, access: Access) -> list[Piece]:
        waves = group.waves
        if not (read_flags(group) >> SCRATCH_BUFFER_PER_LANE_BIT & 1).all():
            raise unsupported("buffers other than the scratch buffer")
        wave_start = SCRATCH_BUFFER + group.indices[:, None] * (waves.private.stride * waves.lanes)
        in_wave = (read_base(group) & (1 << 48) - 1).view(np.int64) + read_scalar(group) - wave_start
        addresses = read_vector(group) + (in_wave // waves.lanes + offset).astype(np.uint32)
        return [waves.private.locate(group.of_active(addresses), group.threads(), access)]

    return locate
