"""The functions that compile."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypedDict, Unpack

from ptxc.diagnostics import Diagnostic
from ptxc.driver.cache import cached
from ptxc.driver.inputs import Inputs
from ptxc.errors import NoDeviceError, UsageError
from ptxc.job import Job, default_jobs
from ptxc.objects.code_object import CodeObject
from ptxc.options import checked_options
from ptxc.support.imports import undone_if_cut_short
from ptxc.targets import NATIVE, find_target

Path = str | os.PathLike[str]


class CompileOptions(TypedDict, total=False):
    """The keyword arguments that every function here takes. None, for any of them, means its default."""

    lang: str | None  # "ptx" or "cuda"; by default from the name, or else the content
    frontend: str  # for CUDA: "auto", "builtin", "clang" or "nvcc"
    kernels: str | Iterable[str]  # compile only these, by symbol or source name; it instantiates templates too
    include_dirs: Path | Iterable[Path]
    defines: Mapping[str, object] | Iterable[str]  # {"N": 256}, or ["N=256"]
    undefines: str | Iterable[str]  # nvcc's -U; after `defines`
    forced_includes: Path | Iterable[Path]  # nvcc's -include
    opt_level: int | None  # 0 to 3; by default chosen by the size of the code
    fmad: bool  # False keeps every multiplication apart from the addition that follows it
    fast_math: bool  # nvcc's --use_fast_math
    ftz: bool  # nvcc's -ftz=true: CUDA source flushes float subnormals
    cuda_arch: int | str  # what CUDA source sees as __CUDA_ARCH__; 800 by default
    std: str  # "c++17" by default
    debug: bool  # line tables
    keep_going: bool  # leave out the kernels that cannot be compiled, and list them in `.diagnostics`
    stack_size: int  # bytes for each thread of a kernel with recursion or indirect calls; 8192 by default
    max_block: int | None  # a promise of no more threads in a block, which frees registers
    block: int | Iterable[int] | None  # a promise of exactly this block
    device_memory_atomics: bool  # a promise of no atomics on host or managed memory, which allows native ones
    jobs: int | None  # processes for a large module; by default the cores, up to 8
    timeout: float | None  # seconds; past them, a CompileError
    cache: bool  # False neither reads nor writes the compilation cache


class Listing(NamedTuple):
    """What a compilation to text gives, in place of a `CodeObject`."""

    text: bytes
    diagnostics: tuple[Diagnostic, ...]
    dependencies: tuple[str, ...]


@undone_if_cut_short
def compile(
    source: str | bytes, *, arch: str | None = None, name: str = "<source>", **options: Unpack[CompileOptions]
) -> CodeObject:
    """Compile PTX, CUDA source, or a binary that embeds PTX. No `arch`, or "native", means the GPU present.

    `name` is what diagnostics call the source, and `#include "..."` looks beside it. Raises `CompileError` for
    input that is invalid or unsupported. `CompileOptions` lists the other arguments.
    """
    job = new_job(arch, options)
    return build(_text_inputs(source, name, options), job)


@undone_if_cut_short
def compile_file(
    path: Path | Iterable[Path], *, arch: str | None = None, **options: Unpack[CompileOptions]
) -> CodeObject:
    """Like `compile`, for a file, or for a list of files that are linked into one code object."""
    job = new_job(arch, options)
    return build(_file_inputs(path, options, job), job)


@undone_if_cut_short
def compile_bundle(
    source: str | bytes | os.PathLike[str] | Iterable[Path],
    *,
    archs: Iterable[str],
    name: str = "<source>",
    **options: Unpack[CompileOptions],
) -> bytes:
    """One offload bundle for several architectures. `source` is text, or else a `Path` or a list of files."""
    from ptxc.objects.bundle import make_bundle

    jobs = new_jobs([archs] if isinstance(archs, str) else archs, options)
    if isinstance(source, (str, bytes)):
        inputs = _text_inputs(source, name, options)
    else:
        inputs = _file_inputs(source, options, *jobs[:1])
    return make_bundle(build(inputs, job) for job in jobs)


def new_job(arch: str | None, options: Mapping[str, Any], on_stage: Callable[[str], None] | None = None) -> Job:
    rest = {name: value for name, value in options.items() if name not in ("lang", "jobs", "timeout", "cache")}
    jobs, timeout = options.get("jobs"), options.get("timeout")
    if jobs is not None and not (isinstance(jobs, int) and jobs > 0):
        raise UsageError(f"`jobs` is a positive integer, not {jobs!r}")
    if timeout is not None and not (isinstance(timeout, (int, float)) and timeout > 0):
        raise UsageError(f"`timeout` is a positive number of seconds, not {timeout!r}")
    return Job(
        checked_options(_default_architecture() if arch is None else architectures([arch])[0], rest),
        timeout=timeout,
        workers=jobs or default_jobs(),
        use_cache=options.get("cache") is not False,
        on_stage=on_stage,
    )


def new_jobs(
    archs: Iterable[str], options: Mapping[str, Any], on_stage: Callable[[str], None] | None = None
) -> list[Job]:
    """One for each distinct architecture. They share the time limit."""
    return [new_job(arch, options, on_stage) for arch in architectures(archs)]


def architectures(names: Iterable[str]) -> list[str]:
    """The distinct targets that these names mean. "native" means that of each supported GPU present."""
    found: list[str] = []
    for name in names:
        if not isinstance(name, str):
            raise UsageError(f"`arch` is one name, such as 'gfx1200', not {name!r}; `compile_bundle` takes several")
        found += _native_architectures() if name.strip().lower() == NATIVE else [find_target(name).name]
    return list(dict.fromkeys(found))


def _native_architectures() -> list[str]:
    from ptxc.runtime.discovery import native_archs  # a named target does without the launcher

    return native_archs()


def _default_architecture() -> str:
    try:
        return _native_architectures()[0]
    except NoDeviceError as error:
        raise UsageError(str(error)) from None


def build(inputs: Inputs, job: Job) -> CodeObject:
    hsaco = cached(_run_driver, inputs, job)
    return CodeObject(hsaco, diagnostics=_diagnostics(inputs, job), dependencies=_dependencies(inputs, job))


def translate(inputs: Inputs, job: Job, emit: str) -> Listing:
    """`emit` is "ir", "llvm" or "asm"."""
    text = _run_driver(inputs, job, emit)
    return Listing(text, _diagnostics(inputs, job), _dependencies(inputs, job))


def _run_driver(inputs: Inputs, job: Job, emit: str = "hsaco") -> bytes:
    from ptxc.driver import pipeline  # a cache hit does without it

    return job.in_time(lambda: pipeline.translate(inputs, job, emit))


def _diagnostics(inputs: Inputs, job: Job) -> tuple[Diagnostic, ...]:
    return (*inputs.warnings, *job.diagnostics)


def _dependencies(inputs: Inputs, job: Job) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*inputs.files, *job.dependencies]))


def _text_inputs(source: str | bytes, name: str, options: CompileOptions) -> Inputs:
    if not isinstance(source, (str, bytes, bytearray, memoryview)):
        hint = "; `compile_file` takes a path" if isinstance(source, os.PathLike) else ""
        raise UsageError(f"the source is a str or bytes, not {type(source).__name__}{hint}")
    inputs = Inputs(options.get("lang"))
    inputs.add(source if isinstance(source, str) else bytes(source), os.fsdecode(name))
    return inputs


def _file_inputs(paths: Path | Iterable[Path], options: CompileOptions, job: Job | None = None) -> Inputs:
    inputs = Inputs(options.get("lang"))
    for path in paths if isinstance(paths, Iterable) and not isinstance(paths, (str, bytes)) else [paths]:
        inputs.add_file(path, job.time_left if job else lambda: None)
    if not inputs.files:
        raise UsageError("there are no files to compile")
    return inputs
