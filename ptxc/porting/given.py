"""The paths that a check was given. Its reports may quote those, and nothing else."""

from __future__ import annotations

import os
from collections.abc import Iterable


class Given:
    def __init__(self, paths: Iterable[str] = ()) -> None:
        self._real = set(map(os.path.realpath, paths))

    def add(self, path: str) -> None:
        self._real.add(os.path.realpath(path))

    def __contains__(self, path: str) -> bool:
        """Whether it is one of them or lies below one, once every link is followed."""
        path = os.path.realpath(path)
        while path not in self._real and path != os.path.dirname(path):
            path = os.path.dirname(path)
        return path in self._real
