"""Runs the bundled clang as a child process, and ends it when it passes a limit."""

from __future__ import annotations

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ptxc.errors import ToolchainError
from ptxc.job import Job
from ptxc.support import processes
from ptxc.support.toolchain import clang_command

_SEARCH_PATH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")
_POLL_SECONDS = 0.1


class Input(NamedTuple):
    text: str = ""  # goes to standard input
    folder: str | None = None  # where clang runs


class Outcome(NamedTuple):
    status: int
    messages: str
    was_stopped: bool


class Child:
    """A running clang, as its watcher sees it."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        self._started = time.monotonic()

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    @property
    def memory(self) -> int:
        """Private bytes in use. Zero where the system has no /proc."""
        fields = self._report("statm")
        return (int(fields[1]) - int(fields[2])) * os.sysconf("SC_PAGE_SIZE") if fields else 0

    @property
    def seconds(self) -> float:
        """Processor time, or time on the clock where the system has no /proc."""
        if fields := self._report("stat"):
            return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        return time.monotonic() - self._started

    def _report(self, name: str) -> list[bytes]:
        try:
            with open(f"/proc/{self._process.pid}/{name}", "rb") as file:
                return file.read().rpartition(b")")[2].split()
        except OSError:
            return []


def encode(text: str) -> bytes:
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return text.encode(errors="replace")


def execute(
    arguments: Sequence[str],
    given: Input,
    job: Job,
    must_stop: Callable[[Child], bool] | None = None,
    output: int = subprocess.DEVNULL,
) -> Outcome:
    """`must_stop` is asked ten times a second, and may raise. The child never outlives the call."""
    environment = {name: value for name, value in os.environ.items() if name not in _SEARCH_PATH_VARIABLES}
    with processes.scratch_file() as standard_input:
        try:
            standard_input.write(encode(given.text))
            standard_input.seek(0)
            process = processes.start(
                [*clang_command(), *arguments],
                stdin=standard_input,
                stdout=output,
                stderr=subprocess.PIPE,
                cwd=given.folder,
                env=environment,
            )
        except OSError as error:
            raise ToolchainError(f"cannot run the bundled clang: {error}") from None
    with process:
        try:
            return _watch(process, job, must_stop)
        finally:
            process.kill()
            process.wait()  # after Ctrl-C, leaving the `with` would not


def _watch(process: subprocess.Popen[bytes], job: Job, must_stop: Callable[[Child], bool] | None) -> Outcome:
    child, was_stopped = Child(process), False
    while True:
        job.time_left()
        try:
            messages = process.communicate(timeout=_POLL_SECONDS)[1]
            return Outcome(process.returncode, messages.decode(errors="replace"), was_stopped)
        except subprocess.TimeoutExpired:
            if must_stop and not was_stopped and must_stop(child):
                process.kill()
                was_stopped = True
