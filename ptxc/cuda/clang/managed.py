"""`__managed__`, for which clang has no attribute in CUDA: our macro puts such a variable in a section of its own."""

from __future__ import annotations

import re

SECTION = ', section "ptxc.managed"'
GLOBAL_NAME = r'@(?:"[^"]*"|[-\w.$]+)'
_VARIABLE = re.compile(rf"^({GLOBAL_NAME}) = (.*){SECTION}", re.MULTILINE)
_NODE = re.compile(r"^!(\d+) = ", re.MULTILINE)


def variables(llvm: str) -> list[str]:
    """Their names in the LLVM text of either pass, each with its `@`."""
    return [found[1] for found in _VARIABLE.finditer(llvm)] if SECTION in llvm else []


def with_annotations(llvm: str) -> str:
    """For the device pass. LLVM then writes `.attribute(.managed)`, as nvcc does."""
    if not (names := variables(llvm)):
        return llvm
    numbered = list(enumerate(names, max(map(int, _NODE.findall(llvm)), default=0) + 1))
    nodes = "".join(f'!{number} = !{{ptr addrspace(1) {name}, !"managed", i32 1}}\n' for number, name in numbered)
    listed = ", ".join(f"!{number}" for number, _ in numbered)
    return f"{llvm.replace(SECTION, '')}\n!nvvm.annotations = !{{{listed}}}\n{nodes}"
