"""Runs the bundled clang on one source, under limits of time and memory.

It calls `-cc1`, the compiler proper. The driver above it would search the machine for a CUDA toolkit and a C library.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from ptxc.cuda import INCLUDE_PATH, STUBS_FOLDER, cccl, holds_toolkit_headers
from ptxc.cuda.clang.expansion_limits import ExpansionMonitor
from ptxc.cuda.clang.included_files import IncludedFiles
from ptxc.cuda.clang.library import machine_headers
from ptxc.cuda.clang.messages import (
    DamagedHeader,
    Message,
    crash_error,
    out_of_memory,
    parse_messages,
    read_messages,
    side_overloads,
    user_path,
)
from ptxc.cuda.clang.process import Input, execute, memory_limit
from ptxc.diagnostics import Source
from ptxc.errors import CompileError
from ptxc.job import Job
from ptxc.options import Options
from ptxc.support import processes
from ptxc.support.files import absolute
from ptxc.support.source_text import encode

__all__ = ["LANGUAGE", "run_clang", "user_path"]

PTX_VERSION = ("-target-feature", "+ptx88")
# Host code is read as it would be on x86-64 Linux, whatever the machine, so that a source means one thing everywhere.
LANGUAGE = (
    *("-x", "cuda", "-fcuda-is-device", "-aux-triple", "x86_64-unknown-linux-gnu"),
    *(*PTX_VERSION, "-fgnuc-version=4.2.1", "-fcxx-exceptions", "-fexceptions"),
    *("-fno-threadsafe-statics", "-fcuda-allow-variadic-functions"),
)
_COMMON = (
    *("-cc1", "-triple", "nvptx64-nvidia-cuda", "-nostdsysteminc", "-nobuiltininc", "-disable-free"),
    *("-Wno-everything", "-ferror-limit", "20", "-fno-caret-diagnostics", "-fno-diagnostics-show-option"),
    *("-fno-diagnostics-fixit-info", "-fdiagnostics-print-source-range-info"),
)
_SYSTEM_FOLDERS = ("/usr/include",)  # its C library must not come before ours
_ABOUT_HEADER = re.compile(r"PCH file|AST file|precompiled (?:header|file)")


class Reading(NamedTuple):
    output: str  # empty after an error
    messages: list[Message]


def run_clang(arguments: Sequence[str], source: Source, job: Job, preprocessed: str | None = None) -> str:
    """What clang writes for this source: PTX, with `-E` the preprocessed text, or with `-emit-llvm` LLVM's.

    The user's files that it included join `job.dependencies`, even if it fails. Text that is already `preprocessed`
    is read in the source's place.
    """
    outcome, output = _run(arguments, source, job, preprocessed)
    if outcome.status:
        raise _failure(outcome, source)
    if overloads := side_overloads(outcome.messages, source):
        raise CompileError(overloads)
    return output


def read_with_clang(arguments: Sequence[str], source: Source, job: Job, preprocessed: str) -> Reading:
    """For a caller that acts on the errors."""
    outcome, output = _run(arguments, source, job, preprocessed)
    messages = list(read_messages(outcome.messages))
    if outcome.status and not any(message.is_error for message in messages):
        raise crash_error(outcome.status, outcome.messages, source)
    return Reading(output, messages)


def _run(
    arguments: Sequence[str], source: Source, job: Job, preprocessed: str | None
) -> tuple[processes.Finished, str]:
    action = next((word for word in arguments if word in ("-E", "-emit-llvm")), "-S")
    macros = [] if preprocessed else user_arguments(job)
    unit = [f"-cuid={job.options.program.unit}"] if job.options.program else []
    command = [*fixed_arguments(job.options), *unit, *macros, *(word for word in arguments if word != action)]
    if not preprocessed:  # after our own headers, as with nvcc
        command += [word for name in job.options.forced_includes for word in ("-include", name)]
    given = Input(preprocessed or line_directive(source.name) + source.text, source_folder(source))
    with processes.scratch_folder() as scratch:
        output = os.path.join(scratch, "output")
        included = IncludedFiles(given.folder, scratch, machine_headers(job.options))
        has_cccl = cccl.FIRST_HEADER in given.text or any(word.endswith(cccl.PRECOMPILED_SUFFIX) for word in arguments)
        while True:
            reading = [*command, *included.copy_arguments]
            monitor = ExpansionMonitor(reading, given, source, job, compiles=action != "-E")
            whole = [*reading, action, *included.list_arguments, "-o", output, "-"]
            outcome, has_cccl = _watched(whole, given, job, monitor, included, has_cccl=has_cccl)
            if not included.take_lists(outcome.messages):
                break
        job.dependencies += [] if preprocessed else included.paths  # its line markers are no files
        if outcome.was_stopped:
            raise monitor.error()
        if "-include-pch" in arguments and (outcome.status not in (0, 1) or _ABOUT_HEADER.search(outcome.messages)):
            raise DamagedHeader(outcome.messages)
        return outcome, "" if outcome.status else read_output(output)


def _watched(
    command: Sequence[str], given: Input, job: Job, monitor: ExpansionMonitor, files: IncludedFiles, *, has_cccl: bool
) -> tuple[processes.Finished, bool]:
    """A run that turns out to read CCCL starts again, under the limits for that."""
    if not has_cccl:
        outcome = execute(
            command, given, job, monitor.limit, lambda child: files.has_entered_cccl() or monitor.must_stop(child)
        )
        if not (outcome.was_stopped and files.has_entered_cccl()):
            return outcome, False
    monitor.expect_cccl()
    return execute(command, given, job, monitor.limit), True


def error_places(arguments: Sequence[str], words: str, preprocessed: str, job: Job) -> list[tuple[int, int]]:
    """The line and the column of each message that starts with these words, whatever the text's line markers say."""
    flags = ["-fsyntax-only", "-ferror-limit", "0", "-fno-diagnostics-use-presumed-location", "-"]
    command = [*fixed_arguments(job.options), *arguments, *flags]
    messages = execute(command, Input(preprocessed), job, memory_limit(preprocessed)).messages
    places = re.findall(rf"^<stdin>:(\d+):(\d+):\S* \w+: {re.escape(words)}", messages, re.MULTILINE)
    return [(int(line), int(column)) for line, column in places]


def ptx_from_llvm(llvm: str, arguments: Sequence[str], source: Source, job: Job) -> str:
    """The rest of a compilation that `-emit-llvm` stopped, from the optimiser on."""
    with processes.scratch_folder() as scratch:
        output = os.path.join(scratch, "output")
        command = [*_COMMON, *arguments, "-x", "ir", "-S", "-o", output, "-"]
        outcome = execute(command, Input(llvm), job, limit := memory_limit(llvm))
        if outcome.was_stopped:
            raise out_of_memory(limit, source)
        if outcome.status:
            raise _failure(outcome, source)
        return read_output(output)


def fixed_arguments(options: Options) -> list[str]:
    """What every run has in common, whatever the source."""
    program = options.program
    return [
        *_COMMON,
        f"-std={options.std.replace('c++', 'gnu++')}",
        *("-I", cccl.FOR_ANY_COPY),
        *(word for folder in INCLUDE_PATH if not program or folder != STUBS_FOLDER for word in ("-isystem", folder)),
        *("-D__PTXC__", "-D__CUDACC__", "-U__CUDA_ARCH__"),
        *(f"-D__CUDA_ARCH__={options.cuda_arch}", f"-D__CUDA_ARCH_LIST__={options.cuda_arch}"),
        *(["-D__PTXC_FAST_MATH__"] if options.fast_math else []),
        *("-aux-target-cpu", "x86-64"),
        *(["-D__PTXC_PROGRAM__", *program.flags] if program else []),
        *(["-D__PTXC_FLUSH__"] if options.flushes_subnormals else []),
    ]


def user_arguments(job: Job) -> list[str]:
    arguments = [f"-D{definition}" for definition in job.options.defines if definition]
    arguments += [f"-U{name}" for name in job.options.undefines]
    for folder in map(absolute, job.options.include_dirs):
        if holds_toolkit_headers(folder):
            job.log.append(f"ignored -I {folder}: it holds a CUDA toolkit's headers, which only nvcc can read")
        else:
            arguments += ["-idirafter" if folder in _SYSTEM_FOLDERS else "-I", folder]
    return arguments


def line_directive(name: str) -> str:
    return f"#line 1 {quoted(name)}\n"


def quoted(text: str) -> str:
    """As a C string."""
    return '"' + "".join(chr(b) if 32 <= b < 127 and b not in b'"\\?' else f"\\{b:03o}" for b in encode(text)) + '"'


def source_folder(source: Source) -> str | None:
    """Where the compiler runs, so that text on its standard input finds the headers beside the file."""
    folder = os.path.dirname(source.name)
    return folder if os.path.isdir(folder) else None


def read_output(path: str) -> str:
    with open(path, encoding="utf-8", errors="surrogateescape") as file:
        return file.read()


def _failure(outcome: processes.Finished, source: Source) -> Exception:
    diagnostics = parse_messages(outcome.messages, source)
    return CompileError(diagnostics) if diagnostics else crash_error(outcome.status, outcome.messages, source)
