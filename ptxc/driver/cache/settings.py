"""The environment variables that move the cache and bound it. They are read at each compilation."""

from __future__ import annotations

import os

from ptxc.errors import UsageError
from ptxc.support.files import cache_folder

NVCC_SETTINGS = ("NVCC_", "CPATH", "CPLUS_INCLUDE_PATH")  # the starts of those that change what nvcc makes
_SIZE = "PTXC_CACHE_SIZE"
_DEFAULT_SIZE = "1G"
_UNITS = {"K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40}


def folder() -> str:
    return os.path.join(cache_folder(), "compiled")


def size_limit() -> int:
    """In bytes, of the compiled code on disk."""
    chosen = os.environ.get(_SIZE) or _DEFAULT_SIZE
    text = chosen.strip().upper().removesuffix("B").removesuffix("I")
    number, unit = (text[:-1], _UNITS[text[-1]]) if text[-1:] in _UNITS else (text, 1)
    if not number.strip().replace(".", "", 1).isdecimal() or len(number) > 20:
        raise UsageError(f"{_SIZE} is a size such as 500M or 2G, not {chosen!r}")
    return int(float(number) * unit)
