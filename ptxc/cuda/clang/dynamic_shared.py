"""Makes one variable of all the `extern __shared__` arrays. LLVM would take it that two names never overlap."""

from __future__ import annotations

import re

_ARRAY = re.compile(r"^(@[\w.$]+) = external (?:\w+ )*addrspace\(3\) global \[0 x .*?, align (\d+)", re.MULTILINE)
_USE = re.compile(r"(?<=ptr addrspace\(3\) )@[\w.$]+")


def with_one_dynamic_array(llvm: str) -> str:
    alignments = {name: int(align) for name, align in _ARRAY.findall(llvm)}
    if len(alignments) < 2:
        return llvm
    strictest = max(alignments, key=alignments.__getitem__)
    return _USE.sub(lambda found: strictest if found[0] in alignments else found[0], llvm)
