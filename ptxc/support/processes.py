"""Child processes and their scratch folders, made so that another thread may fork at any moment."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Any, TypeVar

from ptxc.errors import ToolchainError

_Made = TypeVar("_Made")
_IN_MEMORY = "/dev/shm"  # for a disk that is full, or a container that is read-only

# While a child is being started, we hold its ends of the pipes too. A fork then would keep them open in a process that
# knows nothing of them, and we would wait for the end of the child's output until that process had exited.
_starting = threading.RLock()
_open_inputs: set[IO[bytes]] = set()  # of filters, which likewise would never see their input end


def _start_afresh() -> None:
    global _starting
    _starting = threading.RLock()
    while _open_inputs:
        _open_inputs.pop().close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=lambda: _starting.acquire(), after_in_parent=lambda: _starting.release(), after_in_child=_start_afresh
    )


def start(command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    with _starting:
        return subprocess.Popen(command, **options)


def run(command: Sequence[str], *, folder: str, timeout: float | None) -> tuple[int, bytes]:
    """The exit status, and all that it printed. Raises OSError and TimeoutExpired. It never outlives the call."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process = start(command, cwd=folder, **streams)
    with process:
        try:
            printed = process.communicate(timeout=timeout)[0]
        finally:
            process.kill()
            process.wait()  # after Ctrl-C, leaving the `with` would not
    return process.returncode, printed


class Filter:
    """A process that is started before its input is ready, and writes nothing until it has read all of it."""

    def __init__(self, command: Sequence[str]) -> None:
        with _starting:
            self._process = start(
                command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
            assert self._process.stdin
            self._input, self._process.stdin = self._process.stdin, None
            _open_inputs.add(self._input)

    def apply(self, data: bytes, timeout: float | None) -> bytes | None:
        """None if it fails. Raises OSError and TimeoutExpired."""
        if self._process.poll() is not None:  # writing to it would end a host that does not ignore SIGPIPE
            return None
        rest = memoryview(data)
        while rest:
            rest = rest[self._input.write(rest) :]
        self._end_input()
        output = self._process.communicate(timeout=timeout)[0]
        return None if self._process.returncode else output

    def close(self) -> None:
        self._end_input()
        with self._process:
            self._process.kill()
            self._process.wait()

    def _end_input(self) -> None:
        with _starting:
            _open_inputs.discard(self._input)
            self._input.close()


@contextlib.contextmanager
def scratch_folder() -> Iterator[str]:
    """Unlike `TemporaryDirectory`, it is not removed when a forked process exits."""
    folder, owner = _somewhere(lambda place: tempfile.mkdtemp(prefix="ptxc-", dir=place)), os.getpid()
    try:
        yield folder
    finally:
        if os.getpid() == owner:
            shutil.rmtree(folder, ignore_errors=True)


def scratch_file() -> IO[bytes]:
    return _somewhere(lambda place: tempfile.TemporaryFile(dir=place))


def _somewhere(make: Callable[[str | None], _Made]) -> _Made:
    try:
        return make(None)
    except OSError as error:
        with contextlib.suppress(OSError):
            return make(_IN_MEMORY)
        raise ToolchainError(f"cannot make a temporary file: {error}; TMPDIR chooses another folder") from None
