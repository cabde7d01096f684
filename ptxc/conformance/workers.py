"""Runs tasks in worker processes, each under a time limit. A worker that hangs or dies costs only its own task.

`concurrent.futures` cannot end one running task, and gives up its whole pool when one worker dies.
"""

from __future__ import annotations

import contextlib
import multiprocessing
import multiprocessing.connection
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from ptxc.conformance.results import CRASHED, TIMED_OUT
from ptxc.errors import InternalError

Task = TypeVar("Task")
Answer = TypeVar("Answer")
_START_SECONDS = 300
_STOP_SECONDS = 5  # a process that is stuck inside a GPU driver may never end
_LONGEST_WAIT = 3600  # the system's timers overflow on a huge limit


class Lost(NamedTuple):
    """Stands for the answer to a task whose worker hung or died."""

    outcome: str
    message: str
    seconds: float


def run_tasks(
    work: Callable[[Task], Answer],
    tasks: Iterable[Task],
    *,
    jobs: int,
    timeout: float,
    spoils_worker: Callable[[Answer], bool] = lambda answer: False,
) -> Iterator[tuple[Task, Answer | Lost]]:
    """Each task with its answer, as they finish. `work` must be picklable, and `tasks` is read only as needed."""
    pending = iter(tasks)
    busy: dict[_Worker, Task] = {}
    idle: list[_Worker] = []
    try:
        while True:
            while len(busy) < jobs and (task := next(pending, None)) is not None:
                worker = idle.pop() if idle else _Worker(work)
                busy[worker] = task
                worker.assign(task, timeout)
            if not busy:
                return
            soonest = min(worker.deadline for worker in busy) - time.monotonic()
            multiprocessing.connection.wait([worker.pipe for worker in busy], min(soonest, _LONGEST_WAIT))
            for worker in list(busy):
                if (answer := worker.answer()) is None:
                    continue
                task = busy.pop(worker)
                if isinstance(answer, Lost) or spoils_worker(answer):
                    worker.stop()
                else:
                    idle.append(worker)
                yield task, answer
    finally:
        for worker in (*busy, *idle):
            worker.stop()


class _Worker:
    def __init__(self, work: Callable[[Any], Any]) -> None:
        context = multiprocessing.get_context("spawn")  # no GPU driver survives a fork
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, work))
        self._process.start()
        theirs.close()
        self._is_ready = False
        self.deadline = time.monotonic() + _START_SECONDS

    def assign(self, task: object, timeout: float) -> None:
        """The time limit starts once the worker has the task, so a slow start does not count against it."""
        self._task, self._timeout = task, timeout
        if self._is_ready:
            with contextlib.suppress(OSError):  # a dead worker is noticed when its answer is due
                self.pipe.send(task)
            self.deadline = time.monotonic() + timeout

    def answer(self) -> Any:
        """None while the task is still running."""
        try:
            if self.pipe.poll():
                message = self.pipe.recv()
                if self._is_ready:
                    return message
                self._is_ready = True
                self.assign(self._task, self._timeout)
        except (EOFError, OSError):
            self._process.join(_STOP_SECONDS)
            return self._lost(CRASHED, _describe_end(self._process.exitcode))
        if time.monotonic() < self.deadline:
            return None
        return self._lost(TIMED_OUT, f"no result after {self._timeout:g} s")

    def stop(self) -> None:
        if self._is_ready and self._process.pid:
            _kill_group(self._process.pid)
        self._process.kill()
        self._process.join(_STOP_SECONDS)
        self.pipe.close()

    def _lost(self, outcome: str, message: str) -> Lost:
        if not self._is_ready:
            raise InternalError(f"a worker process could not start: {message}")
        return Lost(outcome, message, time.monotonic() - self.deadline + self._timeout)


def _describe_end(status: int | None) -> str:
    if status is not None and status < 0:
        return f"the process died: {signal.strsignal(-status) or f'signal {-status}'}"
    return f"the process ended with status {status}"


def _kill_group(leader: int) -> None:
    if hasattr(os, "killpg"):
        with contextlib.suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def _serve(pipe: Any, work: Callable[[Any], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    if hasattr(os, "setsid"):
        os.setsid()  # so that ending this worker ends the compilers that it started
    os.dup2(2, 1)  # what a kernel prints must not land inside a report
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, BrokenPipeError, ConnectionResetError):
        pipe.send("ready")
        while True:
            pipe.send(work(pipe.recv()))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _kill_group(os.getpid())
        os._exit(1)
