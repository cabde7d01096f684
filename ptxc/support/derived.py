"""A place for what is slow to derive from ptxc's own files: parser tables, and its preprocessed headers.

Such things are kept as Python keeps bytecode: in `__pycache__`, or else in the user's cache folder, or else not at all.
They depend on no user input, so switching the compilation cache off leaves them alone.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import sys
from collections.abc import Callable, Iterator

from ptxc.support.files import cache_folder, write_atomically

_HERE = os.path.dirname(__file__)
_DIGEST_BYTES = 32


def folders() -> Iterator[str]:
    yield os.path.join(_HERE, "__pycache__")
    yield os.path.join(cache_folder(), "derived")


def derived(name: str, key: str, build: Callable[[], bytes]) -> bytes:
    """What `build` returns, from disk if it was stored for the same `key`, which must cover all that it depends on."""
    file_name = f"{name}-{hashlib.sha256(f'{sys.version} {key}'.encode()).hexdigest()[:24]}.bin"
    for folder in folders():
        with contextlib.suppress(OSError), open(os.path.join(folder, file_name), "rb") as file:
            digest, data = file.read(_DIGEST_BYTES), file.read()
            if hashlib.sha256(data).digest() == digest:
                return data
    data = build()
    for folder in folders():
        with contextlib.suppress(OSError):
            os.makedirs(folder, exist_ok=True)
            write_atomically(os.path.join(folder, file_name), hashlib.sha256(data).digest() + data)
            break
    return data
