"""The one way to run a tool, and scratch folders for it. Neither outlives its use, however this process ends."""

from __future__ import annotations

import contextlib
import os
import subprocess
import sys
import tempfile
import time
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import IO, Any, NamedTuple, TypeVar

from ptxc.errors import ToolchainError
from ptxc.support import forks, janitor, leftovers

_Made = TypeVar("_Made")
_IN_MEMORY = "/dev/shm"  # for a disk that is full, or a container that is read-only
_POLL_SECONDS = 0.1
_STOP_SECONDS = 5  # a process that is stuck inside a GPU driver may never end
_OUT_OF_MEMORY = ("out of memory", "bad_alloc", "memory exhausted", "cannot allocate memory")

# In the child of a fork these would stay open, and the tool would never see its input end.
_open_inputs: weakref.WeakSet[IO[bytes]] = weakref.WeakSet()


@forks.in_child
def _close_inputs() -> None:
    while _open_inputs:
        _open_inputs.pop().close()


def start(command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    """Until Popen returns we hold the child's ends of the pipes too, and a fork would keep them open."""
    with forks.held_off:
        return subprocess.Popen(command, **options)


class Child:
    """A process in a group of its own, which ends with all that it started. Ctrl-C reaches only us, and we decide.

    It must do little until it has read from its standard input: nothing is written there before the janitor knows of it
    and its memory is limited. One that `ends_by_itself` soon after its input does needs no janitor.
    """

    def __init__(self, command: Sequence[str], *, ends_by_itself: bool = False, **options: Any) -> None:
        self._owner, self._started = os.getpid(), time.monotonic()
        with forks.held_off:
            if not ends_by_itself:
                leftovers.start_janitor()
            self.process = start(command, bufsize=0, stdin=subprocess.PIPE, start_new_session=True, **options)
            assert self.process.stdin
            self._input, self.process.stdin = self.process.stdin, None
            _open_inputs.add(self._input)
            if not ends_by_itself:
                leftovers.hold(self.process.pid)

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None

    @property
    def memory(self) -> int:
        """Private bytes in use. Zero where the system has no /proc."""
        fields = _report(self.process.pid, "statm")
        return (int(fields[1]) - int(fields[2])) * os.sysconf("SC_PAGE_SIZE") if fields else 0

    @property
    def seconds(self) -> float:
        """Processor time, or time on the clock where the system has no /proc."""
        if fields := _report(self.process.pid, "stat"):
            return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        return time.monotonic() - self._started

    def write(self, data: bytes) -> None:
        """What a dead child does not take is dropped: its status will tell."""
        rest = memoryview(data)
        with contextlib.suppress(OSError):
            while rest and self.is_running:  # a dead one's pipe would send the host SIGPIPE
                rest = rest[self._input.write(rest) :]

    def end_input(self) -> None:
        with forks.held_off:
            _open_inputs.discard(self._input)
            self._input.close()

    def kill(self) -> None:
        if self.process.returncode is None and os.getpid() == self._owner:  # or else the number may be another's
            janitor.kill_group(self.process.pid)

    def stop(self) -> None:
        self.kill()
        self.end_input()
        leftovers.release(self.process.pid)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(_STOP_SECONDS)


def limit_memory(pid: int, limit: int) -> bool:
    """The system enforces it, on Linux only, and children inherit it. Mapped files do not count.

    False where it has no effect, as under a lower limit.
    """
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(OSError, OverflowError):
            soft, hard = resource.prlimit(pid, resource.RLIMIT_DATA)
            if soft == resource.RLIM_INFINITY or limit < soft:
                resource.prlimit(pid, resource.RLIMIT_DATA, (limit, hard))
                return True
    return False


@contextlib.contextmanager
def own_memory_limited(further_bytes: int) -> Iterator[None]:
    """Like `limit_memory`, for a while, for what this process takes beyond what it has now."""
    if sys.platform != "linux":
        yield
        return
    import resource

    usual = resource.getrlimit(resource.RLIMIT_DATA)
    taken = int((_report(os.getpid(), "statm")[5:] or [b"0"])[0]) * os.sysconf("SC_PAGE_SIZE")
    try:
        limit_memory(os.getpid(), taken + further_bytes)
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, usual)


def _report(pid: int, name: str) -> list[bytes]:
    try:
        with open(f"/proc/{pid}/{name}", "rb") as file:
            return file.read().rpartition(b")")[2].split()
    except OSError:
        return []


def says_out_of_memory(text: str) -> bool:
    return any(words in text.lower() for words in _OUT_OF_MEMORY)


class Finished(NamedTuple):
    status: int
    output: bytes
    messages: str  # its standard error
    was_stopped: bool  # by `must_stop`
    was_limited: bool  # `memory_bytes` was in force


class Tool(Child):
    """A program that reads all its input, then answers and ends. It may be started before the input is ready."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        folder: str | None = None,
        environment: Mapping[str, str] | None = None,
        output: int = subprocess.PIPE,
        memory_bytes: int | None = None,
        ends_by_itself: bool = False,
    ) -> None:
        try:
            streams = {"stdout": output, "stderr": subprocess.PIPE}
            super().__init__(command, ends_by_itself=ends_by_itself, cwd=folder, env=environment, **streams)
        except OSError as error:
            raise ToolchainError(f"cannot run `{command[0]}`: {error.strerror or error}") from None
        self._memory_bytes = memory_bytes

    def finish(self, given: bytes, timeout: float | None, must_stop: Callable[[Child], bool] | None = None) -> Finished:
        """Raises TimeoutError. `must_stop` is asked ten times a second, and may raise."""
        deadline = None if timeout is None else time.monotonic() + timeout
        is_limited = self._memory_bytes is not None and limit_memory(self.process.pid, self._memory_bytes)
        self.write(given)
        self.end_input()
        was_stopped, streams = False, None
        while streams is None:
            try:
                streams = self.process.communicate(timeout=_POLL_SECONDS if must_stop or timeout else None)
            except subprocess.TimeoutExpired:
                if deadline is not None and time.monotonic() > deadline:
                    raise TimeoutError(f"no answer within {timeout:g} s") from None
                if must_stop and not was_stopped and must_stop(self):
                    self.kill()
                    was_stopped = True
        output, messages = streams[0] or b"", streams[1].decode(errors="replace")
        return Finished(self.process.returncode, output, messages, was_stopped, is_limited)

    def close(self) -> None:
        self.stop()
        for stream in (self.process.stdout, self.process.stderr):
            if stream:
                stream.close()


def run(
    command: Sequence[str],
    *,
    timeout: float | None,
    given: bytes = b"",
    must_stop: Callable[[Child], bool] | None = None,
    **options: Any,
) -> Finished:
    """Takes `Tool`'s options. Raises ToolchainError if it cannot start, and TimeoutError."""
    with contextlib.closing(Tool(command, **options)) as tool:
        return tool.finish(given, timeout, must_stop)


@contextlib.contextmanager
def scratch_folder(inside: str | None = None) -> Iterator[str]:
    """Unlike `TemporaryDirectory`, it is not removed when a forked process exits. Only `inside` raises OSError."""
    folder, owner = "", os.getpid()

    def make(place: str) -> None:
        nonlocal folder
        leftovers.release(folder)
        folder = os.path.join(os.path.abspath(place), f"ptxc-{os.urandom(8).hex()}")
        leftovers.hold(folder)
        os.mkdir(folder, 0o700)

    try:
        make(inside) if inside else _somewhere(make)
        yield folder
    finally:
        if folder and os.getpid() == owner:
            janitor.remove_folder(folder)
            leftovers.release(folder)


def scratch_file() -> IO[bytes]:
    return _somewhere(lambda place: tempfile.TemporaryFile(dir=place))


def _somewhere(make: Callable[[str], _Made]) -> _Made:
    with forks.held_off:  # tempfile has a lock of its own
        try:
            return make(tempfile.gettempdir())
        except OSError as error:
            with contextlib.suppress(OSError):
                return make(_IN_MEMORY)
            raise ToolchainError(f"cannot make a temporary file: {error}; TMPDIR chooses another folder") from None
