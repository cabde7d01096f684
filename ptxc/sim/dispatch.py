"""One launch: what the runtime puts in memory for it, and the registers with which each wave starts."""

from __future__ import annotations

import math
import struct

import numpy as np

from ptxc.errors import DeviceError
from ptxc.sim.arrays import Array
from ptxc.sim.isa.addressing import SCRATCH_BUFFER, SCRATCH_BUFFER_PER_LANE_BIT
from ptxc.sim.loader import Kernel
from ptxc.sim.memory import PRIVATE_APERTURE, SHARED_APERTURE, GlobalMemory
from ptxc.sim.waves import EXEC, TTMP, Waves, select
from ptxc.targets import Dim3

_PACKET = struct.Struct("<HH3H2x3IIIQQ16x")
_KERNEL_DISPATCH = 2
# Our own allocation holds the dispatch packet, the queue, and then the arguments.
_QUEUE_AT, _QUEUE_APERTURES_AT, _ARGUMENTS_AT = 64, 64 + 0x40, 512
_ARGUMENT_SLACK = 64  # LLVM's scalar loads may read a little past the last argument
_PRELOAD_ENTRY_SKIP = 256  # firmware that preloads arguments skips the code that would load them


def _words(value: int) -> list[int]:
    return [value & 0xFFFF_FFFF, value >> 32]


class Dispatch:
    def __init__(
        self, kernel: Kernel, grid: Dim3, block: Dim3, dynamic_shared_bytes: int, arguments: bytes, memory: GlobalMemory
    ) -> None:
        self.kernel = kernel
        self.grid = grid
        self.block = block
        descriptor = self._descriptor = kernel.descriptor
        self.blocks = math.prod(grid)
        self.waves_per_block = -(-math.prod(block) // descriptor.lanes)
        self.shared_bytes = descriptor.shared_bytes + dynamic_shared_bytes
        self.entry = descriptor.entry + (_PRELOAD_ENTRY_SKIP if descriptor.preload_words else 0)
        target = kernel.image.target
        self._generation = target.generation
        self._scratch_is_architected = target.architected_scratch
        self._thread_ids_are_packed = target.packed_thread_ids
        self._dimensions = max((axis + 1 for axis in range(3) if grid[axis] * block[axis] > 1), default=1)

        if self.shared_bytes > target.shared_bytes:
            raise DeviceError(
                f"`{kernel.name}` needs {self.shared_bytes} bytes of shared memory; "
                f"{target.name} has {target.shared_bytes}"
            )
        ends = [argument[".offset"] + argument[".size"] for argument in kernel.arguments]
        size = _ARGUMENTS_AT + max(descriptor.argument_bytes, len(arguments), *ends) + _ARGUMENT_SLACK
        self.address = memory.allocate(size, zeroed=True)
        self._data = memory.view(self.address, size).data
        self._data[_ARGUMENTS_AT : _ARGUMENTS_AT + len(arguments)] = arguments
        self._write_packet()
        self._write_hidden_arguments(dynamic_shared_bytes)

    def block_index(self, number: int) -> Dim3:
        return _unflatten(number, self.grid)

    def thread_index(self, number: int) -> Dim3:
        return _unflatten(number, self.block)

    def start(self, waves: Waves, slots: Array, blocks: Array) -> Array:
        """Put these blocks in these slots, and give their waves."""
        in_block = np.arange(len(slots) * waves.per_block) % waves.per_block
        indices: Array = np.repeat(slots, waves.per_block) * waves.per_block + in_block
        rows = select(indices)
        waves.scramble(rows)
        waves.barriers.reset(slots)
        registers = self._scalar_registers(waves, indices, np.repeat(blocks, waves.per_block), in_block)
        for number, value in registers.items():
            waves.sgprs[number, rows, 0] = value
        threads = in_block[:, None] * waves.lanes + np.arange(waves.lanes)
        exists = threads < math.prod(self.block)
        masks = np.packbits(exists, axis=1, bitorder="little").view(np.uint32)
        waves.sgprs[EXEC : EXEC + masks.shape[1], rows, 0] = masks.T
        ids = _unflatten_all(threads, self.block)[: self._descriptor.thread_dimensions]
        if self._thread_ids_are_packed:
            ids = [np.sum([values << 10 * axis for axis, values in enumerate(ids)], axis=0)]
        for number, values in enumerate(ids):
            waves.vgprs[number, rows] = np.where(exists, values, waves.vgprs[number, rows])
        return indices

    def _write_packet(self) -> None:
        threads = [min(count * size, 2**32 - 1) for count, size in zip(self.grid, self.block, strict=True)]
        _PACKET.pack_into(
            self._data, 0, _KERNEL_DISPATCH, self._dimensions, *self.block, *threads, self._descriptor.stack_bytes,
            self.shared_bytes, self.kernel.descriptor_address, self.address + _ARGUMENTS_AT,
        )  # fmt: skip
        struct.pack_into("<II", self._data, _QUEUE_APERTURES_AT, SHARED_APERTURE, PRIVATE_APERTURE)

    def _write_hidden_arguments(self, dynamic_shared_bytes: int) -> None:
        """The others stay zero: offsets and remainders, and pointers to services that the simulator lacks."""
        values = {
            "hidden_grid_dims": self._dimensions,
            "hidden_dynamic_lds_size": dynamic_shared_bytes,
            "hidden_shared_base": SHARED_APERTURE,
            "hidden_private_base": PRIVATE_APERTURE,
            "hidden_queue_ptr": self.address + _QUEUE_AT,
        }
        for axis, count, size in zip("xyz", self.grid, self.block, strict=True):
            values |= {f"hidden_block_count_{axis}": count, f"hidden_group_size_{axis}": size}
        for argument in self.kernel.arguments:
            if (value := values.get(argument[".value_kind"])) is not None:
                start, size = _ARGUMENTS_AT + argument[".offset"], argument[".size"]
                self._data[start : start + size] = value.to_bytes(size, "little")

    def _user_registers(self) -> list[int]:
        descriptor = self._descriptor
        offered = [
            [*_words(SCRATCH_BUFFER | 1 << 63), 0xFFFF_FFFF, 1 << SCRATCH_BUFFER_PER_LANE_BIT],
            _words(self.address),
            _words(self.address + _QUEUE_AT),
            _words(self.address + _ARGUMENTS_AT),
            _words(0),  # the dispatch's number
            _words(SCRATCH_BUFFER),
            [descriptor.stack_bytes],
        ]
        values = [word for bit, words in enumerate(offered) if descriptor.user_registers >> bit & 1 for word in words]
        preload_at = _ARGUMENTS_AT + 4 * descriptor.preload_offset
        values += struct.unpack_from(f"<{descriptor.preload_words}I", self._data, preload_at)
        if len(values) > descriptor.user_register_count:
            raise DeviceError(f"the descriptor of `{self.kernel.name}` asks for more user registers than it counts")
        return values

    def _scalar_registers(self, waves: Waves, indices: Array, blocks: Array, in_block: Array) -> dict[int, Array | int]:
        descriptor = self._descriptor
        x, y, z = _unflatten_all(blocks, self.grid)
        information = (in_block == 0) << 31 | in_block << 20 | waves.per_block
        system = [value for bit, value in enumerate((x, y, z, information)) if descriptor.system_registers >> bit & 1]
        if descriptor.has_scratch and not self._scratch_is_architected:
            system.append(indices * (waves.private.stride * waves.lanes))
        registers: dict[int, Array | int] = dict(enumerate(self._user_registers()))
        if self._generation < 12:
            return registers | dict(enumerate(system, descriptor.user_register_count))
        y_and_z = y | z << 16 if descriptor.system_registers & 4 else y
        return registers | {TTMP + 9: x, TTMP + 7: y_and_z, TTMP + 8: in_block << 25}


def _unflatten(number: int, sizes: Dim3) -> Dim3:
    return number % sizes[0], number // sizes[0] % sizes[1], number // (sizes[0] * sizes[1])


def _unflatten_all(numbers: Array, sizes: Dim3) -> list[Array]:
    rest, x = np.divmod(numbers, sizes[0])
    z, y = np.divmod(rest, sizes[1])
    return [x, y, z]
