"""Adds an element to each local array, or struct that ends with one, as `passes/stray_stores.py` does later.

Where a store goes either into the array or just past it, LLVM would keep the first choice only.
"""

from __future__ import annotations

import re

from ptxc.cuda.clang.llvm_types import ARRAY, Structs

_VARIABLE = re.compile(r"^  (%\d+) = alloca ([\[%].*?), align", re.MULTILINE)
_STEP = re.compile(r"^  (%\d+) = getelementptr .*?, ptr (%\d+),", re.MULTILINE)
_STORE = re.compile(r"^  store .*, ptr (%\d+), align", re.MULTILINE)
_COPY = re.compile(r"@llvm\.memcpy\S+\(ptr align \d+ (%\d+),")


def with_spare_elements(function: str, structs: Structs) -> str:
    if not any(_last_element(type, structs) for _, type in _VARIABLE.findall(function)):
        return function
    starts: dict[str, str] = {}
    for address, base in _STEP.findall(function):
        starts[address] = starts.get(base, base)
    # LLVM reads the original in place of a copy, but only if the two have one size.
    copies = set(_COPY.findall(function)) - {starts.get(each) for each in _STORE.findall(function)}

    def lengthened(found: re.Match[str]) -> str:
        name, type = found.groups()
        spare = name not in copies and _last_element(type, structs)
        return f"  {name} = alloca {{ {type}, {spare} }}, align" if spare else found[0]

    return _VARIABLE.sub(lengthened, function)


def _last_element(type: str, structs: Structs) -> str | None:
    """Of the innermost array that a type ends with."""
    if array := ARRAY.fullmatch(type):
        return _last_element(array[2], structs) or array[2]
    members = structs[type][1] if type in structs else ()
    return _last_element(members[-1], structs) if members else None
