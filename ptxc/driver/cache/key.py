"""The digest of everything that decides a compilation's result and is known before it starts."""

from __future__ import annotations

import functools
import importlib.util
import os
import sys
import time
from collections.abc import Iterator

import ptxc.version
from ptxc.cuda.own_headers import HEADER_FOLDERS, header_stamps
from ptxc.driver.cache.digest import digest
from ptxc.driver.cache.settings import NVCC_SETTINGS
from ptxc.driver.inputs import Inputs
from ptxc.options import Options
from ptxc.support.files import absolute
from ptxc.support.stamps import Stamp, stamp, stamps_below

_PACKAGE = os.path.dirname(os.path.abspath(ptxc.version.__file__))
_NO_PART_IN_COMPILING = {
    os.path.join(_PACKAGE, name) for name in ("cli", "conformance", "porting", "reports", "runtime", "sim")
}
_TOOLS = ("lark", "llvmlite", "ziglang")
# Every other setting of ours counts, so that a new one is safe without being listed.
_HARMLESS_SETTINGS = ("PTXC_CACHE", "PTXC_DEVICE", "PTXC_HIP_", "PTXC_CUDA_LIBRARY", "PTXC_OBJDUMP", "PTXC_TRACEBACK")
_IMPORTED_AT = time.time_ns()


def compilation_key(inputs: Inputs, options: Options) -> str:
    ptx, cuda = inputs.ptx, inputs.cuda
    uses_nvcc = bool(cuda) and options.frontend == "nvcc"
    sources = [[(source.name, _digest(source.text)) for source in language] for language in (ptx, cuda)]
    # Headers beside a source are checked by their relative paths. These are recorded by absolute ones.
    folders = [*options.include_dirs, *([os.curdir] if uses_nvcc else [])] if cuda else []
    tools = [_installation(), _chosen_linker(), _nvidia_compiler() if uses_nvcc else None]
    return _digest(repr((sources, options, list(map(absolute, folders)), tools, _settings(uses_nvcc))))


def _digest(text: str) -> str:
    return digest(text.encode(errors="surrogatepass")).hex()


def _settings(uses_nvcc: bool) -> list[tuple[str, str]]:
    prefixes = ("PTXC_", *(NVCC_SETTINGS if uses_nvcc else ()))
    names = [name for name in os.environ if name.startswith(prefixes) and not name.startswith(_HARMLESS_SETTINGS)]
    return [(name, os.environ[name]) for name in sorted(names)]


@functools.cache
def _installation() -> str:
    """Changes with any of ptxc's own files, with Python, and with the release of a tool."""
    own = [*sorted(stamps_below(_PACKAGE, {*_NO_PART_IN_COMPILING, *HEADER_FOLDERS})), *header_stamps()]
    # This process may have loaded such a file before the edit, so it must share results with no other.
    edited_since_import = any(_IMPORTED_AT < modified <= time.time_ns() for _, _, modified in own)
    return _digest(repr((sys.version, own, list(_tools()), edited_since_import and _IMPORTED_AT)))


def _tools() -> Iterator[object]:
    """Without importing them. Their versions are in the names of their `.dist-info` folders."""
    origins = [spec.origin for spec in map(importlib.util.find_spec, _TOOLS) if spec and spec.origin]
    yield from map(stamp, origins)
    for site in sorted({os.path.dirname(os.path.dirname(origin)) for origin in origins}):
        if os.path.isdir(site):
            yield sorted(name for name in os.listdir(site) if name.partition("-")[0] in _TOOLS)


def _chosen_linker() -> Stamp | None:
    chosen = os.environ.get("PTXC_LLD")
    if not chosen:
        return None
    import shutil

    return stamp(shutil.which(chosen) or chosen)


def _nvidia_compiler() -> list[Stamp]:
    import shutil

    from ptxc.cuda.nvidia.nvcc import find_compiler

    return list(map(stamp, [*find_compiler().command, shutil.which("gcc") or ""]))  # gcc preprocesses for it
