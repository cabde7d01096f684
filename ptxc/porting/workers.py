"""Whatever reads a file of the tree runs in a worker process, under the check's limits of time and memory."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from ptxc.errors import ToolchainError
from ptxc.support import workers
from ptxc.support.processes import says_out_of_memory
from ptxc.support.source_text import read_quietly

Result = TypeVar("Result")
MAX_TEXT_BYTES = 32 * 2**20
MAX_GENERATED_BYTES = 256 * 2**20  # PTX, and compilation databases


class Failure(NamedTuple):
    message: str
    fix: str


_OUT_OF_MEMORY = Failure("needed more memory than the limit", "raise `--max-memory`, or `--exclude` it")
_REPORT_IT = "this is a fault in ptxc, not in the file; please report it"
_DIED = Failure("ended the process that was examining it", f"raise `--max-memory`; else {_REPORT_IT}")


class Call(Protocol):
    def __call__(self, task: Callable[[], Result], /) -> Result | Failure: ...


def call_here(task: Callable[[], Result]) -> Result:
    """`Pool.call` without the limits."""
    return task()


class _TooLarge(Exception):
    pass


def too_large(limit: int) -> Failure:
    message = f"is larger than {limit >> 20} MiB, the limit for a file of this kind"
    return Failure(message, "split it, or `--exclude` it")


def read_text(path: str, limit: int = MAX_TEXT_BYTES) -> str:
    """For a task. A file that cannot be had is empty, and one that is too large fails the task."""
    if os.path.isfile(path) and os.path.getsize(path) > limit:
        raise _TooLarge(limit)
    return read_quietly(path)


class Pool:
    def __init__(self, size: int, *, timeout: float, memory_bytes: int, scratch: str) -> None:
        self._timed_out = Failure(f"took longer than {timeout:g} s", "raise `--timeout`, or `--exclude` it")
        self._workers = workers.Pool(
            _perform,
            jobs=size,
            timeout=timeout,
            memory_bytes=memory_bytes,
            spoils_worker=lambda answer: isinstance(answer, Failure),
            environment={**os.environ, "TMPDIR": scratch},
            is_quiet=True,
        )

    def run(self, tasks: Sequence[Callable[[], Result]]) -> Iterator[tuple[int, Result | Failure]]:
        """Each task's index and result, as they finish. Tasks are pickled. A missing tool ends the run."""
        for (index, _), answer in self._workers.run(enumerate(tasks)):
            if isinstance(answer, ToolchainError):
                raise answer
            if isinstance(answer, workers.Lost):
                answer = self._timed_out if answer.timed_out else _DIED
            yield index, answer

    def call(self, task: Callable[[], Result]) -> Result | Failure:
        ((_, answer),) = self.run([task])
        return answer

    def close(self) -> None:
        self._workers.close()


def _perform(numbered: tuple[int, Callable[[], Any]]) -> Any:
    try:
        return numbered[1]()
    except ToolchainError as error:
        return error
    except _TooLarge as error:
        return too_large(*error.args)
    except MemoryError:
        return _OUT_OF_MEMORY
    except Exception as error:
        if says_out_of_memory(str(error)):
            return _OUT_OF_MEMORY
        first_line = str(error).strip().partition("\n")[0][:300]
        return Failure(f"stopped ptxc with {type(error).__name__}: {first_line}", _REPORT_IT)
