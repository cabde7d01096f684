"""What is changed in LLVM's relocatable objects before they are linked."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import Any

import msgpack

from ptxc.amdgpu import elf

_METADATA_SECTION = ".note"
_METADATA_OWNER, _METADATA_TYPE = b"AMDGPU\0\0", 32
_SECTION_TABLE_FIELD, _SECTION_BYTES = 0x28, 64
_FLAGS_FIELD, _OFFSET_FIELD = 8, 24  # of a section header; the size follows the offset
_EXCLUDED = 0x80000000
_DESCRIPTOR_SCRATCH_FIELD = 4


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
        """For kernels with recursion or indirect calls. HIP would give each thread 1 KiB, and overflow goes unseen."""
        unbounded = {kernel[".symbol"]: kernel for kernel in self.kernels if kernel.get(".uses_dynamic_stack")}
        for symbol in self._file.symbols() if unbounded else ():
            if kernel := unbounded.get(symbol.name):
                kernel[".private_segment_fixed_size"] += size
                at = self._file.sections[symbol.section].offset + symbol.address + _DESCRIPTOR_SCRATCH_FIELD
                struct.pack_into("<I", self.data, at, kernel[".private_segment_fixed_size"])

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
