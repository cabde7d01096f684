"""Where CCCL is: NVIDIA's open-source CUB, Thrust and libcu++, which the `cuda-cccl` package holds."""

from __future__ import annotations

import functools
import os
import sys

from ptxc.cuda import INCLUDE_FOLDER
from ptxc.support.stamps import Stamp, stamp

# Each of these headers includes the real one of its name, and adapts it.
FOR_ANY_COPY = os.path.join(INCLUDE_FOLDER, "cccl", "any_copy")  # so it stands before the user's folders
FOR_OUR_COPY = os.path.join(INCLUDE_FOLDER, "cccl", "our_copy")
HEADERS = ("cub/", "thrust/", "cuda/", "nv/")
FIRST_HEADER = "__cccl/compiler.h"  # all others include it
PRECOMPILED_SUFFIX = "-cccl.pch"
_IN_PACKAGE = ("cuda", "cccl", "headers", "include")
_PACKAGE = "cuda_cccl-"


@functools.cache
def folders() -> tuple[str, ...]:
    """The package's headers, where it is installed. Importing it would look for a CUDA toolkit, and takes long."""
    places = (os.path.abspath(os.path.join(entry, *_IN_PACKAGE)) for entry in sys.path)
    return next(((place,) for place in places if os.path.isdir(place)), ())


def include_path() -> tuple[str, ...]:
    """To follow the user's folders, so that a copy of their own wins."""
    return (FOR_OUR_COPY, *folders()) if folders() else ()


@functools.cache
def release() -> tuple[Stamp, ...]:
    """For the keys of what is made from the headers. The package's version is in the name of its `.dist-info`."""
    sites = (folder.removesuffix(os.path.join(*_IN_PACKAGE)) for folder in folders())
    return tuple(stamp(site + name) for site in sites for name in sorted(os.listdir(site)) if name.startswith(_PACKAGE))
