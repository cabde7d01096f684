"""Keeps every byte of a union that is passed or returned by value.

clang gives a union the type of one of its members, and LLVM moves an argument or a result field by field. So what
another member holds in that one's padding would be lost. Such values travel as arrays of integers.
"""

from __future__ import annotations

import functools
import re

from ptxc.cuda.clang.llvm_types import ARRAY, NAME, Structs, is_union, layout_of, structs_of

_BY_VALUE = re.compile(rf"(\bbyval\(|= load |^  ret |^  store (?=(?:{NAME}) %))({NAME})", re.MULTILINE)
_RESULT = re.compile(rf"^((?:define|declare|  (?:%\S+ = )?(?:\w+ )?call)[\w ]* )({NAME})(?= [@%(])", re.MULTILINE)
# clang stores a call's result one member at a time.
_MEMBER_STORE = re.compile(
    rf"^  (?P<member>%\S+) = extractvalue (?P<type>{NAME}) (?P<whole>%\S+), (?P<index>\d+).*\n"
    r"  store .*? (?P=member), (?P<place>.*\n)",
    re.MULTILINE,
)


def with_whole_unions(llvm: str) -> str:
    structs = structs_of(llvm) if "union." in llvm else {}
    if not (carriers := _carriers(structs)):
        return llvm

    def store_whole(found: re.Match[str]) -> str:
        if found["type"] not in carriers:
            return found[0]
        return f"  store {found['type']} {found['whole']}, {found['place']}" if found["index"] == "0" else ""

    def retyped(found: re.Match[str]) -> str:
        return found[1] + carriers.get(found[2], found[2])

    return _BY_VALUE.sub(retyped, _RESULT.sub(retyped, _MEMBER_STORE.sub(store_whole, llvm)))


def _carriers(structs: Structs) -> dict[str, str]:
    """For each type that holds a union with padding, an array of its size and alignment."""

    @functools.cache
    def field_bytes(type: str) -> int:
        if array := ARRAY.fullmatch(type):
            return int(array[1]) * field_bytes(array[2])
        if type in structs:
            return sum(map(field_bytes, structs[type][1]))
        return -(-int(type[1:]) // 8) if re.fullmatch(r"i\d+", type) else layout_of(type, structs)[0]

    @functools.cache
    def loses_bytes(type: str) -> bool:
        if array := ARRAY.fullmatch(type):
            return loses_bytes(array[2])
        if type not in structs:
            return False
        if is_union(type):
            return field_bytes(type) < layout_of(type, structs)[0]
        return any(map(loses_bytes, structs[type][1]))

    layouts = {name: layout_of(name, structs) for name in structs if loses_bytes(name)}
    return {name: f"[{size // min(align, 16)} x i{8 * min(align, 16)}]" for name, (size, align) in layouts.items()}
