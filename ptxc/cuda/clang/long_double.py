"""nvcc's layout for a struct that holds a `long double`.

`sizeof` gives the host's 16 bytes. Yet in device code the member takes the 8 of a `double`, while the padding around it
stays what it is on the host: `struct { long double x; int id; }` has `id` at 8, and 24 bytes from one to the next.
"""

from __future__ import annotations

import re

from ptxc.cuda.clang.llvm_types import NAME, STRUCT, Structs, is_union, layout_of, offsets_in, structs_of

FLAG = "-mlong-double-80"
REFUSED_USE = "size 'long double' type support"  # clang's words when device code computes with one

_WHOLE = re.compile(rf"  (%\d+) = (?:alloca|getelementptr) (?:\[\d+ x )*({NAME})(?!, ptr [^,]+, i32 0, i32)")
_BLOCK_OPERATION = re.compile(r"  call void @llvm\.mem\w+\.\S+\(ptr align 16 (%\d+)?.*, i64 (\d+), i1 ")
_DIFFERENCE = re.compile(r"sdiv exact i64 \S+, (\d+)")
_ACCESS = re.compile(r"  (?:%\d+ = load|store|call void @llvm\.mem)")


def with_nvccs_layout(llvm: str) -> str | None:
    """For text that was made with `FLAG`. None if it does more with such a struct than to index and copy it."""
    if not re.search(r"\bx86_fp80\b", llvm):
        return llvm
    structs = structs_of(llvm)
    holders = {
        name: _shrunk(name, structs) for name, (_, members) in structs.items() if "x86_fp80" in " ".join(members)
    }
    sizes = {name: (layout_of(name, structs)[0], size) for name, (_, size) in holders.items()}
    names = "|".join(rf"{re.escape(name)}(?![\w.$])" for name in holders) or "x86_fp80"
    allowed, other_use = rf"(?:= alloca |= getelementptr |byval\()(?:\[\d+ x )*(?:{names})", rf"\bx86_fp80\b|{names}"
    lines, objects = [], dict[str, str]()
    for line in llvm.split("\n"):
        if (found := STRUCT.match(line)) and found[1] in holders:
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


def _shrunk(name: str, structs: Structs) -> tuple[str, int]:
    """The new type, in which each member is the bytes up to the next, and its size."""
    offsets, sizes = offsets_in(name, structs), []
    if is_union(name):  # it keeps the host's size
        return f"{{ [{offsets[-1]} x i8] }}", offsets[-1]
    for member, start, end in zip(structs[name][1], offsets, offsets[1:], strict=False):
        sizes.append(end - start - (layout_of(member, structs)[0] // 2 if "x86_fp80" in member else 0))
    return "{ " + ", ".join(f"[{size} x i8]" for size in sizes) + " }", sum(sizes)
