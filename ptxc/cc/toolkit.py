"""A folder laid out as build tools expect a CUDA toolkit, and what `--version` and `-v` tell them of it."""

from __future__ import annotations

import functools
import hashlib
import os
import shlex
import sys

from ptxc.cuda import INCLUDE_PATH, STUBS_FOLDER, cccl
from ptxc.native import build
from ptxc.support import processes
from ptxc.version import CUDA_RELEASE, __version__

# CMake knows a CUDA compiler by the words in quotes, and all take the version from the last line.
VERSION_TEXT = f"""\
ptxc-nvcc {__version__}: this is ptxc, which compiles CUDA for AMD GPUs. It is not NVIDIA's compiler.
It answers to build tools that look for "nvcc: NVIDIA (R) Cuda compiler driver", and offers the language of
Cuda compilation tools, release {CUDA_RELEASE}, V{CUDA_RELEASE}.0
"""
_FOR_CLANG_ALONE = ("stubs", "bits", "cccl")  # and files with no suffix: they stand before the C++ library's own


def library_folder() -> str:
    return os.path.join(root(), "lib64")


def library_flag() -> str:
    """CMake sets no run path for a folder that the compiler searches by itself, so that is not `library_folder`."""
    return f"-L{os.path.join(root(), 'link')}"


def include_flag() -> str:
    return f"-I{os.path.join(root(), 'include')}"


def settings() -> list[str]:
    return [
        f"TOP={root()}",
        f"PATH={os.environ.get('PATH', '')}",
        f"INCLUDES={shlex.quote(include_flag())}",
        f"LIBRARIES={shlex.quote(library_flag())}",
    ]


@functools.cache
def root() -> str:
    """It holds only links and a script, and lives as long as the libraries that it links to."""
    built, headers = build.toolkit(), _headers()
    digest = hashlib.sha256(repr((sys.executable, headers)).encode()).hexdigest()[:16]
    folder = os.path.join(built, f"cuda-{digest}")
    if not os.path.isdir(folder):
        with processes.scratch_folder(inside=str(built)) as scratch:
            _lay_out(made := os.path.join(scratch, "cuda"), os.path.join(built, "lib64"), headers)
            try:
                os.rename(made, folder)
            except OSError:
                if not os.path.isdir(folder):  # or else another build was quicker
                    raise
    return folder


def _headers() -> dict[str, str]:
    """What the host compiler may include, by name."""
    found: dict[str, str] = {}
    for folder in (folder for folder in (*INCLUDE_PATH, *cccl.folders()) if folder != STUBS_FOLDER):
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.name not in _FOR_CLANG_ALONE and (entry.is_dir() or entry.name.endswith(".h")):
                found.setdefault(entry.name, entry.path)
    return found


def _lay_out(folder: str, libraries: str, headers: dict[str, str]) -> None:
    for name in ("bin", "include", "link", "nvvm/libdevice"):  # CMake knows a toolkit by the last
        os.makedirs(os.path.join(folder, name))
    os.symlink(libraries, os.path.join(folder, "lib64"))
    for name in os.listdir(libraries):
        os.symlink(os.path.join(libraries, name), os.path.join(folder, "link", name))
    for name, path in headers.items():
        os.symlink(path, os.path.join(folder, "include", name))
    with open(script := os.path.join(folder, "bin", "nvcc"), "w", encoding="utf-8") as file:
        file.write(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m ptxc.cc "$@"\n')
    os.chmod(script, 0o755)
