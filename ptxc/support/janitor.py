"""The janitor: a process that outlives ptxc's by a moment, to end its tools and remove its scratch folders.

No handler runs in a process that is killed, but its pipes always close. Each message on the janitor's pipe is `+` or
`-`, then a process group's number or an absolute path, then a NUL. It imports nothing of ptxc, so as to start quickly.
"""

import contextlib
import os
import signal
import sys
import time

_REMOVAL_ATTEMPTS = 20


def kill_group(leader: int) -> None:
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def remove_folder(folder: str) -> None:
    """A tool that is still dying may add a file to it."""
    import shutil

    for _ in range(_REMOVAL_ATTEMPTS):
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.exists(folder):
            return
        time.sleep(0.05)


def serve() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):  # they may be sent to every process of a service
        signal.signal(number, signal.SIG_IGN)
    held: set[bytes] = set()
    unfinished = b""
    while piece := os.read(0, 1 << 16):
        *messages, unfinished = (unfinished + piece).split(b"\0")
        for message in messages:
            (held.add if message.startswith(b"+") else held.discard)(message[1:])
    groups = set(filter(bytes.isdigit, held))
    for leader in groups:
        kill_group(int(leader))
    for folder in held - groups:
        remove_folder(os.fsdecode(folder))
