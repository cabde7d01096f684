"""What lets the host fork at any moment. Only the forking thread lives on in the child: others' locks stay taken."""

from __future__ import annotations

import _thread
import os
from _weakrefset import WeakSet  # weakref's own, and quicker to import
from collections.abc import Callable


def in_child(repair: Callable[[], None]) -> Callable[[], None]:
    """Run this in the child of every fork."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=repair)
    return repair


# A fork waits while a thread holds this. Hold it briefly, and import nothing meanwhile.
held_off = _thread.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=held_off.acquire,
        after_in_parent=held_off.release,
        after_in_child=held_off._at_fork_reinit,  # type: ignore[attr-defined]
    )


_locks: WeakSet[_thread.RLock | _thread.LockType] = WeakSet()


def new_lock() -> _thread.RLock:
    """A re-entrant lock that is free in the child of a fork."""
    _locks.add(lock := _thread.RLock())
    return lock


def new_plain_lock() -> _thread.LockType:
    """The same, but not re-entrant. The thread that holds it must not fork."""
    _locks.add(lock := _thread.allocate_lock())
    return lock


@in_child
def _free_locks() -> None:
    for lock in _locks:
        if lock.acquire(blocking=False):
            lock.release()
        else:
            lock._at_fork_reinit()  # type: ignore[union-attr]
