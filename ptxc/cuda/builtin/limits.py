"""Bounds on what a short source can expand into.

Passing one ends the whole translation, where a `Refusal` would end only one function's. clang's bounds are wider, so
`auto` still turns to it.
"""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator

from ptxc.diagnostics import Span
from ptxc.diagnostics.catalog import inputs
from ptxc.errors import CompileError, refuse

MOST_INSTANCES = 4096
MOST_REPEATS = 50_000
MOST_TYPE_PARTS = 4000
DEEPEST_TYPE = 128
EXPANDED_CHARACTERS = 1 << 20  # what macros may add to one line
_EXTRA_FRAMES = 4000


def exceeded(message: str, span: Span | None) -> CompileError:
    advice = "look for a recursion that doubles at each step, or use `--frontend clang`"
    return refuse(inputs.TOO_LARGE, message, span, help=advice)


@contextlib.contextmanager
def deeper_stack() -> Iterator[None]:
    """Python's usual limit is met by a polynomial of degree 150, or by 50 constants that each use the one before."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(usual + _EXTRA_FRAMES)
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)
