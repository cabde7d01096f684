"""How a call fails, and what the user is told."""

from __future__ import annotations

import contextlib
import os
from typing import TypeVar

from ptxc.native.hip_abi import hip

T = TypeVar("T")


class HipError(Exception):
    def __init__(self, status: int = hip.hipErrorInvalidValue) -> None:
        self.status = status


def require(condition: object, status: int = hip.hipErrorInvalidValue) -> None:
    if not condition:
        raise HipError(status)


def present(value: T | None, status: int = hip.hipErrorInvalidValue) -> T:
    if value is None:
        raise HipError(status)
    return value


def say(message: str) -> None:
    """On the program's stderr, which it may have closed."""
    with contextlib.suppress(OSError):
        os.write(2, f"ptxc: {message}\n".encode(errors="backslashreplace"))
