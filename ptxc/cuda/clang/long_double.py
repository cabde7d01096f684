"""nvcc's layout for a struct that holds a `long double`.

`sizeof` gives the host's 16 bytes. Yet in device code the member takes the 8 of a `double`, while the padding around it
stays what it is on the host: `struct { long double x; int id; }` has `id` at 8, and 24 bytes from one to the next.
"""

from __future__ import annotations

import re

FLAG = "-mlong-double-128"
REFUSED_USE = "size 'long double' type support"  # clang's words when device code computes with one

_NAME = r'%(?:"[^"]*"|[A-Za-z_$][\w.$]*)'
_STRUCT = re.compile(rf"^({_NAME}) = type (<?)\{{ ?(.*?) ?\}}>?$", re.MULTILINE)
_MEMBER = re.compile(r'(?:"[^"]*"|[^,\s])(?:"[^"]*"|[^,])*')
_ARRAY = re.compile(r"[\[<](\d+) x (.*)[\]>]")
_SIZES = {"half": 2, "bfloat": 2, "float": 4, "double": 8, "ptr": 8, "fp128": 16}
_WHOLE = re.compile(rf"  (%\d+) = (?:alloca|getelementptr) (?:\[\d+ x )*({_NAME})(?!, ptr [^,]+, i32 0, i32)")
_BLOCK_OPERATION = re.compile(r"  call void @llvm\.mem\w+\.\S+\(ptr align 16 (%\d+)?.*, i64 (\d+), i1 ")
_DIFFERENCE = re.compile(r"sdiv exact i64 \S+, (\d+)")
_ACCESS = re.compile(r"  (?:%\d+ = load|store|call void @llvm\.mem)")


def with_nvccs_layout(llvm: str) -> str | None:
    """For text that was made with `FLAG`. None if it does more with such a struct than to index and copy it."""
    if not re.search(r"\bfp128\b", llvm):
        return llvm
    structs = {name: (bool(packed), _MEMBER.findall(body)) for name, packed, body in _STRUCT.findall(llvm)}
    holders = {name: _shrunk(name, structs) for name, (_, members) in structs.items() if "fp128" in " ".join(members)}
    sizes = {name: (_layout(name, structs)[0], size) for name, (_, size) in holders.items()}
    names = "|".join(rf"{re.escape(name)}(?![\w.$])" for name in holders) or "fp128"
    allowed, other_use = rf"(?:= alloca |= getelementptr |byval\()(?:\[\d+ x )*(?:{names})", rf"\bfp128\b|{names}"
    lines, objects = [], dict[str, str]()
    for line in llvm.split("\n"):
        if (found := _STRUCT.match(line)) and found[1] in holders:
            lines.append(f"{found[1]} = type {holders[found[1]][0]}")
            continue
        if re.search(other_use, re.sub(allowed, "", line) if holders else line):
            return None
        if line.startswith("define "):
            objects.clear()
        elif found := _WHOLE.match(line):
            objects[found[1]] = found[2]
        elif (found := _BLOCK_OPERATION.match(line)) and objects.get(found[1]) in holders:
            old, new = sizes[objects[found[1]]]
            line = f"{line[: found.start(2)]}{int(found[2]) // old * new}{line[found.end(2) :]}"
        elif (found := found or _DIFFERENCE.search(line)) and any(
            int(found.groups()[-1]) % old == 0 for old, new in sizes.values() if old != new
        ):
            return None  # it may count the bytes of such structs
        lines.append(line.replace("align 16", "align 8") if _ACCESS.match(line) else line)
    return "\n".join(lines)


_Structs = dict[str, tuple[bool, list[str]]]


def _layout(type: str, structs: _Structs) -> tuple[int, int]:
    """The size and the alignment, as LLVM has them."""
    if array := _ARRAY.fullmatch(type):
        size, align = _layout(array[2], structs)
        size *= int(array[1])
        return (size, align) if type[0] == "[" else (1 << (size - 1).bit_length(),) * 2
    if type in structs:
        is_packed, members = structs[type]
        return _offsets(type, structs)[-1], 1 if is_packed else max(
            (_layout(m, structs)[1] for m in members), default=1
        )
    size = 1 << ((int(type[1:]) - 1) // 8).bit_length() if re.fullmatch(r"i\d+", type) else _SIZES.get(type, 16)
    return size, size if type in _SIZES or type[0] == "i" else 8  # what is left is a pointer to a member function


def _offsets(name: str, structs: _Structs) -> list[int]:
    """Those of the members, and then the size."""
    is_packed, members = structs[name]
    offsets, end, largest = [], 0, 1
    for member in members:
        size, align = _layout(member, structs)
        align = 1 if is_packed else align
        offsets.append(end + -end % align)
        end, largest = offsets[-1] + size, max(largest, align)
    return [*offsets, end + -end % largest]


def _shrunk(name: str, structs: _Structs) -> tuple[str, int]:
    """The new type, in which each member is the bytes up to the next, and its size."""
    offsets, sizes = _offsets(name, structs), []
    if name.lstrip('%"').startswith("union."):  # it keeps the host's size
        return f"{{ [{offsets[-1]} x i8] }}", offsets[-1]
    for member, start, end in zip(structs[name][1], offsets, offsets[1:], strict=False):
        sizes.append(end - start - (_layout(member, structs)[0] // 2 if "fp128" in member else 0))
    return "{ " + ", ".join(f"[{size} x i8]" for size in sizes) + " }", sum(sizes)
