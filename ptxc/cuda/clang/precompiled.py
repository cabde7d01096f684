"""The prelude as a precompiled header, kept in the cache folder so that no compilation reads libc++ again."""

from __future__ import annotations

import contextlib
import hashlib
import os
from collections.abc import Sequence

from ptxc.cuda import INCLUDE_FOLDER
from ptxc.cuda.clang.process import Input, execute
from ptxc.cuda.own_headers import header_stamps
from ptxc.job import Job
from ptxc.support import processes
from ptxc.support.files import cache_folder
from ptxc.support.stamps import stamp
from ptxc.support.toolchain import clang_command

PRELUDE = os.path.join(INCLUDE_FOLDER, "ptxc", "prelude.h")
_MEMORY_BYTES = 1 << 30
_KEPT = 8  # one for each combination of options in recent use
_EMIT = ("-emit-pch", "-fpch-instantiate-templates")  # or else every compilation instantiates the math library again


def precompiled_prelude(arguments: Sequence[str], job: Job) -> str | None:
    """The path of the header for these arguments, built now if need be. None where it cannot be stored."""
    folder = os.path.abspath(os.path.join(cache_folder(), "headers"))
    path = os.path.join(folder, f"{_key(arguments)}.pch")
    if os.path.exists(path):
        return path
    try:
        os.makedirs(folder, exist_ok=True)
        with processes.scratch_folder(inside=folder) as scratch:  # so that no other process sees half of one
            made = os.path.join(scratch, "prelude.pch")
            if execute([*arguments, *_EMIT, "-o", made, PRELUDE], Input(), job, _MEMORY_BYTES).status:
                return None
            os.replace(made, path)
    except OSError:
        return None
    _drop_oldest(folder)
    return path


def _key(arguments: Sequence[str]) -> str:
    stamps = stamp(clang_command()[0]), header_stamps()
    return hashlib.sha256(repr((list(arguments), _EMIT, stamps)).encode()).hexdigest()[:32]


def _drop_oldest(folder: str) -> None:
    with contextlib.suppress(OSError):
        headers = [entry for entry in os.scandir(folder) if entry.name.endswith(".pch")]
        for entry in sorted(headers, key=lambda entry: entry.stat().st_mtime)[:-_KEPT]:
            os.unlink(entry.path)
