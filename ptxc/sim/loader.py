"""Loads a code object as the HSA loader does: segments, relocations, symbols and kernel descriptors.

The formats are those of LLVM's "User Guide for AMDGPU Backend".
"""

from __future__ import annotations

import functools
import struct
from typing import Any, NamedTuple

import msgpack

from ptxc.errors import CodeObjectError, DeviceError
from ptxc.objects import elf
from ptxc.objects.disassembler import Disassembler
from ptxc.sim import waves
from ptxc.sim.lines import LineTable
from ptxc.sim.memory import GlobalMemory
from ptxc.sim.program import Program
from ptxc.sim.syntax import Machine
from ptxc.targets import Target

_LOAD_SEGMENT, _ALLOCATED, _METADATA_NOTE = 1, 2, 32
_ABS32_LO, _ABS32_HI, _ABS64, _ABS32, _RELATIVE64 = 1, 2, 3, 6, 13
_DESCRIPTOR = struct.Struct("<III4xq20xIIIHH4x")
_IMAGE_ALIGNMENT = 1 << 16
_DEFAULT_DYNAMIC_STACK = 1024  # HIP's hipLimitStackSize


class Descriptor(NamedTuple):
    """The 64 bytes from which the hardware starts a kernel's waves."""

    entry: int
    lanes: int
    shared_bytes: int
    stack_bytes: int
    argument_bytes: int
    vector_registers: int
    accumulator_offset: int  # where a0 lies among the vector registers
    mode: int
    user_registers: int  # a bit for each kind, in the order in which they fill s0 and up
    user_register_count: int
    system_registers: int  # likewise: block x, y and z, then the block's information
    has_scratch: bool
    preload_words: int
    preload_offset: int
    thread_dimensions: int
    splits_blocks: bool  # over several compute units: WGP_MODE on RDNA, TG_SPLIT on CDNA


def _read_descriptor(data: bytes, address: int, target: Target) -> Descriptor:
    shared, stack, arguments, entry, resources3, resources1, resources2, properties, preload = _DESCRIPTOR.unpack(data)
    lanes = 32 if properties >> 10 & 1 else 64
    granule = 8 if target.accumulators == "unified" or lanes == 32 else 4
    registers = accumulator_offset = ((resources1 & 63) + 1) * granule
    if target.accumulators == "unified":
        accumulator_offset = ((resources3 & 63) + 1) * 4
    elif target.accumulators == "separate":  # a wave gets as many as it has vector registers
        registers *= 2
    mode = resources1 >> 12 & 0xFF
    if target.generation >= 12 or resources1 >> 21 & 1:
        mode |= waves.MODE_DX10_CLAMP
    if target.generation < 12 and resources1 >> 23 & 1:
        mode |= waves.MODE_IEEE
    if resources1 >> 26 & 1:
        raise DeviceError("the simulator does not know the FP16_OVFL mode")
    return Descriptor(
        entry=address + entry,
        lanes=lanes,
        shared_bytes=shared,
        stack_bytes=max(stack, _DEFAULT_DYNAMIC_STACK) if properties >> 11 & 1 else stack,
        argument_bytes=arguments,
        vector_registers=registers,
        accumulator_offset=accumulator_offset,
        mode=mode,
        user_registers=properties & 0x7F,
        user_register_count=resources2 >> 1 & 31,
        system_registers=resources2 >> 7 & 15,
        has_scratch=bool(resources2 & 1),
        preload_words=preload & 0x7F,
        preload_offset=preload >> 7,
        thread_dimensions=(resources2 >> 11 & 3) + 1,
        splits_blocks=bool((resources3 >> 16 if target.generation == 9 else resources1 >> 29) & 1),
    )


class Kernel(NamedTuple):
    name: str
    image: Image
    descriptor_address: int
    descriptor: Descriptor
    arguments: list[dict[str, Any]]  # from AMD's metadata, hidden ones included
    program: Program


class Image:
    """One loaded code object."""

    def __init__(self, data: bytes, target: Target, memory: GlobalMemory) -> None:
        self.file = elf.Elf(data)
        self.target = target
        self._memory = memory
        segments = [segment for segment in self.file.segments if segment.type == _LOAD_SEGMENT]
        if self.file.type != elf.SHARED_OBJECT or not segments:
            raise CodeObjectError("the code object is not linked: the loader takes only a shared object")
        if any(segment.file_size > segment.memory_size for segment in segments):
            raise elf.damaged("a segment is larger in the file than in memory")
        self.symbols = {symbol.name: symbol for symbol in self.file.symbols() if symbol.section}
        self._programs: dict[int, Program] = {}
        size = max(segment.address + segment.memory_size for segment in segments)
        self.base = memory.allocate(size, _IMAGE_ALIGNMENT, zeroed=True)
        try:
            for segment in segments:
                self._store(segment.address, data[segment.offset : segment.offset + segment.file_size])
            self._relocate()
        except DeviceError:
            memory.free(self.base)
            raise

    @functools.cached_property
    def lines(self) -> LineTable:
        return LineTable(self.file)

    def symbol(self, name: str) -> elf.Symbol:
        if name not in self.symbols:
            raise DeviceError(f"the code object has no symbol `{name}`")
        return self.symbols[name]

    def kernel(self, name: str) -> Kernel:
        metadata = self._kernel_metadata.get(name)
        if metadata is None:
            raise DeviceError(f"the code object has no kernel `{name}`")
        address = self.base + self.symbol(metadata[".symbol"]).address
        descriptor = _read_descriptor(self._memory.view(address, _DESCRIPTOR.size).tobytes(), address, self.target)
        if 4 * (descriptor.preload_offset + descriptor.preload_words - 1) > descriptor.argument_bytes:
            raise elf.damaged(f"the descriptor of `{name}` preloads more than its arguments")
        lanes = descriptor.lanes
        if lanes not in self._programs:
            disassembler = Disassembler(self.file, self.target, lanes)
            self._programs[lanes] = Program(disassembler, Machine(self.target, lanes), self.base)
        return Kernel(name, self, address, descriptor, metadata.get(".args", []), self._programs[lanes])

    @functools.cached_property
    def _kernel_metadata(self) -> dict[str, Any]:
        notes = [note.payload for note in self.file.notes() if (note.owner, note.type) == ("AMDGPU", _METADATA_NOTE)]
        try:
            return {kernel[".name"]: kernel for note in notes for kernel in msgpack.unpackb(note)["amdhsa.kernels"]}
        except (ValueError, KeyError, TypeError):
            raise elf.damaged("its kernel metadata cannot be read") from None

    def _store(self, address: int, data: bytes) -> None:
        self._memory.view(self.base + address, len(data)).data[:] = data

    def _relocate(self) -> None:
        for section in self.file.sections:
            if section.type == elf.SECTION_RELOCATIONS and section.flags & _ALLOCATED:
                for address, kind, symbol, addend in self.file.relocations(section):
                    if symbol and not symbol.section:
                        raise CodeObjectError(f"the code object needs `{symbol.name}`, which it does not define")
                    value = (self.base + (symbol.address if symbol else 0) + addend) % 2**64
                    if kind in (_ABS64, _RELATIVE64):
                        self._store(address, struct.pack("<Q", value))
                    elif kind in (_ABS32, _ABS32_LO, _ABS32_HI):
                        self._store(address, struct.pack("<I", value >> 32 if kind == _ABS32_HI else value % 2**32))
                    else:
                        raise CodeObjectError(f"the HSA loader does not take relocations of type {kind}")
