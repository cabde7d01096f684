"""A pool of worker processes in which a task can hang, crash or fill the memory, and costs only itself.

`concurrent.futures` cannot end a running task. `multiprocessing` would run the host's main module again, and put the
current folder, which may be the project under inspection, on the import path. A conformance bundle carries this file,
so it needs only the standard library and Python 3.10.
"""

from __future__ import annotations

import contextlib
import io
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from ptxc.errors import InternalError
from ptxc.support import processes

Task = TypeVar("Task")
Answer = TypeVar("Answer")

_PACKAGE_PARENT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
# It finds this very ptxc, which may be a bundle's.
_START = (
    "import sys; usual = list(filter(None, sys.path));"
    "sys.path = usual if sys.argv[1] in usual else [sys.argv[1], *usual];"
    f"from {__name__} import serve; serve()"
)
_START_SECONDS = 300
_EXIT_SECONDS = 5
_LONGEST_WAIT = 1.0  # on Windows, Ctrl-C does not end a wait
_TASKS_PER_WORKER = 2000  # then it is replaced, since compilers give little memory back
_ENDED = object()


class Lost(NamedTuple):
    """Stands for the answer to a task whose worker hung or died."""

    timed_out: bool
    message: str
    seconds: float


class Pool(Generic[Task, Answer]):
    """`work`, its tasks and their answers are pickled. Workers start as needed, and are kept until `close`."""

    def __init__(
        self,
        work: Callable[[Task], Answer],
        *,
        jobs: int,
        timeout: float,
        memory_bytes: int | None = None,
        spoils_worker: Callable[[Answer], bool] = lambda answer: False,
        environment: Mapping[str, str] | None = None,
        is_quiet: bool = False,
    ) -> None:
        self._work, self._jobs, self._timeout, self._memory_bytes = work, jobs, timeout, memory_bytes
        self._spoils_worker = spoils_worker
        self._options = {"env": environment, "stderr": subprocess.DEVNULL if is_quiet else None}
        self._replies: queue.SimpleQueue[tuple[_Worker, Any]] = queue.SimpleQueue()
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, Task] = {}

    def run(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Answer | Lost]]:
        """Each task with its answer, as they finish. `tasks` is read only as needed. One run at a time."""
        pending = iter(tasks)
        try:
            while True:
                for task in pending:
                    self._assign(task)
                    if len(self._busy) >= self._jobs:
                        break
                if not self._busy:
                    return
                worker, answer = self._next_answer()
                if isinstance(answer, Lost) or self._spoils_worker(answer) or worker.tasks >= _TASKS_PER_WORKER:
                    worker.stop()
                else:
                    self._idle.append(worker)
                yield self._busy.pop(worker), answer
        finally:
            while self._busy:
                self._busy.popitem()[0].stop()

    def close(self) -> None:
        for worker in (*self._busy, *self._idle):
            worker.stop()
        self._busy, self._idle = {}, []

    def _assign(self, task: Task) -> None:
        worker = self._idle.pop() if self._idle else _Worker(self._replies, **self._options)
        self._busy[worker] = task
        if worker.is_ready:
            worker.begin(task, self._timeout)
        else:
            worker.begin(self._work, _START_SECONDS)  # a slow start does not count against the task

    def _next_answer(self) -> tuple[_Worker, Answer | Lost]:
        while True:
            soonest = min(self._busy, key=lambda worker: worker.deadline)
            try:
                left = max(soonest.deadline - time.monotonic(), 0)
                worker, reply = self._replies.get(timeout=min(left, _LONGEST_WAIT))
            except queue.Empty:
                if time.monotonic() < soonest.deadline:
                    continue
                return soonest, soonest.lost(timed_out=True)
            if worker in self._idle:  # it has ended
                self._idle.remove(worker)
                worker.stop()
            elif worker not in self._busy:
                continue
            elif reply is _ENDED:
                return worker, worker.lost(timed_out=False)
            elif worker.is_ready:
                return worker, reply
            else:
                worker.is_ready = True
                if self._memory_bytes is not None:
                    processes.limit_memory(worker.process.pid, self._memory_bytes)
                worker.begin(self._busy[worker], self._timeout)


def run_tasks(
    work: Callable[[Task], Answer], tasks: Iterable[Task], **options: Any
) -> Iterator[tuple[Task, Answer | Lost]]:
    """One run of a pool of its own, with `Pool`'s options."""
    with contextlib.closing(Pool(work, **options)) as pool:
        yield from pool.run(tasks)


class _Worker(processes.Child):
    def __init__(self, replies: queue.SimpleQueue[tuple[_Worker, Any]], **options: Any) -> None:
        super().__init__([sys.executable, "-c", _START, _PACKAGE_PARENT], stdout=subprocess.PIPE, **options)
        self.is_ready = False
        self.tasks = 0
        threading.Thread(target=self._listen, args=(replies,), daemon=True).start()

    def begin(self, request: object, seconds: float) -> None:
        self.tasks += 1
        self.write(pickle.dumps(request))
        self._allowed, self.deadline = seconds, time.monotonic() + seconds

    def lost(self, *, timed_out: bool) -> Lost:
        seconds = time.monotonic() - self.deadline + self._allowed
        message = f"no result after {self._allowed:g} s" if timed_out else self._describe_end()
        if not self.is_ready:
            raise InternalError(f"a worker process could not start: {message}")
        return Lost(timed_out, message, seconds)

    def _describe_end(self) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(_EXIT_SECONDS)
        status = self.process.returncode
        if status is not None and status < 0:
            return f"the process died: {signal.strsignal(-status) or f'signal {-status}'}"
        return f"the process ended with status {status}"

    def _listen(self, replies: queue.SimpleQueue[tuple[_Worker, Any]]) -> None:
        assert isinstance(self.process.stdout, io.RawIOBase)
        try:
            with io.BufferedReader(self.process.stdout) as stream, contextlib.suppress(Exception):
                while True:
                    replies.put((self, pickle.load(stream)))
        finally:
            replies.put((self, _ENDED))


def serve() -> None:
    """The worker's side. The first request is the work, and each later one a task for it."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a task or a kernel prints must land neither among the replies nor inside a report
    work, answer = pickle.load(requests), None
    while True:
        replies.write(pickle.dumps(answer))
        replies.flush()
        if not requests.peek(1):
            return
        answer = work(pickle.load(requests))
