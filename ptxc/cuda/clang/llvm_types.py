"""The named types in clang's LLVM text, and their layouts."""

from __future__ import annotations

import re

NAME = r'%(?:"[^"]*"|[A-Za-z_$][\w.$]*)'
STRUCT = re.compile(rf"^({NAME}) = type (<?)\{{ ?(.*?) ?\}}>?$", re.MULTILINE)
_MEMBER = re.compile(r'(?! )(?:"[^"]*"|\{[^}]*\}|[^,])+')
ARRAY = re.compile(r"[\[<](\d+) x (.*)[\]>]")
_SIZES = {"half": 2, "bfloat": 2, "float": 4, "double": 8, "ptr": 8, "fp128": 16, "x86_fp80": 16}

Structs = dict[str, tuple[bool, list[str]]]  # by name: whether it is packed, and its members


def structs_of(llvm: str) -> Structs:
    return {name: (bool(packed), _MEMBER.findall(body)) for name, packed, body in STRUCT.findall(llvm)}


def is_union(name: str) -> bool:
    return name.lstrip('%"').startswith("union.")


def layout_of(type: str, structs: Structs) -> tuple[int, int]:
    """The size and the alignment, as LLVM has them."""
    if array := ARRAY.fullmatch(type):
        size, align = layout_of(array[2], structs)
        size *= int(array[1])
        return (size, align) if type[0] == "[" else (1 << (size - 1).bit_length(),) * 2
    if type.startswith("{"):  # a complex number, or a pointer to a member function
        return layout_of("pair", {"pair": (False, _MEMBER.findall(type.strip("{ }")))})
    if type in structs:
        is_packed, members = structs[type]
        return offsets_in(type, structs)[-1], 1 if is_packed else max(
            (layout_of(m, structs)[1] for m in members), default=1
        )
    size = 1 << ((int(type[1:]) - 1) // 8).bit_length() if re.fullmatch(r"i\d+", type) else _SIZES.get(type, 8)
    return size, size


def offsets_in(name: str, structs: Structs) -> list[int]:
    """Those of the members, and then the size."""
    is_packed, members = structs[name]
    offsets, end, largest = [], 0, 1
    for member in members:
        size, align = layout_of(member, structs)
        align = 1 if is_packed else align
        offsets.append(end + -end % align)
        end, largest = offsets[-1] + size, max(largest, align)
    return [*offsets, end + -end % largest]
