"""The last link, of a program or a shared library, and the archive that `-lib` makes."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator, Sequence

from ptxc.cc import relocatable, toolkit
from ptxc.cc.host_compiler import HostCompiler
from ptxc.cc.request import Request
from ptxc.cc.tools import run_tool
from ptxc.driver import nvcc_flags
from ptxc.support.files import write_atomically
from ptxc.support.toolchain import zig_command

_RUNTIMES = {"cudart": "shared", "cudart_static": "static"}
# They could only run on NVIDIA's GPUs, so one that the machine has is not linked either.
_NVIDIA_LIBRARY = re.compile(
    r"(?:cuda|cudadevrt|cublas(?:Lt)?|cudnn\w*|cufftw?|cufile|cupti|curand|cusolver(?:Mg)?|cusparse(?:Lt)?|cutensor"
    r"|culibos|nccl|npp\w+|nvJitLink|nvToolsExt|nvblas|nvidia-ml|nvjpeg|nvrtc(?:-builtins)?)(?:_static)?"
)
_SYSTEM_LIBRARIES = ("-lrt", "-lpthread", "-ldl")


def link(files: Sequence[str], request: Request, compiler: HostCompiler, scratch: str) -> None:
    if not request.has("no-device-link", "dryrun") and (units := unlinked_units(files, request)):
        from ptxc.cc.device_link import device_link

        files = [os.path.join(scratch, "device_link.o"), *files]
        write_atomically(files[0], device_link(units, request))
    names = [name for name in request.command.values("library") if name not in (*_RUNTIMES, "cudadevrt")]
    lacking = [f"-l{name}" for name in dict.fromkeys(names) if _is_lacking(name)]
    libraries = [option for name in names if (option := f"-l{name}") not in lacking]
    command = [
        *(*compiler.linker, *request.host_flags, *(["-shared"] if request.has("shared") else [])),
        *(word for option in _linker_options(request) for word in ("-Xlinker", option)),
        *("-Wl,--start-group", *files, toolkit.library_flag()),
        *(f"-L{folder}" for folder in request.command.values("library-path")),
        *(*libraries, *_runtime(request), *_SYSTEM_LIBRARIES, "-Wl,--end-group", "-o", request.output()),
    ]
    run_tool(command, request, f"\nptxc has no {' or '.join(lacking)}, and linked without" if lacking else "")


def link_relocatable(files: Sequence[str], request: Request, compiler: HostCompiler) -> None:
    run_tool([*compiler.linker, "-r", *files, "-o", request.output()], request)


def archive(files: Sequence[str], request: Request) -> None:
    chosen = request.command.last("archiver-binary")
    if not request.has("dryrun"):
        with contextlib.suppress(FileNotFoundError):
            os.unlink(request.output())  # or it would keep members that are no longer wanted
    options = request.command.values("archive-options")
    run_tool([*([chosen] if chosen else zig_command("ar")), "qcs", *options, request.output(), *files], request)


def unlinked_units(files: Sequence[str], request: Request) -> list[relocatable.Unit]:
    return relocatable.unlinked_units([*files, *_archives(request)])


def _archives(request: Request) -> Iterator[str]:
    """The static libraries that the linker will take, outside the system's folders."""
    forwarded = [item for flag in request.host_flags if flag.startswith("-Wl,") for item in flag.split(",")]
    yield from (
        word for word in (*forwarded, *_linker_options(request)) if word.endswith(".a") and os.path.isfile(word)
    )
    folders = [*request.command.values("library-path"), *filter(None, os.environ.get("LIBRARY_PATH", "").split(":"))]
    for name in request.command.values("library"):
        spellings = [name[1:]] if name.startswith(":") else [f"lib{name}.so", f"lib{name}.a"]
        paths = (os.path.join(folder, spelling) for folder in folders for spelling in spellings)
        if name not in _RUNTIMES and not _NVIDIA_LIBRARY.fullmatch(name):
            yield from filter(None, [next(filter(os.path.isfile, paths), None)])


def _linker_options(request: Request) -> list[str]:
    return [word for value in request.command.values("linker-options") for word in nvcc_flags.split(value)]


def _is_lacking(name: str) -> bool:
    ours = (os.path.join(toolkit.library_folder(), f"lib{name}{suffix}") for suffix in (".so", ".a"))
    return bool(_NVIDIA_LIBRARY.fullmatch(name)) and not any(map(os.path.exists, ours))


def _runtime(request: Request) -> list[str]:
    """One that `-l` names comes before that of `-cudart`, as it does on nvcc's own link line."""
    named = (_RUNTIMES[name] for name in request.command.values("library") if name in _RUNTIMES)
    kind = next(named, request.command.last("cudart") or "static")
    if kind == "shared":
        return ["-lcudart", "-Xlinker", "-rpath", "-Xlinker", toolkit.library_folder()]
    return ["-lcudart_static"] if kind == "static" else []
