"""Instruction selection can abort on a vector that has undefined elements and is indexed by a variable.

It makes a chain of `freeze`s there, and then ties it into a cycle (llvm-project#198094). A local array that is only
partly written becomes such a vector. So those elements are given the value zero.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ptxc.targets import Target

_INDEXED = re.compile(r"= (?:insert|extract)element (<\d+ x [^>]+>) .*, i\d+ %[^,\s]+(?:, !.*)?$", re.MULTILINE)
_START = re.compile(r"(?<== insertelement )(<\d+ x [^>]+>) (<[^>]+>|undef|poison)(?=,)")
_UNDEFINED = re.compile(r"\b(?:undef|poison)\b")


def define_elements(function: str, target: Target) -> str:
    indexed = set(_INDEXED.findall(function))
    if not indexed:
        return function
    return _START.sub(lambda one: _UNDEFINED.sub("zeroinitializer", one[0]) if one[1] in indexed else one[0], function)
