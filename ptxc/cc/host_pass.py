"""The host code of a CUDA source, to an object file.

clang runs twice. The first run needs nothing of the device pass, and so runs beside it; its LLVM text is then edited.
"""

from __future__ import annotations

import os
from collections.abc import Sequence

from ptxc.cc.host_flags import ClangFlags
from ptxc.cuda.clang import undefined_behaviour
from ptxc.cuda.clang.compiler import PTX_VERSION
from ptxc.cuda.clang.frontend import MANGLING, run_in_dialect
from ptxc.cuda.clang.library import library_arguments
from ptxc.cuda.clang.messages import crash_error
from ptxc.diagnostics import Source
from ptxc.job import Job
from ptxc.support import processes
from ptxc.support.source_text import encode
from ptxc.support.toolchain import clang_command
from ptxc.version import CUDA_RELEASE

_LANGUAGE = (
    *("-x", "cuda", "-U__CUDA_ARCH__", "-fcuda-allow-variadic-functions", f"-target-sdk-version={CUDA_RELEASE}"),
    *("-aux-triple", "nvptx64-nvidia-cuda", "-aux-target-cpu", "sm_90", "-aux-target-feature", PTX_VERSION[1]),
)
# g++ leaves alone much that LLVM would delete. A float that is out of range converts as the processor has it.
_TOLERANCE = tuple(flag for flag in undefined_behaviour.FLAGS if "float-cast" not in flag)
_NO_IMAGE_YET = ("-fcuda-include-gpubinary", os.devnull)


def host_llvm(source: Source, job: Job, flags: ClangFlags) -> str:
    return _compile(source, job, flags, ["-emit-llvm", "-disable-llvm-passes"])


def preprocess(source: Source, job: Job, flags: ClangFlags) -> None:
    """For the files that it reads."""
    _compile(source, job, flags, ["-E"])


def host_object(llvm: str, source: Source, job: Job, flags: ClangFlags, further: Sequence[str] = ()) -> bytes:
    command = [*clang_command(), "-cc1", *flags.host, *further, "-w", "-emit-obj", "-x", "ir", "-o", "-", "-"]
    finished = processes.run(command, timeout=None, given=encode(llvm))
    if finished.status:
        # Such as a call that ptxc lacks. Only a single run knows its place, and raises the error.
        _compile(source, job, flags, [])
        raise crash_error(finished.status, finished.messages, source)
    return finished.output


def _compile(source: Source, job: Job, flags: ClangFlags, action: Sequence[str]) -> str:
    arguments = [*flags.host, *_LANGUAGE, *_TOLERANCE, *MANGLING, *library_arguments(job.options)]
    names = ["-main-file-name", os.path.basename(source.name), f"-fdebug-compilation-dir={os.getcwd()}"]
    return run_in_dialect(source, job, arguments, ["-include", "assert.h"], [*_NO_IMAGE_YET, *names, *action])
