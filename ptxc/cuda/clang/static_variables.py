"""Mends a fault of clang's with relocatable device code.

A `static __device__` variable is renamed and exported once host code is seen to use it. Device code that was
generated before then still refers to the old name, which nothing defines.
"""

from __future__ import annotations

import re

_EXPORTED = re.compile(r"^(@[\w$]+)__static__\w+(?= = )", re.MULTILINE)


def with_one_name(llvm: str) -> str:
    for exported in list(_EXPORTED.finditer(llvm)) if "__static__" in llvm else ():
        old = re.escape(exported[1])
        llvm, declarations = re.subn(rf"^{old} = external .*\n", "", llvm, flags=re.MULTILINE)
        if declarations:
            llvm = re.sub(rf"{old}(?![-\w.$])", exported[0], llvm)
    return llvm
