"""Hides from the code generator the pointers that `ptxc.passes.pointers.far_sums` has marked.

It would reorder their accesses with those of other arrays. The optimiser sees through the mark, as nvcc's does.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ptxc.targets import Target

_MARK = re.compile(
    r"call [^@\n]*?(ptr(?: addrspace\(\d\))?) @llvm\.strip\.invariant\.group\.p\d(\(.*\))(?: #\d+)?(?=, !dbg|$)",
    re.MULTILINE,
)


def hide_marked(module: str, target: Target) -> str:
    return _MARK.sub(r'call \1 asm "", "=v,0"\2 nounwind memory(none)', module)
