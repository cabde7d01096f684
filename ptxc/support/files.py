"""Paths, writing files so that a reader never sees half of one, and where ptxc keeps its own."""

from __future__ import annotations

import contextlib
import os
import stat
import sys

from ptxc.errors import UsageError

_MOST_LINKS = 40
_ON, _OFF = ("", "1", "on", "true", "yes"), ("0", "off", "false", "no")


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace the file whole, or leave it as it was. Raises OSError."""
    if (descriptor := descriptor_of(path)) is not None:  # opening it afresh would empty the file behind `>> log`
        with open(descriptor, "wb", closefd=False) as file:
            file.write(data)
        return
    try:
        mode: int | None = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
    # /dev/null or a pipe must not be replaced, and `folder/` must not become a file.
    if (mode is not None and not stat.S_ISREG(mode)) or not os.path.basename(path):
        with open(path, "wb") as file:
            file.write(data)
        return
    target = os.path.realpath(path)
    scratch = os.path.join(os.path.dirname(target), f".ptxc-{os.urandom(6).hex()}.tmp")
    try:
        with open(scratch, "xb") as file:
            file.write(data)
        if mode is not None:
            os.chmod(scratch, stat.S_IMODE(mode))
        os.replace(scratch, target)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(scratch)
        raise


def descriptor_of(path: str | os.PathLike[str]) -> int | None:
    """The open file of this process that a path such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def normalised(path: str) -> str:
    """`os.path.normpath`, unless that names another file, as it does where `..` follows a link to a folder."""
    short = os.path.normpath(path)
    if os.pardir in path and (real := os.path.realpath(path)) != os.path.realpath(short):
        return real
    return short


def absolute(path: str) -> str:
    return os.path.abspath(normalised(path))


def cache_is_on() -> bool:
    chosen = os.environ.get("PTXC_CACHE", "")
    if (word := chosen.strip().lower()) not in _ON + _OFF:
        raise UsageError(f"PTXC_CACHE is `on` or `off`, not {chosen!r}; PTXC_CACHE_DIR moves the cache")
    return word in _ON


def cache_folder() -> str:
    """The folder for everything that can be made again. It may not exist, or be writable."""
    if chosen := os.environ.get("PTXC_CACHE_DIR"):
        return os.path.expanduser(chosen)
    # Where platformdirs would put it. Importing that takes three times as long as all of a cache hit may.
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local"), "ptxc", "Cache")
    if os.path.isabs(standard := os.environ.get("XDG_CACHE_HOME", "")):
        return os.path.join(standard, "ptxc")
    home = os.path.expanduser("~")
    below = "Library/Caches/ptxc" if sys.platform == "darwin" else ".cache/ptxc"
    return os.path.join(home if os.path.isabs(home) else os.devnull, below)  # a container's user may have no home
