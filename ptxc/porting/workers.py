"""A pool of worker processes in which one task can hang, crash or fill the memory without ending the run.

`concurrent.futures` cannot stop a task, and `multiprocessing` would put the current folder, which is often the
project under inspection, on its workers' import path.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from typing import Any, NamedTuple, TypeVar

from ptxc.errors import ToolchainError

Result = TypeVar("Result")

_PACKAGE_PARENT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_START = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import serve; serve(int(sys.argv[2]))"
_TASKS_PER_WORKER = 2000  # then it is replaced, since LLVM gives little memory back


class Failure(NamedTuple):
    message: str
    fix: str


_OUT_OF_MEMORY = Failure("needed more memory than the limit", "raise `--max-memory`, or `--exclude` it")
_REPORT_IT = "this is a fault in ptxc, not in the file; please report it"


class _Worker:
    def __init__(self, memory_bytes: int, scratch: str) -> None:
        self.tasks = 0
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, _PACKAGE_PARENT, str(memory_bytes)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONSAFEPATH": "1", "TMPDIR": scratch},
            start_new_session=True,  # so that the compilers it starts are stopped with it
        )

    def call(self, task: Callable[[], Result], timeout: float) -> Result | Failure | ToolchainError:
        assert self._process.stdin and self._process.stdout
        self.tasks += 1
        timer = threading.Timer(timeout, self.kill)
        timer.start()
        try:
            pickle.dump(task, self._process.stdin)
            self._process.stdin.flush()
            reply: Result | Failure | ToolchainError = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            timer.finished.wait(0.1)  # the timer marks itself finished only once the kill has returned
            if timer.finished.is_set():
                return Failure(f"took longer than {timeout:g} s", "raise `--timeout`, or `--exclude` it")
            return Failure("ended the process that was examining it", f"raise `--max-memory`; else {_REPORT_IT}")
        finally:
            timer.cancel()
        return reply

    def kill(self) -> None:
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            elif self._process.returncode is None:
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        with contextlib.suppress(OSError), self._process:
            pass  # leaving the block closes the pipes and waits


class Pool:
    def __init__(self, size: int, *, timeout: float, memory_bytes: int, scratch: str) -> None:
        self._timeout = timeout
        self._new_worker = partial(_Worker, memory_bytes, scratch)
        self._threads = ThreadPoolExecutor(size)
        self._idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()
        self._alive: set[_Worker] = set()
        self._lock = threading.Lock()
        self._closed = False

    def run(self, tasks: Sequence[Callable[[], Result]]) -> Iterator[tuple[int, Result | Failure]]:
        """Each task's index and result, as they finish. Tasks are pickled. A missing tool ends the run."""
        indexes = {self._threads.submit(self._call, task): index for index, task in enumerate(tasks)}
        for future in as_completed(indexes):
            yield indexes.pop(future), future.result()

    def _call(self, task: Callable[[], Result]) -> Result | Failure:
        with self._lock:
            if self._closed:
                return Failure("was not reached", "run the check again")
            worker = self._new_worker() if self._idle.empty() else self._idle.get()
            self._alive.add(worker)
        reply = worker.call(task, self._timeout)
        if isinstance(reply, Failure) or worker.tasks >= _TASKS_PER_WORKER:
            with self._lock:
                self._alive.discard(worker)
            worker.close()
        else:
            self._idle.put(worker)
        if isinstance(reply, ToolchainError):
            raise reply
        return reply

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._alive:
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._alive:
            worker.close()


def serve(memory_bytes: int) -> None:
    """The worker's side: run each task that arrives, until the pipe closes."""
    _limit_memory(memory_bytes)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # nothing that a task prints may get into the replies
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        pickle.dump(_perform(pickle.load(sys.stdin.buffer)), replies)
        replies.flush()


def _perform(task: Callable[[], Any]) -> Any:
    try:
        return task()
    except ToolchainError as error:
        return error
    except MemoryError:
        return _OUT_OF_MEMORY
    except Exception as error:
        first_line = str(error).strip().partition("\n")[0][:300]
        if "out of memory" in str(error).lower() or "bad_alloc" in str(error):
            return _OUT_OF_MEMORY
        return Failure(f"stopped ptxc with {type(error).__name__}: {first_line}", _REPORT_IT)


def _limit_memory(limit: int) -> None:
    """Child processes inherit the limit. It leaves out mapped files, and only Linux enforces it."""
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (limit if hard == resource.RLIM_INFINITY else min(limit, hard), hard))
