"""What is changed in LLVM's relocatable objects before they are linked."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import Any

import msgpack

from ptxc.amdgpu.workarounds.stacks import FRAMES, POINTER_ERROR
from ptxc.objects import elf
from ptxc.targets import LARGEST_DYNAMIC_STACK, LARGEST_STACK

_METADATA_SECTION = ".note"
_METADATA_OWNER, _METADATA_TYPE = b"AMDGPU\0\0", 32
_SECTION_TABLE_FIELD, _SECTION_BYTES = 0x28, 64
_FLAGS_FIELD, _OFFSET_FIELD = 8, 24  # of a section header; the size follows the offset
_EXCLUDED = 0x80000000
_DESCRIPTOR_SCRATCH_FIELD = 4
_DYNAMIC_STACK_BYTE, _DYNAMIC_STACK_BIT = 57, 1 << 3  # of the descriptor


class Relocatable:
    """One object from LLVM, and its AMDGPU metadata."""

    def __init__(self, data: bytes) -> None:
        self.data = bytearray(data)
        self._file = elf.Elf(data)
        payloads = [note.payload for note in self._file.notes() if note.type == _METADATA_TYPE]
        self.metadata: dict[str, Any] = msgpack.unpackb(payloads[0])

    @property
    def kernels(self) -> list[dict[str, Any]]:
        kernels: list[dict[str, Any]] = self.metadata["amdhsa.kernels"]
        return kernels

    def reserve_stack(self, size: int) -> None:
        """For kernels with recursion or indirect calls. Calls may take `size` bytes, and the largest frame besides."""
        unbounded = {kernel[".symbol"]: kernel for kernel in self.kernels if kernel.get(".uses_dynamic_stack")}
        symbols = {symbol.name: symbol for symbol in self._file.symbols()} if unbounded else {}
        if frames := symbols.get(FRAMES):
            largest = max(struct.unpack_from(f"<{frames.size // 4}I", self.data, self._offset_of(frames)))
            struct.pack_into("<I", self.data, self._offset_of(frames), largest)
            size += largest + POINTER_ERROR
        for name, kernel in unbounded.items():
            own, descriptor = kernel[".private_segment_fixed_size"], self._offset_of(symbols[name])
            kernel[".private_segment_fixed_size"] = total = max(own, min(own + size, LARGEST_STACK))
            struct.pack_into("<I", self.data, descriptor + _DESCRIPTOR_SCRATCH_FIELD, total)
            if total > LARGEST_DYNAMIC_STACK:  # HIP leaves a fixed one whole
                kernel[".uses_dynamic_stack"] = False
                self.data[descriptor + _DYNAMIC_STACK_BYTE] &= ~_DYNAMIC_STACK_BIT

    def _offset_of(self, symbol: elf.Symbol) -> int:
        return self._file.sections[symbol.section].offset + symbol.address

    def store_metadata(self) -> None:
        payload = msgpack.packb(self.metadata)
        note = struct.pack("<III", len(b"AMDGPU\0"), len(payload), _METADATA_TYPE) + _METADATA_OWNER + payload
        note += bytes(-len(note) % 4)
        self.data += bytes(-len(self.data) % 4)
        struct.pack_into("<QQ", self.data, self._metadata_header() + _OFFSET_FIELD, len(self.data), len(note))
        self.data += note

    def drop_metadata(self) -> None:
        struct.pack_into("<Q", self.data, self._metadata_header() + _FLAGS_FIELD, _EXCLUDED)

    def _metadata_header(self) -> int:
        table: int = struct.unpack_from("<Q", self.data, _SECTION_TABLE_FIELD)[0]
        return table + _SECTION_BYTES * [section.name for section in self._file.sections].index(_METADATA_SECTION)


def merged(objects: Sequence[Relocatable]) -> list[bytes]:
    """The metadata of all the parts becomes one note, which is what every ROCm release reads."""
    first, *others = objects
    for other in others:
        first.kernels.extend(other.kernels)
        other.drop_metadata()
    first.store_metadata()
    return [bytes(part.data) for part in objects]
