"""Finds and loads HIP's runtime library."""

from __future__ import annotations

import ctypes
import importlib
import os
import sys
from collections.abc import Iterator

from ptxc.errors import NoDeviceError

LIBRARY_SETTING = "PTXC_HIP_LIBRARY"
_ON_WINDOWS = os.name == "nt"
# A runtime-only install has no unversioned name.
_NAMES = (
    ("amdhip64_7.dll", "amdhip64_6.dll", "amdhip64.dll")
    if _ON_WINDOWS
    else ("libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6")
)
_INSTALL = "AMD's graphics driver or the HIP SDK" if _ON_WINDOWS else "ROCm 6.0 or later"


def load_library() -> ctypes.CDLL:
    chosen = os.environ.get(LIBRARY_SETTING)
    broken = []
    for candidate in [chosen] if chosen else _candidates():
        try:
            return ctypes.CDLL(candidate)
        except OSError as error:
            if chosen or os.path.isabs(candidate):
                broken.append(f"{candidate}: {str(error).removeprefix(candidate + ': ')}")
    if broken:
        origin = f", which {LIBRARY_SETTING} names," if chosen else ""
        clashes = "libstdc++" in broken[0]
        advice = ". Put its folder on LD_LIBRARY_PATH, so that its own C++ library loads first" if clashes else ""
        raise NoDeviceError(f"ROCm's HIP library{origin} cannot be loaded: {broken[0]}{advice}")
    raise NoDeviceError(
        f"ROCm is not installed: its HIP library ({_NAMES[0]}) was not found. Install {_INSTALL}, "
        f"or set ROCM_PATH to its folder or {LIBRARY_SETTING} to the library"
    )


def _candidates() -> Iterator[str]:
    yield from _already_loaded()
    for variable in ("ROCM_PATH", "ROCM_HOME", "HIP_PATH"):
        yield from _under(os.environ.get(variable))
    yield from _from_wheels()
    yield from _under(sys.prefix)  # conda's
    yield from _under(None if _ON_WINDOWS else "/opt/rocm")
    yield from _NAMES


def _already_loaded() -> list[str]:
    """PyTorch ships a copy of its own, and its streams and memory mean something only to that copy."""
    try:
        with open("/proc/self/maps", errors="surrogateescape") as maps:
            paths = [line.rstrip("\n").split(maxsplit=5)[-1] for line in maps if "libamdhip64" in line]
    except OSError:
        return []
    return [path for path in paths if os.path.basename(path).startswith("libamdhip64")][:1]


def _under(prefix: str | None) -> list[str]:
    if not prefix:
        return []
    paths = [os.path.join(prefix, folder, name) for folder in ("lib", "lib64", "bin") for name in _NAMES]
    return [os.path.abspath(path) for path in paths if os.path.exists(path)]


def _from_wheels() -> list[str]:
    try:
        return [str(path) for path in importlib.import_module("rocm_sdk").find_libraries("amdhip64")]
    except (ImportError, OSError):
        return []
