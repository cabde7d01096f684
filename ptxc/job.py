"""The state of one compilation that does not affect its result: time, notes and what it read."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import inputs
from ptxc.errors import CompileError, refuse
from ptxc.options import Options

_MOST_JOBS_BY_DEFAULT = 8
_LONGEST_WAIT = 1e6  # seconds: the system's waits overflow not far above
_GRACE_SECONDS = 0.5
_Result = TypeVar("_Result")
_running: ContextVar[Job | None] = ContextVar("running", default=None)


def check_time() -> None:
    """For a long loop that has no job at hand: raises if the time is up for the one whose stage it runs in."""
    if (job := _running.get()) and job._timeout is not None:
        job.time_left()


class Job:
    def __init__(
        self,
        options: Options,
        *,
        timeout: float | None = None,
        workers: int = 1,
        use_cache: bool = False,
        on_stage: Callable[[str], None] | None = None,
    ) -> None:
        self.options = options
        self.workers = workers
        self.use_cache = use_cache
        self.diagnostics: list[Diagnostic] = []  # warnings and notes, and the errors that keep_going passed over
        self.dependencies: list[str] = []  # every file read, for the cache and for depfiles
        self.log: list[str] = []  # what `-v` shows
        self.seconds: dict[str, float] = {}  # by stage, for `--time`
        self.llvm_seconds = 0.0  # inside LLVM itself, summed over the workers
        self._timeout = timeout
        self._started = time.monotonic()
        self._on_stage = on_stage
        self._has_timed_out = False

    def time_left(self) -> float | None:
        """Seconds to give a subprocess, None for no limit. Raises once the time is up."""
        if self._timeout is None:
            return None
        left = self._started + self._timeout - time.monotonic()
        if left <= 0:
            raise self.timed_out()
        return min(left, _LONGEST_WAIT)

    def timed_out(self) -> CompileError:
        self._has_timed_out = True
        return refuse(inputs.TIMED_OUT, f"compilation did not finish within {self._timeout:g} s")

    def in_time(self, work: Callable[[], _Result]) -> _Result:
        """Work that looks at the time ends in good order. Any other is interrupted soon after."""
        if (left := self.time_left()) is None:
            return work()
        from ptxc.support import alarm

        try:
            return alarm.call_within(left + _GRACE_SECONDS, work, lambda: not self._has_timed_out)
        except alarm.Overdue:
            pass  # outside the handler, all that the work held is freed
        raise self.timed_out()

    def show_progress(self, activity: str) -> None:
        if self._on_stage:
            self._on_stage(activity)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Time a step. Stages do not nest."""
        self.time_left()
        self.show_progress(name)
        start, token = time.perf_counter(), _running.set(self)
        try:
            yield
        finally:
            _running.reset(token)
            self.seconds[name] = self.seconds.get(name, 0.0) + time.perf_counter() - start


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_JOBS_BY_DEFAULT)
