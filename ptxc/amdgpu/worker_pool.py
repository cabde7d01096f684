"""LLVM workers, started as needed and kept for the next compilation. Safe from threads and across a fork.

They are plain subprocesses: `multiprocessing` would run the user's main module again.
"""

from __future__ import annotations

import atexit
import contextlib
import importlib.util
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import Any

from ptxc.amdgpu import worker
from ptxc.errors import InternalError, ToolchainError
from ptxc.job import Job
from ptxc.support import processes
from ptxc.targets import Target

# LLVM never gives all its memory back, so a worker retires after this much text.
_LIFETIME_CHARACTERS = 16 * 2**20
_CHARACTERS_CHARGED_PER_REQUEST = 20_000
_MOST_IDLE = 8
_LOG_BYTES_SHOWN = 2000
_Request = tuple[str, dict[str, Any], int, str, tuple[str, ...]]  # the arguments of `worker.generate`


class LlvmFailure(InternalError):
    """LLVM rejected a module, or ended its process."""


class _Worker:
    def __init__(self) -> None:
        spec = importlib.util.find_spec("llvmlite")
        if spec is None or spec.origin is None:
            raise ToolchainError("the `llvmlite` package, which holds LLVM, is missing: reinstall ptxc")
        command = [sys.executable, "-S", "-P", worker.__file__, os.path.dirname(os.path.dirname(spec.origin))]
        self.log = processes.scratch_file()
        try:
            # In a session of its own, so that Ctrl-C at a terminal reaches only the caller, which then decides.
            self.process = processes.start(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self.log,
                start_new_session=True,
            )
        except OSError as error:
            self.log.close()
            raise ToolchainError(f"cannot start the LLVM worker with `{sys.executable}`: {error}") from None
        self.characters = 0

    def ask(self, request: _Request) -> tuple[bytes, str, float]:
        assert self.process.stdin and self.process.stdout
        self.characters += len(request[0]) + _CHARACTERS_CHARGED_PER_REQUEST
        worker.send(self.process.stdin, request)
        output, error, seconds, is_spent = worker.receive(self.process.stdout)
        if is_spent:
            self.characters = _LIFETIME_CHARACTERS
        return output, error, seconds

    def last_words(self) -> str:
        status = self.process.wait()
        self.log.seek(max(self.log.seek(0, os.SEEK_END) - _LOG_BYTES_SHOWN, 0))
        return self.log.read().decode(errors="replace").strip() or f"it ended with status {status}"

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.close_files()

    def close_files(self) -> None:
        for file in (self.process.stdin, self.process.stdout, self.log):
            if file:
                file.close()


class _Pool:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.idle: list[_Worker] = []
        self.all: set[_Worker] = set()

    def take(self) -> _Worker:
        while True:
            with self.lock:
                if not self.idle:
                    self.all.add(started := _Worker())
                    return started
                taken = self.idle.pop()
            if taken.process.poll() is None:  # writing to a dead one would end a host that does not ignore SIGPIPE
                return taken
            self.discard(taken)

    def give_back(self, returned: _Worker) -> None:
        with self.lock:
            if returned.characters < _LIFETIME_CHARACTERS and len(self.idle) < _MOST_IDLE:
                self.idle.append(returned)
                return
        self.discard(returned)

    def discard(self, unwanted: _Worker) -> None:
        self.all.discard(unwanted)
        unwanted.stop()


_pool = _Pool()


@atexit.register
def stop_workers() -> None:
    _pool.idle.clear()
    for running in list(_pool.all):
        _pool.discard(running)


def _forget_parents_workers() -> None:
    global _pool
    for inherited in _pool.all:
        inherited.process.returncode = 0  # not our child, so Popen must not wait for it or warn about it
        inherited.close_files()
    _pool = _Pool()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parents_workers)


def warm_up(count: int = 1) -> None:
    """Start workers without waiting for them, so that they load LLVM while the front end runs."""
    for started in [_pool.take() for _ in range(count)]:
        _pool.give_back(started)


class Requests:
    """One compilation's use of the pool. `cancel` stops whatever its threads are waiting for."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._busy: set[_Worker] = set()
        self._cancelled = False
        self.llvm_seconds = 0.0

    def cancel(self) -> None:
        self._cancelled = True
        for busy in list(self._busy):
            busy.process.kill()

    def generate(self, text: str, target: Target, level: int, output: str, without: tuple[str, ...] = ()) -> bytes:
        request = text, target._asdict(), level, output, without
        try:
            return self._attempt(request)
        except _Killed:  # from outside, perhaps while it was idle
            try:
                return self._attempt(request)
            except _Killed as again:
                raise LlvmFailure(f"the LLVM worker was killed, perhaps for lack of memory: {again}") from None

    def _attempt(self, request: _Request) -> bytes:
        with self._worker() as busy:
            try:
                result, error, seconds = busy.ask(request)
            except (EOFError, OSError):
                raise self._death_of(busy) from None
        self.llvm_seconds += seconds
        if error:
            raise LlvmFailure(f"LLVM rejected the code that ptxc made: {error}")
        return result

    def _death_of(self, dead: _Worker) -> Exception:
        words = dead.last_words()
        self._job.time_left()
        if "ImportError" in words or "OSError" in words or "ModuleNotFoundError" in words:
            return ToolchainError(f"the LLVM worker cannot load llvmlite: {words.splitlines()[-1]}")
        if dead.process.returncode in _OUTSIDE_SIGNALS and not self._cancelled:
            return _Killed(words)
        return LlvmFailure(f"LLVM stopped: {words}")

    @contextlib.contextmanager
    def _worker(self) -> Iterator[_Worker]:
        seconds = self._job.time_left()
        pool = _pool
        busy = pool.take()
        alarm = threading.Timer(seconds + 0.001, busy.process.kill) if seconds else None
        try:
            self._busy.add(busy)
            if self._cancelled:
                raise LlvmFailure("the compilation was cancelled")
            if alarm:
                alarm.daemon = True
                alarm.start()
            yield busy
        except BaseException:  # Ctrl-C too: the worker is in the middle of something
            pool.discard(busy)
            raise
        finally:
            self._busy.discard(busy)
            if alarm:
                alarm.cancel()
        pool.give_back(busy)


class _Killed(Exception):
    pass


_OUTSIDE_SIGNALS = (-1, -2, -9, -15)  # SIGHUP, SIGINT, SIGKILL and SIGTERM, as Popen reports them
