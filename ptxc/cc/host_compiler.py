"""The compiler for C and C++ files and for linking: the machine's, or the bundled one where it has none."""

from __future__ import annotations

import os
import re
import shutil
from typing import NamedTuple

from ptxc.cc.request import Request
from ptxc.cuda.clang.library import GLIBC_VERSION, bundled_library_arguments
from ptxc.errors import ToolchainError
from ptxc.support import processes
from ptxc.support.toolchain import clang_command, zig_command, zig_folder

TRIPLE = "x86_64-unknown-linux-gnu"
_NAMES = ("g++", "c++", "clang++")
_CXX_NAMES = {"gcc": "g++", "cc": "c++", "clang": "clang++"}
_SEARCH_LIST = re.compile(r"^#include <\.\.\.> search starts here:\n(.*?)^End of search list", re.MULTILINE | re.DOTALL)
_MOVES_HEADERS = ("--sysroot=", "-stdlib=", "--gcc-toolchain=", "-nostdinc")


class HostCompiler(NamedTuple):
    program: str | None  # None for the bundled one

    @property
    def compiler(self) -> list[str]:
        if self.program:
            return [self.program]
        return [*clang_command(), f"--target={TRIPLE}", "-nostdinc", "-fPIE", *bundled_library_arguments()]

    @property
    def linker(self) -> list[str]:
        if self.program:
            return [self.program]
        # Without -O2, zig would link its libraries' debugging builds.
        return [*zig_command("c++"), "-target", f"x86_64-linux-gnu.{GLIBC_VERSION}", "-O2"]

    def system_headers(self, flags: list[str]) -> tuple[str, ...]:
        """The folders that it searches, for the bundled clang. None of them means the bundled libraries."""
        if not self.program:
            return ()
        moving = [flag for flag in flags if flag.startswith(_MOVES_HEADERS)]
        command = [self.program, *moving, "-E", "-v", "-x", "c++", os.devnull]
        finished = processes.run(command, timeout=None, environment={**os.environ, "LC_ALL": "C"})
        if finished.status or not (listed := _SEARCH_LIST.search(finished.messages)):
            raise ToolchainError(f"`{self.program}` does not work as a C++ compiler:\n{finished.messages[-500:]}")
        folders = [os.path.abspath(line.strip()) for line in listed[1].splitlines()]
        # A compiler's own headers are written for its built-ins. clang's take their place, and leave it omp.h.
        own = [folder for folder in folders if os.path.exists(os.path.join(folder, "stdarg.h"))][:1]
        clangs = os.path.join(zig_folder(), "lib", "include")
        return (*(clangs if folder in own else folder for folder in folders), *own)


def find_host_compiler(request: Request) -> HostCompiler:
    chosen = request.command.last("compiler-bindir") or os.environ.get("NVCC_CCBIN")
    if not chosen:
        return HostCompiler(next(filter(None, map(shutil.which, _NAMES)), None))
    if os.path.isdir(chosen):
        candidates = [os.path.join(chosen, name) for name in _NAMES]
    else:  # a C compiler's name stands for its family, as it does for nvcc
        candidates = [re.sub(r"\b(gcc|cc|clang)(?=(?:-[\d.]+)?$)", lambda name: _CXX_NAMES[name[0]], chosen), chosen]
    if program := next(filter(None, map(shutil.which, candidates)), None):
        return HostCompiler(program)
    raise ToolchainError(f"the host compiler `{chosen}`, which `-ccbin` or NVCC_CCBIN names, was not found")
