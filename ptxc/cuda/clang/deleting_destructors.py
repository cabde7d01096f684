"""Keeps a virtual destructor from needing a heap.

Its class's table holds a variant that also frees the object, which only a `delete` calls. So the call of `free`, which
is what ptxc refuses, moves from that variant to each `delete`.
"""

from __future__ import annotations

import re

_VARIANT = re.compile(r"^define [^@\n]*@_Z\w+D0Ev\(.*?^}$", re.MULTILINE | re.DOTALL)
_FREES = re.compile(r"call void @(_ZdlPv\w*)\(.*\)(?: #\d+)?")
_OURS = r"^define linkonce_odr void @{}\(.*\n(?:  .*\n)*?  call void @free\("
_DELETE = re.compile(
    r"  (%\d+) = icmp eq ptr (%\d+), null.*\n  br i1 \1, .*\n\n.*\n  %\d+ = load ptr, ptr \2,.*\n"
    r"  %\d+ = getelementptr inbounds .*\n  %\d+ = load ptr, .*\n  call void %\d+\(ptr [^,]*\2\)[^,\n]*(?P<place>.*)\n"
)


def with_free_at_delete(llvm: str) -> str:
    def without_free(call: re.Match[str]) -> str:
        return "call void @llvm.trap()" if re.search(_OURS.format(call[1]), llvm, re.MULTILINE) else call[0]

    if "D0Ev(" not in llvm or (changed := _VARIANT.sub(lambda found: _FREES.sub(without_free, found[0]), llvm)) == llvm:
        return llvm
    return _DELETE.sub(r"\g<0>  call void @free(ptr \2)\g<place>\n", changed)
