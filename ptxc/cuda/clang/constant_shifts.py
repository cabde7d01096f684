"""Shifts by a constant that is out of range, as in `(1u << 32) - 1`.

clang folds them before it writes any LLVM text, to poison or to a shift by 31. So where it warns of one, the
preprocessed source is edited: `a << n` becomes `a << __ptxc_any_count() << n`, which groups as before.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from ptxc.cuda.clang.compiler import error_places
from ptxc.errors import CompileError
from ptxc.job import Job

FLAGS = ("-Werror=shift-count-overflow", "-Werror=shift-count-negative", "-Wsystem-headers")
WARNINGS = tuple(flag.replace("error=", "") for flag in FLAGS)
MESSAGE = "shift count"
_OPERATOR = re.compile(rb"(<<|>>)(?!=)")
_SILENCER = re.compile(r"diagnostic\s+(?:ignored|warning)\s+\\?\"-W(?:shift-count|everything)")
_DIAGNOSTIC_PRAGMA = re.compile(
    r"^[ \t]*#pragma (?:GCC|clang) diagnostic .*-W(?:shift-count|everything).*", re.MULTILINE
)


def may_be_silenced(text: str) -> bool:
    return bool(_SILENCER.search(text))


def are_reported(error: CompileError) -> bool:
    return any(MESSAGE in " ".join((found.message, *found.notes)) for found in error.diagnostics)


def unsilenced(preprocessed: str) -> str:
    return _DIAGNOSTIC_PRAGMA.sub("", preprocessed)


def with_defined_shifts(preprocessed: str, arguments: Sequence[str], job: Job) -> str:
    preprocessed = unsilenced(preprocessed)
    lines = preprocessed.encode(errors="surrogateescape").split(b"\n")
    for line, column in sorted(set(error_places([*arguments, *FLAGS], MESSAGE, preprocessed, job)), reverse=True):
        text = lines[line - 1]
        if found := _OPERATOR.match(text, column - 1):
            lines[line - 1] = text[: found.end()] + b"::__ptxc_any_count()" + text[found.start() :]
    return b"\n".join(lines).decode(errors="surrogateescape")
