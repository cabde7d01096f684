"""Source lines of machine code, from the DWARF line tables that `-g` leaves in a code object."""

from __future__ import annotations

import bisect
import io
import os
from collections.abc import Iterator
from typing import Any

from ptxc.objects import elf


class LineTable:
    def __init__(self, file: elf.Elf) -> None:
        has_lines = any(section.name == ".debug_line" for section in file.sections)
        try:
            # Where one sequence ends at the address at which another starts, the start must come last.
            rows = sorted(_rows(file.data), key=lambda row: (row[0], row[1])) if has_lines else []
        except Exception:  # pyelftools has no one error for damaged tables, and they must not hide a kernel's fault
            rows = []
        self._addresses = [address for address, _, _ in rows]
        self._lines = [line for _, _, line in rows]

    def find(self, address: int) -> str | None:
        """As "file:line"."""
        index = bisect.bisect_right(self._addresses, address)
        return self._lines[index - 1] if index else None


def _rows(data: bytes) -> Iterator[tuple[int, bool, str | None]]:
    """Address, whether code starts there, and its line. Code that has no line of its own counts as the last one's."""
    from elftools.elf.elffile import ELFFile

    dwarf = ELFFile(io.BytesIO(data)).get_dwarf_info(relocate_dwarf_sections=False)
    for unit in dwarf.iter_CUs():
        program = dwarf.line_program_for_CU(unit)
        for state in (entry.state for entry in program.get_entries() if entry.state) if program else ():
            if state.end_sequence:
                yield state.address, False, None
            elif state.line:
                yield state.address, True, f"{_file_name(program, state.file)}:{state.line}"


def _file_name(program: Any, number: int) -> str:
    first = 0 if program["version"] >= 5 else 1
    entry = program["file_entry"][number - first]
    folder = program["include_directory"][entry.dir_index - first] if entry.dir_index else b""
    return os.fsdecode(os.path.join(folder, entry.name))
