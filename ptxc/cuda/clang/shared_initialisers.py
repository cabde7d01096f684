"""Initialises a local struct or array that holds shared addresses, as in `float *buffers[2] = {a, b}`.

clang copies it from a constant in global memory, where no such address can be kept. Here it is stored directly.
"""

from __future__ import annotations

import re

_NAME = r'@(?:"[^"]*"|[-\w.$]+)'
_CONSTANT = re.compile(
    rf"^({_NAME}) = private (?:unnamed_addr )?constant (.*\baddrspace\(3\) @.*), align \d+$", re.MULTILINE
)
_COPY = re.compile(rf"call void @llvm\.memcpy\S+\(ptr (align \d+) (%\d+), ptr align \d+ ({_NAME}), i64 \d+, i1 false\)")


def with_direct_stores(llvm: str) -> str:
    """The optimiser drops the constants, which then have no use."""
    values = dict(_CONSTANT.findall(llvm))

    def store(copy: re.Match[str]) -> str:
        alignment, target, source = copy.groups()
        return f"store {values[source]}, ptr {target}, {alignment}" if source in values else copy[0]

    return _COPY.sub(store, llvm)
