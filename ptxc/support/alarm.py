"""Interrupts Python code that runs past its time, wherever it is, as Ctrl-C would, but with no signal."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable
from typing import TypeVar

_Result = TypeVar("_Result")


class Overdue(BaseException):
    """Not an Exception, so that no handler on its way takes it for its own."""


def call_within(seconds: float, work: Callable[[], _Result], is_wanted: Callable[[], bool]) -> _Result:
    """Raises Overdue, unless the alarm is no longer wanted by then. A call into C is not cut short."""
    thread = ctypes.c_ulong(threading.get_ident())

    def ring() -> None:
        if is_wanted():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Overdue))

    timer = threading.Timer(seconds, ring)
    timer.daemon = True
    try:
        timer.start()
        return work()
    finally:
        timer.cancel()
        if timer.is_alive():
            timer.join()  # if it is ringing, that lands here and not in the caller
