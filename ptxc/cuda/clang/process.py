"""Runs the bundled clang as a child process, and ends it when it passes a limit."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ptxc.errors import UsageError
from ptxc.job import Job
from ptxc.support import processes
from ptxc.support.processes import Child, Finished
from ptxc.support.source_text import encode
from ptxc.support.toolchain import clang_command

_SEARCH_PATH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")
_COMPILER_BYTES = 1024 << 20
_BYTES_PER_SOURCE_BYTE = 200
_UNTOUCHED_BYTES = 192 << 20  # the system counts what is reserved too, such as stacks


class Input(NamedTuple):
    text: str = ""  # goes to standard input
    folder: str | None = None  # where clang runs


def memory_limit(text: str, usual: int = _COMPILER_BYTES) -> int:
    """For a compiler that is given this text."""
    return (chosen_memory() or usual) + _BYTES_PER_SOURCE_BYTE * len(text)


def chosen_memory() -> int:
    chosen = os.environ.get("PTXC_CLANG_MEMORY_MB", "")
    if chosen and not (chosen.isdecimal() and int(chosen)):
        raise UsageError(f"PTXC_CLANG_MEMORY_MB must be a positive number of megabytes, not {chosen!r}")
    return int(chosen or 0) << 20


def execute(
    arguments: Sequence[str],
    given: Input,
    job: Job,
    memory_bytes: int,
    must_stop: Callable[[Child], bool] = lambda child: False,
    output: int = subprocess.DEVNULL,
) -> Finished:
    """It `was_stopped` if it passed `memory_bytes` too. `must_stop` is asked ten times a second, and may raise."""
    try:
        finished = processes.run(
            [*clang_command(), *arguments],
            timeout=job.time_left(),
            given=encode(given.text),
            must_stop=lambda child: must_stop(child) or child.memory > memory_bytes,
            folder=given.folder,
            environment={name: value for name, value in os.environ.items() if name not in _SEARCH_PATH_VARIABLES},
            output=output,
            memory_bytes=memory_bytes + _UNTOUCHED_BYTES,
        )
    except TimeoutError:
        raise job.timed_out() from None
    if finished.status in (0, 1) or not processes.says_out_of_memory(finished.messages):
        return finished
    if not finished.was_limited:
        raise MemoryError
    return finished._replace(was_stopped=True)
