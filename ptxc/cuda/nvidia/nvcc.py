"""The user's own NVIDIA compiler as a front end: nvcc where there is one, or else NVRTC."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import sys
from collections.abc import Sequence
from typing import NamedTuple

from ptxc.cuda.clang.compiler import line_directive, read_output, source_folder
from ptxc.cuda.clang.included_files import prerequisites
from ptxc.cuda.clang.messages import USE_NVCC, out_of_memory, parse_messages
from ptxc.cuda.clang.process import memory_limit
from ptxc.cuda.nvidia import STAND_IN_MARK, nvrtc
from ptxc.diagnostics import Diagnostic, Source
from ptxc.diagnostics.catalog import cuda
from ptxc.errors import CompileError, ToolchainError
from ptxc.job import Job
from ptxc.support import processes
from ptxc.support.files import absolute
from ptxc.support.source_text import check_size, encode

_TOOLKIT_SETTINGS = ("CUDA_HOME", "CUDA_PATH")
_USUAL_TOOLKIT = "/usr/local/cuda"
_LAUNCHER_BYTES = 4096
_MEMORY_BYTES = 2 << 30  # of each of its programs, which take more than clang does
# nvcc needs this shell anyway. It waits for a line, so that the programs that nvcc starts inherit the limit on memory.
_GATE = ("/bin/sh", "-c", 'read -r line && exec "$0" "$@"') if sys.platform == "linux" else ()
_OUT_OF_MEMORY = re.compile(
    r"^(?:\S+: |.*[Cc]atastrophic error: )?(?:out of memory|virtual memory exhausted)|^  what\(\):  std::bad_alloc"
    r"|^LLVM ERROR: out of memory",
    re.MULTILINE,
)
# NVIDIA's front end writes `file(line): error: text`. The host's preprocessor already writes what clang does.
_NVIDIA_ERROR = re.compile(r"^(.+?)\((\d+)\): (?:catastrophic )?error(?: #[\w-]+)?: ", re.MULTILINE)
_NO_FILE = re.compile(
    r'error: (?:(\S+): No such file or directory|(?:cannot|could not) open source file "(.+?)".*)$', re.MULTILINE
)
_ENTERED = re.compile(r"^\.+ (.+)", re.MULTILINE)  # as the host's preprocessor prints it for -H
_HOST_CALL = re.compile(r'error: calling a __host__ function\("(.+?)(?:\(.*?)?"\) from .*')
_HOST_ECHO = re.compile(r'^.*error: identifier ".*" is undefined in device code$', re.MULTILINE)


class NvidiaCompiler(NamedTuple):
    description: str
    command: tuple[str, ...]  # takes nvcc's arguments
    toolkit: str
    relocatable: bool  # other files may call this one's device functions

    @property
    def lists_headers(self) -> bool:
        """For NVRTC they are guessed from the text."""
        return nvrtc.__file__ not in self.command

    def is_library(self, path: str) -> bool:
        return os.path.realpath(path).startswith((self.toolkit + os.sep, "/usr/include/"))

    def compile_to_ptx(self, source: Source, job: Job) -> str:
        with processes.scratch_folder() as scratch:
            copy, output, included = (os.path.join(scratch, name) for name in ("source.cu", "output.ptx", "included"))
            with open(copy, "wb") as file:
                file.write(encode(line_directive(source.name) + source.text))
            files = ["-MD", "-MF", included, "-o", output, copy]
            command = [*self.command, *self._arguments(source, job, scratch), *files]
            status, printed = _run(command, scratch, source, job)
            if os.path.exists(included):
                names = prerequisites(read_output(included))  # it lists the names in `#line` too
            else:  # the preprocessor failed, and a check must still know whose text the errors may hold
                names = _ENTERED.findall(_run([*command, "-Xcompiler", "-H"], scratch, source, job)[1])
            # As nvcc spelled them, so that the cache sees a link change.
            read = (_without_scratch(name, scratch) for name in names)
            job.dependencies += [path for path in read if os.path.isabs(path) and os.path.exists(path)]
            if status:
                raise self._failure(_without_scratch(printed, scratch), source)
            for path in filter(os.path.isfile, job.dependencies):
                check_size(os.path.getsize(path), path)
            if (ptx := read_output(output)).startswith(STAND_IN_MARK):  # behind a script of the user's
                raise _not_nvidias(self.description)
            return _without_scratch(ptx, scratch)

    def _arguments(self, source: Source, job: Job, scratch: str) -> list[str]:
        options = job.options
        folders = [source_folder(source) or ".", *options.include_dirs]
        # nvcc splices its arguments into shell commands, so what the user wrote reaches it only through files.
        definitions = os.path.join(scratch, "definitions.h")
        with open(definitions, "wb") as file:
            file.write(encode("".join(map(_define, ("__PTXC__", *options.defines)))))
            file.write(encode("".join(f"#undef {name}\n" for name in options.undefines)))
            file.write(encode("".join(f'#include "{name}"\n' for name in options.forced_includes)))
        return [
            *("-ptx", "-w", "-lineinfo", "--expt-relaxed-constexpr", "--extended-lambda", "-include", definitions),
            *(f"-arch=compute_{options.cuda_arch // 10}", f"-std={options.std}"),
            *(["--use_fast_math"] if options.fast_math else []),
            *(["--ftz=true"] if options.ftz else []),
            *([] if options.fmad else ["--fmad=false"]),
            *(["-rdc=true"] if self.relocatable else []),
            *(f"-I{_plain_folder(folder, os.path.join(scratch, f'folder{n}'))}" for n, folder in enumerate(folders)),
        ]

    def _failure(self, printed: str, source: Source) -> Exception:
        messages = _NVIDIA_ERROR.sub(r"\1:\2: error: ", printed)
        messages = _NO_FILE.sub(lambda found: f"error: '{found[1] or found[2]}' file not found", messages)
        messages = _HOST_CALL.sub(r"error: reference to __host__ function '\1'", messages)
        if "reference to __host__" in messages:
            messages = _HOST_ECHO.sub("", messages)
        if diagnostics := [found for found in parse_messages(messages, source) if found.line]:
            return CompileError(map(self._reworded, diagnostics))
        return ToolchainError(f"{self.description} failed on {source.name}:\n{printed.strip()[-2000:]}")

    def _reworded(self, found: Diagnostic) -> Diagnostic:
        """ptxc's own headers play no part here, and `--frontend nvcc` is no advice."""
        if found.code in (cuda.MISSING_INCLUDE.id, cuda.LIBRARY_NOT_PROVIDED.id) and found.subject:
            help_text = f"it is not among the headers of {self.description}: name its folder with -I"
            message = f"cannot find the included file `{found.subject}`"
            return found._replace(code=cuda.MISSING_INCLUDE.id, message=message, help=help_text, unsupported=False)
        return found._replace(help=None) if found.help == USE_NVCC else found


def find_compiler(*, relocatable: bool = False) -> NvidiaCompiler:
    """PTXC_NVCC names nvcc, or is `nvrtc`. Otherwise nvcc is looked for on PATH and in the toolkit, then NVRTC."""
    chosen = os.environ.get("PTXC_NVCC")
    toolkits = [*filter(None, map(os.environ.get, _TOOLKIT_SETTINGS)), _USUAL_TOOLKIT]
    if chosen != "nvrtc":
        candidates = [chosen] if chosen else ["nvcc", *(os.path.join(folder, "bin", "nvcc") for folder in toolkits)]
        found = list(filter(None, map(shutil.which, candidates)))
        if program := next((program for program in found if not _is_stand_in(program)), None):
            return NvidiaCompiler(program, (os.path.abspath(program),), _toolkit_of(program), relocatable)
        if chosen and found:
            raise _not_nvidias(chosen)
        if chosen:
            raise ToolchainError(f"PTXC_NVCC names `{chosen}`, which is not a program")
    if library := nvrtc.find_library(toolkits):
        command = (sys.executable, "-I", nvrtc.__file__, library)
        return NvidiaCompiler(f"NVRTC, {library}", command, _toolkit_of(library), relocatable)
    raise ToolchainError(
        "`--frontend nvcc` needs nvcc on PATH, or NVRTC (`pip install nvidia-cuda-nvrtc`); "
        "the other front ends need neither"
    )


def _is_stand_in(program: str) -> bool:
    """Each launcher of ptxc-nvcc is a short script that names its package."""
    with contextlib.suppress(OSError), open(program, "rb") as file:
        return b"ptxc.cc" in file.read(_LAUNCHER_BYTES)
    return False


def _not_nvidias(program: str) -> ToolchainError:
    return ToolchainError(f"`--frontend nvcc` needs NVIDIA's compiler, and `{program}` is ptxc's stand-in for it")


def _toolkit_of(path: str) -> str:
    return os.path.dirname(os.path.dirname(os.path.realpath(path)))


def _define(definition: str) -> str:
    name, equals, value = definition.partition("\n")[0].partition("=")
    return f"#define {name} {value if equals else 1}\n\n"


def _plain_folder(folder: str, link: str) -> str:
    """The folder, or a link to it where a shell or nvcc's comma-separated lists would misread its name."""
    folder = absolute(folder)
    if os.name == "nt" or re.fullmatch(r"[\w/.+@-]+", folder):
        return folder
    os.symlink(folder, link)
    return link


def _without_scratch(text: str, scratch: str) -> str:
    """The compiler names files by the links to their folders, and takes the source's name as relative to its own."""
    for entry in os.scandir(scratch):
        if entry.is_symlink():
            text = text.replace(entry.path + os.sep, os.readlink(entry.path) + os.sep)
    return text.replace(os.path.realpath(scratch) + os.sep, "").replace(scratch + os.sep, "")


def _run(command: Sequence[str], scratch: str, source: Source, job: Job) -> tuple[int, str]:
    limit, gate = memory_limit(source.text, _MEMORY_BYTES), () if command[0] == sys.executable else _GATE
    try:
        finished = processes.run(
            [*gate, *command],
            timeout=job.time_left(),
            given=b"\n",
            folder=scratch,
            environment={**os.environ, "TMPDIR": scratch, "LC_ALL": "C"},
            memory_bytes=limit,
        )
    except TimeoutError:
        raise job.timed_out() from None
    printed = finished.output.decode(errors="replace") + finished.messages
    if finished.status and _OUT_OF_MEMORY.search(printed):
        raise out_of_memory(limit, source) if finished.was_limited else MemoryError
    return finished.status, printed
