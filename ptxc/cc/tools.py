"""Runs the host's compiler, linker or archiver, whose messages are the user's to read."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from ptxc.cc.host_compiler import TRIPLE
from ptxc.cc.request import Request
from ptxc.errors import Error, InternalError
from ptxc.native.build import NATIVE
from ptxc.support import processes
from ptxc.support.files import cache_folder
from ptxc.support.toolchain import clang_command, zig_folder


def run_tool(command: Sequence[str], request: Request, advice: str = "") -> bytes:
    """Returns its standard output. `advice` joins the error if it fails."""
    if not request.show(command):
        return b""
    environment = {"ZIG_GLOBAL_CACHE_DIR": os.path.join(cache_folder(), "zig"), **os.environ}
    finished = processes.run(command, timeout=None, environment=environment)
    print(finished.messages, end="", file=sys.stderr, flush=True)
    if finished.status:
        raise Error(f"`{os.path.basename(command[0])}` failed with status {finished.status}{advice}")
    return finished.output


def compile_own_c(name: str, flags: Sequence[str]) -> bytes:
    """A file below `native/` that needs no C library, to an object or whatever else `flags` ask for."""
    headers = ["-nostdinc", "-isystem", os.path.join(zig_folder(), "lib", "include")]
    fixed = [f"--target={TRIPLE}", "-ffreestanding", "-std=c23", "-O2", "-fPIC", "-Wall", "-Wextra", "-Werror", "-c"]
    command = [*clang_command(), *headers, *fixed, *flags, str(NATIVE / name), "-o", "-"]
    finished = processes.run(command, timeout=None)
    if finished.status:
        raise InternalError(f"the bundled clang failed on {name}:\n{finished.messages[-2000:]}")
    return finished.output
