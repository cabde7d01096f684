"""The enumerators and layouts that C headers declare, read from the debugging information of an object file."""

import subprocess
from typing import NamedTuple

from elftools.elf.elffile import ELFFile

_AGGREGATES = ("DW_TAG_structure_type", "DW_TAG_union_type")


class Declarations(NamedTuple):
    enumerators: dict[str, int]
    enumerations: dict[str, list[str]]  # type: its enumerators
    layouts: dict[str, dict[str, tuple[int, int]]]  # type: member's path, or "" for the whole: offset and size
    macros: dict[str, str]


def read_declarations(source, flags, folder):
    (folder / "types.c").write_text(source)
    command = ["gcc", "-w", *flags, "types.c"]
    subprocess.run([*command, "-c", "-g", "-fno-eliminate-unused-debug-types"], cwd=folder, check=True)
    defined = subprocess.run([*command, "-E", "-dM"], cwd=folder, check=True, capture_output=True, text=True).stdout
    found = Declarations({}, {}, {}, dict((*line.split(" ", 2), "")[1:3] for line in defined.splitlines()))
    with open(folder / "types.o", "rb") as file:
        for entry in next(ELFFile(file).get_dwarf_info().iter_CUs()).iter_DIEs():
            if entry.tag == "DW_TAG_enumerator":
                found.enumerators[_name(entry)] = _value(entry, "DW_AT_const_value")
            elif entry.tag in ("DW_TAG_typedef", *_AGGREGATES) and _name(entry) and _size(entry):
                found.layouts[_name(entry)] = dict(_members(entry, "", 0))
                if (named := _resolved(entry)).tag == "DW_TAG_enumeration_type":
                    found.enumerations[_name(entry)] = list(map(_name, named.iter_children()))
    return found


def _value(entry, attribute, default=None):
    return entry.attributes[attribute].value if attribute in entry.attributes else default


def _name(entry):
    return _value(entry, "DW_AT_name", b"").decode()


def _resolved(entry):
    while entry.tag in ("DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_member") and "DW_AT_type" in entry.attributes:
        entry = entry.get_DIE_from_attribute("DW_AT_type")
    return entry


def _size(entry):
    entry = _resolved(entry)
    if entry.tag != "DW_TAG_array_type":
        return _value(entry, "DW_AT_byte_size", 0)
    length = _value(next(entry.iter_children()), "DW_AT_upper_bound", -1) + 1
    return length * _size(entry.get_DIE_from_attribute("DW_AT_type"))


def _members(entry, path, offset):
    yield path, (offset, _size(entry))
    if (entry := _resolved(entry)).tag in _AGGREGATES:
        for member in entry.iter_children():
            place = offset + _value(member, "DW_AT_data_member_location", 0)
            yield from _members(member, f"{path}.{_name(member)}", place)
