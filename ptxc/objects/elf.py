"""Reading the tables of a 64-bit little-endian ELF file.

pyelftools does this too, but takes tens of milliseconds to import and several to parse, and this runs on every
module load. Every offset is checked against the file, so that damaged bytes never reach a driver.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

from ptxc.errors import CodeObjectError

MAGIC = b"\x7fELF"
SHARED_OBJECT = 3
SECTION_SYMBOLS, SECTION_RELOCATIONS, SECTION_NOTE, SECTION_NO_BITS, SECTION_DYNAMIC_SYMBOLS = 2, 4, 7, 8, 11
SYMBOL_OBJECT, SYMBOL_FUNCTION = 1, 2

_IDENTITY = MAGIC + b"\x02\x01"  # 64 bits, little-endian
_HEADER = struct.Struct("<7xBB7xHH12xQQI2xHHHHH")
_SECTION = struct.Struct("<IIQQQQI20x")
_SEGMENT = struct.Struct("<IIQQ8xQQ8x")
_SYMBOL = struct.Struct("<IBxHQQ")
_RELOCATION = struct.Struct("<QIIq")
_NOTE = struct.Struct("<III")


class Section(NamedTuple):
    name: str
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int


class Segment(NamedTuple):
    type: int
    flags: int
    offset: int
    address: int
    file_size: int
    memory_size: int


class Symbol(NamedTuple):
    name: str
    type: int
    is_local: bool
    section: int  # 0 where it is undefined
    address: int
    size: int


class Relocation(NamedTuple):
    address: int
    type: int
    symbol: Symbol | None
    addend: int


class Note(NamedTuple):
    owner: str
    type: int
    payload: bytes


class Elf:
    def __init__(self, data: bytes) -> None:
        if not data.startswith(MAGIC):
            raise CodeObjectError("this is not a code object: it does not start as an ELF file does")
        self.data = data
        header = _HEADER.unpack(self._slice(0, _HEADER.size, "the ELF header"))
        if not data.startswith(_IDENTITY):
            raise CodeObjectError("this is not a code object: it is not a 64-bit little-endian ELF file")
        self.os_abi, self.abi_version, self.type, self.machine, segments_at, sections_at, self.flags = header[:7]
        segment_size, segment_count, section_size, section_count, names_index = header[7:]
        if (segment_count and segment_size != _SEGMENT.size) or (section_count and section_size != _SECTION.size):
            raise damaged("its ELF header is inconsistent")
        self.segments = [Segment(*row) for row in self._table(_SEGMENT, segments_at, segment_count, "segment table")]
        for segment in self.segments:
            self._check_range(segment.offset, segment.file_size, "a segment")
        self.sections = self._read_sections(sections_at, section_count, names_index)

    def contents(self, section: Section) -> bytes:
        return self.data[section.offset : section.offset + section.size]

    def symbols(self) -> Iterator[Symbol]:
        """Those of `.symtab`, or of `.dynsym` in a stripped file."""
        tables = {section.type: section for section in self.sections}
        table = tables.get(SECTION_SYMBOLS) or tables.get(SECTION_DYNAMIC_SYMBOLS)
        if table is not None:
            yield from self._symbols_of(table)

    def relocations(self, section: Section) -> Iterator[Relocation]:
        rows = self._table(_RELOCATION, section.offset, section.size // _RELOCATION.size, "relocation table")
        has_table = any(index for _, _, index, _ in rows) and section.link < len(self.sections)
        symbols = list(self._symbols_of(self.sections[section.link])) if has_table else []
        for address, kind, index, addend in rows:
            if index and index >= len(symbols):
                raise damaged("a relocation names no symbol")
            yield Relocation(address, kind, symbols[index] if index else None, addend)

    def notes(self) -> Iterator[Note]:
        for section in self.sections:
            if section.type == SECTION_NOTE:
                yield from _split_notes(self.contents(section))

    def _symbols_of(self, table: Section) -> Iterator[Symbol]:
        if table.link >= len(self.sections):
            raise damaged("its symbol table has no names")
        names = self.contents(self.sections[table.link])
        for name, kind, *place in self._table(_SYMBOL, table.offset, table.size // _SYMBOL.size, "symbol table"):
            yield Symbol(_string(names, name), kind & 0xF, kind >> 4 == 0, *place)

    def _read_sections(self, offset: int, count: int, names_index: int) -> list[Section]:
        rows = self._table(_SECTION, offset, count, "section table")
        if names_index >= count:
            raise damaged("it has no section names")
        names = self._slice(rows[names_index][4], rows[names_index][5], "the section names")
        sections = [Section(_string(names, name), *rest) for name, *rest in rows]
        for section in sections:
            if section.type != SECTION_NO_BITS:
                self._check_range(section.offset, section.size, f"section {section.name}")
        return sections

    def _table(self, row: struct.Struct, offset: int, count: int, what: str) -> list[tuple[Any, ...]]:
        return list(row.iter_unpack(self._slice(offset, count * row.size, f"the {what}")))

    def _slice(self, offset: int, size: int, what: str) -> bytes:
        self._check_range(offset, size, what)
        return self.data[offset : offset + size]

    def _check_range(self, offset: int, size: int, what: str) -> None:
        if offset + size > len(self.data):
            raise CodeObjectError(
                f"the code object is truncated or damaged: it has {len(self.data)} bytes, "
                f"but {what} ends at byte {offset + size}"
            )


def damaged(reason: str) -> CodeObjectError:
    return CodeObjectError(f"the code object is damaged: {reason}")


def _string(table: bytes, offset: int) -> str:
    end = table.find(b"\0", offset)
    if end < 0:
        raise damaged("a name lies outside its string table")
    return table[offset:end].decode(errors="replace")


def _split_notes(data: bytes) -> Iterator[Note]:
    position = 0
    while position + _NOTE.size <= len(data):
        owner_size, payload_size, kind = _NOTE.unpack_from(data, position)
        owner_at = position + _NOTE.size
        payload_at = owner_at + owner_size + -owner_size % 4
        if payload_at + payload_size > len(data):
            raise damaged("a note runs past the end of its section")
        owner = data[owner_at : owner_at + owner_size].rstrip(b"\0").decode(errors="replace")
        yield Note(owner, kind, data[payload_at : payload_at + payload_size])
        position = payload_at + payload_size + -payload_size % 4
