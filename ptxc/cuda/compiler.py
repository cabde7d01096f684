"""Runs the bundled clang on one source, under limits of time and memory.

It calls `-cc1`, the compiler proper. The driver above it would search the machine for a CUDA toolkit and a C library.
"""

from __future__ import annotations

import os
import re
import signal
import subprocess
from collections.abc import Sequence
from typing import NamedTuple

from ptxc import processes
from ptxc.cuda.messages import INCLUDE_FOLDER, DamagedHeader, crash_error, explosion_error, parse_messages, user_path
from ptxc.diagnostics import Source
from ptxc.errors import CompileError, ToolchainError, UsageError
from ptxc.job import Job
from ptxc.options import Options
from ptxc.toolchain import clang_command, zig_folder

__all__ = ["INCLUDE_FOLDER", "run_clang", "user_path"]

_COMMON = (
    *("-cc1", "-triple", "nvptx64-nvidia-cuda", "-nostdsysteminc", "-nobuiltininc", "-disable-free"),
    *("-Wno-everything", "-ferror-limit", "20", "-fno-caret-diagnostics", "-fno-diagnostics-show-option"),
    *("-fno-diagnostics-fixit-info", "-fdiagnostics-print-source-range-info"),
)
_SEARCH_PATH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")
_SYSTEM_FOLDERS = ("/usr/include",)  # its C library must not come before ours
_POLL_SECONDS = 0.1
_PREPROCESSOR_MEGABYTES = 192
_COMPILER_MEGABYTES = 1024
_BYTES_PER_SOURCE_BYTE = 200
_ABOUT_HEADER = re.compile(r"PCH file|AST file|precompiled (?:header|file)")
_MAKE_WORD = re.compile(r"(?:\\[ #]|[^\s])+")


class Outcome(NamedTuple):
    status: int
    messages: str
    exceeded_memory: bool


def run_clang(arguments: Sequence[str], source: Source, job: Job) -> str:
    """What clang writes for this source. The user's files that it included join `job.dependencies`."""
    command = [*fixed_arguments(job.options), *_user_arguments(job), *arguments]
    text = line_directive(source.name) + source.text
    base = _PREPROCESSOR_MEGABYTES if "-E" in arguments else _COMPILER_MEGABYTES
    memory = _memory_limit(base) + _BYTES_PER_SOURCE_BYTE * len(text)
    with processes.scratch_folder() as scratch:
        output, included = os.path.join(scratch, "output"), os.path.join(scratch, "included")
        command += ["-dependency-file", included, "-sys-header-deps", "-MT", "output", "-o", output, "-"]
        outcome = execute(command, job, text=text, folder=source_folder(source), memory=memory)
        if outcome.status and "-include-pch" in arguments and _blames_header(outcome):
            raise DamagedHeader(outcome.messages)
        if outcome.status:
            raise _failure(outcome, source, memory)
        read = (user_path(name, source) for name in prerequisites(read_output(included)))
        job.dependencies += [path for path in read if path != source.name and not path.startswith(_own_folders())]
        return read_output(output)


def _own_folders() -> tuple[str, ...]:
    return tuple(os.path.join(folder, "") for folder in (os.path.dirname(INCLUDE_FOLDER), zig_folder()))


def fixed_arguments(options: Options) -> list[str]:
    """What every run has in common, whatever the source."""
    return [
        *_COMMON,
        f"-std={options.std.replace('c++', 'gnu++')}",
        *("-isystem", INCLUDE_FOLDER),
        *("-D__PTXC__", "-D__CUDACC__", "-U__CUDA_ARCH__"),
        *(f"-D__CUDA_ARCH__={options.cuda_arch}", f"-D__CUDA_ARCH_LIST__={options.cuda_arch}"),
        *(["-D__PTXC_FAST_MATH__"] if options.fast_math else []),
    ]


def _user_arguments(job: Job) -> list[str]:
    arguments = [f"-D{definition}" for definition in job.options.defines if definition]
    for folder in map(os.path.abspath, job.options.include_dirs):
        if os.path.exists(os.path.join(folder, "crt", "host_defines.h")):
            job.log.append(f"ignored -I {folder}: it holds a CUDA toolkit's headers, which only nvcc can read")
        else:
            arguments += ["-idirafter" if folder in _SYSTEM_FOLDERS else "-I", folder]
    return arguments


def line_directive(name: str) -> str:
    escaped = "".join(chr(b) if 32 <= b < 127 and b not in b'"\\?' else f"\\{b:03o}" for b in encode(name))
    return f'#line 1 "{escaped}"\n'


def source_folder(source: Source) -> str | None:
    """Where the compiler runs, so that text on its standard input finds the headers beside the file."""
    folder = os.path.dirname(source.name)
    return folder if os.path.isdir(folder) else None


def read_output(path: str) -> str:
    with open(path, encoding="utf-8", errors="surrogateescape") as file:
        return file.read()


def encode(text: str) -> bytes:
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return text.encode(errors="replace")


def prerequisites(rule: str) -> list[str]:
    words = _MAKE_WORD.findall(rule.replace("\\\n", " ").partition(": ")[2])
    return [re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in words]


def _memory_limit(default_megabytes: int) -> int:
    chosen = os.environ.get("PTXC_CLANG_MEMORY_MB", "")
    if chosen and not (chosen.isdecimal() and int(chosen)):
        raise UsageError(f"PTXC_CLANG_MEMORY_MB must be a positive number of megabytes, not {chosen!r}")
    return int(chosen or default_megabytes) << 20


def _blames_header(outcome: Outcome) -> bool:
    crashed = outcome.status != 1 and not outcome.exceeded_memory
    return crashed or bool(_ABOUT_HEADER.search(outcome.messages))


def _failure(outcome: Outcome, source: Source, memory: int) -> Exception:
    if outcome.exceeded_memory:
        return explosion_error(outcome.messages, source, f"takes more than {memory >> 20} MiB")
    diagnostics = parse_messages(outcome.messages, source)
    return CompileError(diagnostics) if diagnostics else crash_error(outcome.status, outcome.messages, source)


def execute(
    arguments: Sequence[str], job: Job, *, text: str = "", folder: str | None = None, memory: int | None = None
) -> Outcome:
    environment = {name: value for name, value in os.environ.items() if name not in _SEARCH_PATH_VARIABLES}
    with processes.scratch_file() as standard_input:
        try:
            standard_input.write(encode(text))
            standard_input.seek(0)
            process = processes.start(
                [*clang_command(), *arguments],
                stdin=standard_input,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=environment,
            )
        except OSError as error:
            raise ToolchainError(f"cannot run the bundled clang: {error}") from None
    with process:
        try:
            return _watch(process, job, memory)
        finally:
            process.kill()
            process.wait()  # after Ctrl-C, leaving the `with` would not


def _watch(process: subprocess.Popen[bytes], job: Job, memory: int | None) -> Outcome:
    exceeded = False
    while True:
        job.time_left()
        try:
            messages = process.communicate(timeout=_POLL_SECONDS)[1]
            return Outcome(process.returncode, messages.decode(errors="replace"), exceeded)
        except subprocess.TimeoutExpired:
            if memory and _resident_bytes(process.pid) > memory:
                # An abort makes clang say where it was. If that hangs, the next round ends it.
                process.send_signal(signal.SIGKILL if exceeded else signal.SIGABRT)
                exceeded = True


def _resident_bytes(pid: int) -> int:
    """Private memory in use. Zero where the system has no /proc: there only the time limit applies."""
    try:
        with open(f"/proc/{pid}/statm") as file:
            _, resident, shared = map(int, file.read().split()[:3])
    except (OSError, ValueError):
        return 0
    return (resident - shared) * os.sysconf("SC_PAGE_SIZE")
