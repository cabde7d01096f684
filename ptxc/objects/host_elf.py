"""The few facts that are needed from an ELF file: its machine, its fat binary sections and its symbols."""

from __future__ import annotations

import io
import mmap
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

Bytes = bytes | mmap.mmap

MAGIC = b"\x7fELF"
NVIDIA_MACHINE = 190
AMD_MACHINE = 224

_FAT_SECTIONS = (".nv_fatbin", "__nv_relfatbin")
_SYMBOL = struct.Struct("<IBBH16x")  # name, type and binding, flags, section
_FUNCTION, _KERNEL_FLAG, _WEAK = 2, 0x10, 2


class Contents(NamedTuple):
    fat_sections: list[range]  # as file offsets
    libraries: list[str]  # that the loader must find
    imports: list[str]  # symbols that something else must define
    kernels: list[str]  # of a cubin


def machine(data: Bytes) -> int | None:
    return int.from_bytes(data[18:20], "little") if data[:4] == MAGIC else None


def read(data: Bytes) -> Contents:
    """Raises ValueError if the file is damaged."""
    from elftools.common.exceptions import ELFError
    from elftools.construct import ConstructError
    from elftools.elf.elffile import ELFFile

    stream: Any = io.BytesIO(data) if isinstance(data, bytes) else data
    try:
        return _read(ELFFile(stream), len(data), is_cubin=machine(data) == NVIDIA_MACHINE)
    # pyelftools trusts the offsets and links that it reads, so damage shows as many kinds of error.
    except (ELFError, ConstructError, ArithmeticError, AssertionError, AttributeError, LookupError, TypeError) as error:
        raise ValueError("its ELF headers cannot be read") from error
    except (OSError, RecursionError, struct.error) as error:
        raise ValueError("its ELF tables cannot be read") from error


def _read(file: Any, size: int, *, is_cubin: bool) -> Contents:
    if file["e_shoff"] + file["e_shnum"] * file["e_shentsize"] > size:
        raise ValueError("it ends before its ELF section table")
    contents = Contents([], [], [], [])
    symbol_table = "SHT_SYMTAB" if is_cubin or file["e_type"] == "ET_REL" else "SHT_DYNSYM"
    for section in file.iter_sections():
        if section.name in _FAT_SECTIONS and section["sh_type"] != "SHT_NOBITS":
            contents.fat_sections.append(range(section["sh_offset"], section["sh_offset"] + section["sh_size"]))
        elif section["sh_type"] == "SHT_DYNAMIC" and not is_cubin:
            contents.libraries.extend(tag.needed for tag in section.iter_tags("DT_NEEDED"))
        elif section["sh_type"] == symbol_table and file.elfclass == 64 and file.little_endian:
            for name, info, flags, home in _symbols(section):
                if home == 0 and info >> 4 != _WEAK:
                    contents.imports.append(name)
                elif is_cubin and home != 0 and info & 0xF == _FUNCTION and flags & _KERNEL_FLAG:
                    contents.kernels.append(name)
    return contents


def _symbols(section: Any) -> Iterator[tuple[str, int, int, int]]:
    """Unpacked here because pyelftools takes seconds over the symbols of a large library."""
    names = section.stringtable.data()
    for start, info, flags, home in _SYMBOL.iter_unpack(section.data()):
        if start:
            yield names[start : names.index(0, start)].decode(errors="replace"), info, flags, home
