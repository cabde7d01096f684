"""Tells the janitor what would be left over if this process ended now."""

from __future__ import annotations

import atexit
import contextlib
import os
import subprocess
import sys

from ptxc.errors import ToolchainError
from ptxc.support import forks, janitor

# By its folder, which may be inside a bundle's zip file.
_START = "import sys; sys.path = [*filter(None, sys.path), sys.argv[1]]; import janitor; janitor.serve()"
_janitor: subprocess.Popen[bytes] | None = None
_held: set[bytes] = set()


def hold(leftover: int | str) -> None:
    """A process group's leader, or the absolute path of a folder."""
    with forks.held_off:
        start_janitor()
        _held.add(name := os.fsencode(str(leftover)))
        _tell(b"+" + name)


def release(leftover: int | str) -> None:
    with forks.held_off:
        if (name := os.fsencode(str(leftover))) in _held:
            _held.remove(name)
            _tell(b"-" + name)


def start_janitor() -> None:
    global _janitor
    with forks.held_off:
        if _janitor and _janitor.poll() is None:
            return
        _forget_janitor()
        try:
            _janitor = subprocess.Popen(
                [sys.executable, "-S", "-B", "-c", _START, os.path.dirname(janitor.__file__)],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        except OSError as error:
            raise ToolchainError(f"cannot start a process with `{sys.executable}`: {error}") from None
        for name in _held:
            _tell(b"+" + name)


def _tell(message: bytes) -> None:
    if _janitor and _janitor.stdin and _janitor.poll() is None:  # a dead one's pipe would send the host SIGPIPE
        with contextlib.suppress(OSError):
            _janitor.stdin.write(message + b"\0")


def _forget_janitor() -> None:
    global _janitor
    forgotten, _janitor = _janitor, None
    if forgotten and forgotten.stdin:
        forgotten.stdin.close()


@atexit.register
def _stop_janitor() -> None:
    with forks.held_off:
        if running := _janitor:
            if not _held:
                running.kill()  # which is quicker
            _forget_janitor()
            running.wait()


@forks.in_child
def _leave_the_parents_janitor() -> None:
    if _janitor:
        _janitor.returncode = 0  # not our child, so Popen must not wait for it or warn about it
    _forget_janitor()
    _held.clear()
