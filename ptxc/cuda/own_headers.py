"""The one stamp of ptxc's own headers and of CCCL, for everything that is made from them and kept."""

from __future__ import annotations

import functools
import os

from ptxc.cuda import INCLUDE_FOLDER, cccl
from ptxc.support.stamps import Stamp, stamps_below

BUILTIN_FOLDER = os.path.join(os.path.dirname(INCLUDE_FOLDER), "builtin", "include")
HEADER_FOLDERS = (INCLUDE_FOLDER, BUILTIN_FOLDER)


@functools.cache
def header_stamps() -> tuple[Stamp, ...]:
    return (*sorted(found for folder in HEADER_FOLDERS for found in stamps_below(folder)), *cccl.release())
