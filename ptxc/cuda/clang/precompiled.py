"""Precompiled headers, kept in the cache folder: the prelude, and on top of it a source's includes of CCCL."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import os
from collections.abc import Iterator, Sequence

from ptxc.cuda import INCLUDE_FOLDER, cccl
from ptxc.cuda.clang import preamble
from ptxc.cuda.clang.compiler import fixed_arguments, user_arguments
from ptxc.cuda.clang.process import Input, execute, memory_limit
from ptxc.cuda.own_headers import header_stamps
from ptxc.diagnostics import Source
from ptxc.job import Job
from ptxc.support import processes
from ptxc.support.files import cache_folder, cache_is_on
from ptxc.support.stamps import stamp
from ptxc.support.toolchain import clang_command

PRELUDE = os.path.join(INCLUDE_FOLDER, "ptxc", "prelude.h")
_PRELUDES, _PREAMBLES = ".pch", cccl.PRECOMPILED_SUFFIX
_KEY_DIGITS = 32
_KEPT = 16  # of each kind: one for each combination of options in recent use, or two for a whole program
_EMIT = ("-emit-pch", "-fpch-instantiate-templates")  # or else every compilation instantiates the math library again
_NOT_THE_USERS = '#line 1 "<built-in>"\n'


def precompiled_headers(
    source: Source, job: Job, arguments: Sequence[str], further: Sequence[str]
) -> Iterator[tuple[str, Source]]:
    """Each header that can serve, the one that holds most first, with what is left to compile. Built now if need be."""
    common = [*fixed_arguments(job.options), *arguments]
    if not (prelude := _precompiled([*common, PRELUDE], "", _PRELUDES, job)):
        return
    users = user_arguments(job)
    path = preamble.SearchPath(_values(users, "-I"), _values(common, "-I", "-isystem"))
    macros = [word for word in users if word.startswith(("-D", "-U"))]
    start = None if job.options.forced_includes or "-E" in further else preamble.split(source, path)
    # With the cache off, nothing that the user wrote is stored.
    if start and ((job.use_cache and cache_is_on()) or not (macros or start.has_macros)):
        macros += [word for word in further if word.startswith("-D")]
        includes = [word for name in _values(further, "-include") for word in ("-include", name)]
        command = [*common, *macros, "-include-pch", prelude, *includes, "-"]
        if header := _precompiled(command, _NOT_THE_USERS + start.text, _PREAMBLES, job):
            with contextlib.suppress(OSError):
                os.utime(header)  # in use; clang would take a prelude with a new time for another
            yield header, start.rest
    yield prelude, source


def _precompiled(arguments: Sequence[str], text: str, suffix: str, job: Job) -> str | None:
    """None where it cannot be made or stored."""
    folder = os.path.abspath(os.path.join(cache_folder(), "headers"))
    path = os.path.join(folder, _key(arguments, text) + suffix)
    if os.path.exists(path):
        return path
    try:
        os.makedirs(folder, exist_ok=True)
        with processes.scratch_folder(inside=folder) as scratch:  # so that no other process sees half of one
            made = os.path.join(scratch, "header")
            if execute([*arguments, *_EMIT, "-o", made], Input(text), job, memory_limit(text)).status:
                return None
            os.replace(made, path)
    except OSError:
        return None
    _drop_oldest(folder, suffix)
    return path


def _key(arguments: Sequence[str], text: str) -> str:
    stamps = list(map(stamp, [clang_command()[0], *_values(arguments, "-include-pch")])), header_stamps()
    return hashlib.sha256(repr((list(arguments), text, _EMIT, stamps)).encode()).hexdigest()[:_KEY_DIGITS]


def _values(arguments: Sequence[str], *flags: str) -> list[str]:
    return [value for flag, value in itertools.pairwise(arguments) if flag in flags]


def _drop_oldest(folder: str, suffix: str) -> None:
    with contextlib.suppress(OSError):
        headers = [entry for entry in os.scandir(folder) if entry.name[_KEY_DIGITS:] == suffix]
        for entry in sorted(headers, key=lambda entry: entry.stat().st_mtime)[:-_KEPT]:
            os.unlink(entry.path)
