"""Lets one thread at a time into a back end, and gives resources back when their owners are collected."""

from __future__ import annotations

import collections
import contextlib
import os
import weakref
from collections.abc import Callable

from ptxc.errors import DeviceError
from ptxc.runtime.backend import Backend
from ptxc.support import forks


class BackendLock:
    """`with lock as backend:` around every call that is more than a wait."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._lock = forks.new_plain_lock()  # a simulator may be used after a fork
        self._releases: collections.deque[Callable[[], None]] = collections.deque()
        self._process = os.getpid()

    def __enter__(self) -> Backend:
        if self._is_inherited():
            raise DeviceError(
                f"{self._backend.info.id} was opened before a fork, and a GPU driver does not survive one: "
                'start worker processes with multiprocessing\'s "spawn" method'
            )
        self._lock.acquire()
        return self._backend

    def __exit__(self, *exception: object) -> None:
        self._lock.release()
        self._run_releases()

    def release_with(self, owner: object, release: Callable[[], None]) -> weakref.finalize[..., object]:
        """Arrange for `release` to run once: when `owner` is collected, or when the result is called."""
        finalizer = weakref.finalize(owner, self._release_soon, release)
        finalizer.atexit = False  # the driver may be gone by then, and the process's end frees everything anyway
        return finalizer

    def _release_soon(self, release: Callable[[], None]) -> None:
        # The collector can run in the middle of a call into the back end, even on the same thread.
        if not self._is_inherited():
            self._releases.append(release)
            self._run_releases()

    def _run_releases(self) -> None:
        while self._releases and self._lock.acquire(blocking=False):
            try:
                # After a fault every call fails, this one too; the fault itself is raised where the caller waits.
                with contextlib.suppress(DeviceError, IndexError):
                    self._releases.popleft()()
            finally:
                self._lock.release()

    def _is_inherited(self) -> bool:
        return os.getpid() != self._process and not self._backend.info.simulated
