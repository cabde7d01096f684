"""One line on a terminal that says what a long compilation is doing. A short one shows nothing, and loads nothing."""

from __future__ import annotations

import sys
import threading
import time

_QUIET_SECONDS = 1.0
_REFRESH_SECONDS = 0.25


class StageLine:
    def __init__(self) -> None:
        self._stage = "starting"
        self._finished = threading.Event()
        self._thread = threading.Thread(target=self._draw, daemon=True) if sys.stderr.isatty() else None

    def show(self, stage: str) -> None:
        self._stage = stage

    def __enter__(self) -> None:
        if self._thread:
            self._thread.start()

    def __exit__(self, *exception: object) -> None:
        self._finished.set()
        if self._thread:
            self._thread.join()

    def _draw(self) -> None:
        start, width, pause = time.monotonic(), 0, _QUIET_SECONDS
        while not self._finished.wait(pause):
            line = f"compiling: {self._stage} ({time.monotonic() - start:.0f} s)"
            width, pause = max(width, len(line)), _REFRESH_SECONDS
            print(f"\r{line:<{width}}", end="", file=sys.stderr, flush=True)
        if width:
            print(f"\r{'':<{width}}\r", end="", file=sys.stderr, flush=True)
