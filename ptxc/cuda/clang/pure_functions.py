"""Drops what `__attribute__((const))` and `pure` promise of a function whose body LLVM can see for itself.

Programs put `const` on functions that read through a pointer. LLVM would delete the stores that such a call reads.
"""

from __future__ import annotations

import re

_GROUP = re.compile(r"^attributes (#\d+) = \{ (.*?)\bmemory\([^)]*\)(.*) \}$", re.MULTILINE)
_DEFINED = re.compile(r"^define [^@]*(@[\w.$]+)\(", re.MULTILINE)
_USE = re.compile(r"^((?:define|  (?:%\S+ = )?call) [^@\n]*(@[\w.$]+)\(.*\)[\w ]* )(#\d+)", re.MULTILINE)


def without_purity(llvm: str) -> str:
    others = {group: before + after for group, before, after in _GROUP.findall(llvm)}
    defined = set(_DEFINED.findall(llvm))
    return _USE.sub(lambda use: f"{use[1]}{others.get(use[3], use[3])}" if use[2] in defined else use[0], llvm)
