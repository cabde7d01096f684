"""LLVM's relocatable objects to one code object, through LLD."""

from __future__ import annotations

import os
import struct
import subprocess
from collections.abc import Sequence
from typing import Any

import msgpack

from ptxc import processes
from ptxc.amdgpu import elf
from ptxc.errors import InternalError, ToolchainError
from ptxc.job import Job
from ptxc.toolchain import linker_command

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


def link(objects: Sequence[Relocatable], job: Job) -> bytes:
    """The metadata of all the parts becomes one note, which is what every ROCm release reads."""
    first, *others = objects
    for other in others:
        first.kernels.extend(other.kernels)
        other.drop_metadata()
    first.store_metadata()
    try:
        with processes.scratch_folder() as folder:
            names = [f"{index}.o" for index in range(len(objects))]
            for name, part in zip(names, objects, strict=True):
                with open(os.path.join(folder, name), "wb") as file:
                    file.write(part.data)
            _run_linker(["-shared", "--no-undefined", "--threads=1", "-o", "linked", *names], folder, job)
            with open(os.path.join(folder, "linked"), "rb") as linked:
                return linked.read()
    except OSError as error:
        raise ToolchainError(f"cannot link in the temporary folder: {error}") from None


def _run_linker(arguments: list[str], folder: str, job: Job) -> None:
    command = linker_command()
    try:
        status, printed = processes.run([*command, *arguments], folder=folder, timeout=job.time_left())
    except subprocess.TimeoutExpired:
        raise job.timed_out() from None
    except OSError as error:
        raise ToolchainError(f"cannot run the linker `{command[0]}`: {error.strerror}") from None
    if status:
        words = printed.decode(errors="replace").strip()
        if "No space left" in words or "PTXC_LLD" in os.environ:
            raise ToolchainError(f"the linker `{command[0]}` failed: {words}")
        raise InternalError(f"the linker failed: {words}")
