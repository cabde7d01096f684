"""The front end for full C++: the bundled clang turns CUDA into PTX, against our own headers."""

from __future__ import annotations

import contextlib
import functools
import os
import re
from collections.abc import Callable, Sequence

from ptxc.cuda.clang import (
    constant_shifts,
    coordinates,
    deleting_destructors,
    long_double,
    managed,
    packing,
    parameters,
    shared_initialisers,
    short_long_double,
    static_variables,
    undefined_behaviour,
)
from ptxc.cuda.clang.compiler import LANGUAGE, PTX_VERSION, ptx_from_llvm, run_clang
from ptxc.cuda.clang.library import library_arguments
from ptxc.cuda.clang.messages import KERNEL_NAMES, DamagedHeader
from ptxc.cuda.clang.precompiled import PRELUDE, precompiled_headers
from ptxc.diagnostics import Diagnostic, Source
from ptxc.diagnostics.catalog import cuda, inputs
from ptxc.errors import CompileError
from ptxc.job import Job
from ptxc.options import Options
from ptxc.support.source_text import read_quietly

_COMPLEX = ("-complex-range=improved",)  # in line: the default calls a run-time library
MANGLING = ("-fclang-abi-compat=17",)  # as nvcc: later releases add the types of a template's value parameters
# What suits NVIDIA's machine and not AMD's is left to the second run of LLVM, which knows the real target.
_OPTIMISER = (
    *("-O2", "-disable-llvm-verifier", "-no-integrated-as"),
    *("-mllvm", "-enable-memcpyopt-without-libcalls", "-mllvm", "-disable-lsr"),
    *("-mllvm", "-unroll-runtime=false", "-mllvm", "-unroll-allow-partial=false"),
    *("-mllvm", "-expand-fp-convert-bits=64"),  # in line: there is no run-time library for __int128
)
_LINE_TABLES = ("-debug-info-kind=line-directives-only", "-dwarf-version=2", "-fno-dwarf-directory-asm")
_FLUSH = ("-fdenormal-fp-math-f32=preserve-sign,preserve-sign",)
_FAST_MATH = ("-mllvm", "-nvptx-prec-divf32=0", "-mllvm", "-nvptx-prec-sqrtf32=0")
# By default each header of libc++ includes many others, which doubles the time that a usual program takes.
_LEAN_LIBRARY = ("-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES",)
_FULL_LIBRARY = ("-include", "ptxc/host/standard_library.h")
_MAY_USE_LIBRARY = re.compile(r'\bstd\b|#\s*include\s*(?:"|<(?!cuda|cooperative_groups|mma\.h|math\.h|std\w+\.h))')
_PERHAPS_PRIVATE = re.compile(
    r"\.(?:visible|weak) (?P<kind>\.(?:entry|global|const) (?:[.\d]\w* )*)(?P<symbol>_Z[\w$]*(?:L\d|_GLOBAL__N)[\w$]*)"
)
_UNOPTIMISED = ("-emit-llvm", "-disable-llvm-passes")
_SIDE_OVERLOADS = ("-Wnvcc-compat",)
# No edit of the source would help.
_FINAL = (cuda.EXPLOSION.id, cuda.INCLUDE_CYCLE.id, inputs.TIMED_OUT.id, inputs.TOO_LARGE.id, inputs.UNREADABLE.id)
_EDITS_HEADERS = ("-include", "ptxc/alignment.h", "-include", "ptxc/shifts.h")
_UNROLL_BY_NAME = re.compile(
    r"^[ \t]*#pragma unroll\b.*[A-Za-z_].*", re.MULTILINE
)  # the name may be a macro's, now gone
_ROUNDED = re.compile(r"(?P<asm>// begin inline asm.*?// end inline asm)|\t(?:add|sub|mul)\.rn\.", re.DOTALL)
_MANGLED = re.compile(r"\b_Z[\w$]+")


def compile_to_ptx(source: Source, job: Job, *, is_linked: bool = False) -> str:
    """In two runs of clang, between which its LLVM text is given nvcc's meaning."""
    llvm, left_out = _accepted_llvm(source, job, is_linked)
    edited = deleting_destructors.with_free_at_delete(static_variables.with_one_name(llvm))
    edited = undefined_behaviour.with_defined_behaviour(shared_initialisers.with_direct_stores(edited))
    arguments = [*PTX_VERSION, "-discard-value-names", *_code_arguments(job.options)]
    ptx = ptx_from_llvm(managed.with_annotations(coordinates.with_registers(edited)), arguments, source, job)
    ptx = _free_to_fuse(ptx) + parameters.comments(llvm)
    # The host pass of a program knows kernels by clang's names.
    return (ptx if job.options.program else with_true_linkage(ptx)) + left_out


def run_in_dialect(
    source: Source, job: Job, arguments: Sequence[str], includes: Sequence[str], action: Sequence[str]
) -> str:
    """For the host pass of a program: what clang writes for the source, mended as for the device pass."""
    try:
        return run_with_prelude(source, job, arguments, [*includes, *action, *_SIDE_OVERLOADS])
    except CompileError as error:
        if "-E" in action or not _may_be_mended(errors := error.diagnostics):
            raise
    from ptxc.cuda.clang import dialect

    def preprocess(further: Sequence[str]) -> str:
        return run_clang([*arguments, "-include", PRELUDE, *includes, *further, "-E"], source, job)

    whole = [*arguments, *action, *_SIDE_OVERLOADS]
    return dialect.mend(preprocess, whole, source, job, errors, dialect.LeftOut(is_host_pass=True)).reading.output


def preprocessed(source: Source, job: Job) -> str:
    return run_clang([*_arguments(job.options), "-include", PRELUDE, "-E"], source, job)


def described_llvm(source: Source, job: Job) -> str:
    """LLVM's text before any optimisation, with the debugging information of types and variables."""
    further = ["-include", "assert.h", *_FULL_LIBRARY, *_UNOPTIMISED, "-debug-info-kind=limited"]
    return run_with_prelude(source, job, _arguments(job.options), further)


def with_true_linkage(ptx: str) -> str:
    """clang exports all that the host might name, `static` or not. Two linked files would then share one kernel.

    A static kernel also takes the symbol that nvcc gives it.
    """
    renamed: dict[str, str] = {}

    def declare(found: re.Match[str]) -> str:
        from ptxc.symbols.itanium import read_linkage

        is_private, plain = read_linkage(found["symbol"])
        if found["kind"].startswith(".entry") and plain != found["symbol"]:
            renamed[found["symbol"]] = plain
        return found["kind"] + found["symbol"] if is_private else found[0]

    ptx = _PERHAPS_PRIVATE.sub(declare, ptx)
    return _MANGLED.sub(lambda found: renamed.get(found[0], found[0]), ptx) if renamed else ptx


def _accepted_llvm(source: Source, job: Job, is_linked: bool) -> tuple[str, str]:
    """With comments for the PTX, about the code that had to be left out."""
    library: Sequence[str] = () if job.options.program else _LEAN_LIBRARY  # a program's two passes share one library
    try:
        return _to_llvm(functools.partial(_parse, source, job, library), source, job), ""
    except CompileError as error:
        if not _may_be_mended(errors := error.diagnostics):
            raise
    # Programs lean on what one header of libstdc++ happens to include.
    if library and _MAY_USE_LIBRARY.search(source.text):
        try:
            llvm = _to_llvm(functools.partial(_parse, source, job, _FULL_LIBRARY), source, job)
        except CompileError as error:
            if not _may_be_mended(errors := error.diagnostics):
                raise
            library = _FULL_LIBRARY
        else:
            job.log.append(f"compiled again with more of the C++ library included, after: {errors[0].message}")
            return llvm, ""
    job.log.append(f"compiled again in nvcc's dialect, after: {errors[0].message}")
    comments = [""]

    def parse(arguments: Sequence[str]) -> str:
        llvm, comments[0] = _parse_mended(source, job, library, arguments, errors, is_linked)
        return llvm

    return _to_llvm(parse, source, job), comments[0]


def _may_be_mended(errors: Sequence[Diagnostic]) -> bool:
    is_final = errors[0].code in _FINAL or errors[0].subject == short_long_double.SUBJECT
    return not is_final and any(error.file not in (None, KERNEL_NAMES) for error in errors)


def _free_to_fuse(ptx: str) -> str:
    """clang would fuse other products than nvcc, so it fuses none. That is left to the back end, and to `--fmad`."""
    return _ROUNDED.sub(lambda found: found[0] if found["asm"] else found[0].replace(".rn", ""), ptx)


def _to_llvm(parse: Callable[[Sequence[str]], str], source: Source, job: Job) -> str:
    """With the host's `long double` where that can be had, and else with one that is a `double`."""
    arguments = _arguments(job.options)
    uses: list[Diagnostic] = []
    try:
        if llvm := long_double.with_nvccs_layout(parameters.numbered(parse([*arguments, long_double.FLAG]))):
            return llvm
    except CompileError as error:
        if not any(long_double.REFUSED_USE in found.message for found in error.diagnostics):
            raise
        try:
            parse([*arguments, long_double.FLAG, "-ferror-limit", "0"])
        except CompileError as whole:
            uses = [found for found in whole.diagnostics if long_double.REFUSED_USE in found.message]
    job.log.append("compiled again with a `long double` of 8 bytes")
    short_long_double.check(parse([*arguments, *short_long_double.DESCRIBED]), uses, source)
    return parameters.numbered(parse(arguments))


def _parse(source: Source, job: Job, library: Sequence[str], arguments: Sequence[str]) -> str:
    """Few sources need an edit, so the others are spared the preprocessor's own run."""
    includes = ["-include", "assert.h", *library]  # assert.h is read again, in case -D has set NDEBUG
    action = [*_UNOPTIMISED, *_SIDE_OVERLOADS]
    try:
        llvm = run_with_prelude(source, job, arguments, [*includes, *action, *constant_shifts.FLAGS])
    except CompileError as error:
        has_shifts = constant_shifts.are_reported(error)
        if not (edited := _edited(source, job, arguments, includes, has_shifts=has_shifts)):
            raise
    else:
        if not (edited := _edited(source, job, arguments, includes, has_shifts=False)):
            return llvm
    return run_clang([*arguments, *action], source, job, edited)


def _parse_mended(
    source: Source,
    job: Job,
    library: Sequence[str],
    arguments: Sequence[str],
    errors: Sequence[Diagnostic],
    is_linked: bool,
) -> tuple[str, str]:
    from ptxc.cuda.clang import dialect

    def preprocess(further: Sequence[str]) -> str:
        includes = ["-include", PRELUDE, *_EDITS_HEADERS, "-include", "assert.h", *library, *further]
        text = constant_shifts.unsilenced(run_clang([*arguments, *includes, "-E"], source, job))
        return packing.with_nvccs_packing(text) if packing.may_differ(_written(source, job)) else text

    left_out, whole = dialect.LeftOut(), [*arguments, *_UNOPTIMISED, *_SIDE_OVERLOADS, *constant_shifts.WARNINGS]
    text, flags, reading = dialect.mend(preprocess, whole, source, job, errors, left_out, is_linked=is_linked)
    if not any(constant_shifts.MESSAGE in message.text for message in reading.messages):
        return reading.output, left_out.comments()
    text = constant_shifts.with_defined_shifts(text, [*arguments, *flags], job)
    return run_clang([*arguments, *flags, *_UNOPTIMISED], source, job, text), left_out.comments()


def _written(source: Source, job: Job) -> str:
    headers = map(read_quietly, dict.fromkeys(job.dependencies))
    return "\n".join((source.text, *job.options.defines, *headers))


def _edited(
    source: Source, job: Job, arguments: Sequence[str], includes: Sequence[str], *, has_shifts: bool
) -> str | None:
    """The preprocessed source, changed so that clang reads it as nvcc does. None if it needs no change."""
    written = _written(source, job)
    has_shifts = has_shifts or constant_shifts.may_be_silenced(written)
    if not has_shifts and not packing.may_differ(written):
        return None
    text = run_clang([*arguments, "-include", PRELUDE, *_EDITS_HEADERS, *includes, "-E"], source, job)
    plain = _UNROLL_BY_NAME.sub("", text)
    edited = packing.with_nvccs_packing(plain)
    if has_shifts:
        return constant_shifts.with_defined_shifts(edited, arguments, job)
    return edited if edited != plain else None


def run_with_prelude(source: Source, job: Job, arguments: Sequence[str], further: Sequence[str]) -> str:
    for header, rest in precompiled_headers(source, job, arguments, further):
        try:
            return run_clang([*arguments, "-include-pch", header, *further], rest, job)
        except DamagedHeader:
            with contextlib.suppress(OSError):
                os.unlink(header)
    return run_clang([*arguments, "-include", PRELUDE, *further], source, job)


def _arguments(options: Options) -> list[str]:
    language = [*LANGUAGE, *undefined_behaviour.FLAGS, *_COMPLEX, *MANGLING]
    return [*language, *_code_arguments(options), *library_arguments(options)]


def _code_arguments(options: Options) -> list[str]:
    return [
        *(*_OPTIMISER, *_LINE_TABLES, "-target-cpu", "sm_90" if options.cuda_arch >= 900 else "sm_80"),
        "-ffp-contract=off",
        *(_FLUSH if options.flushes_subnormals else ()),
        *(_FAST_MATH if options.fast_math else ()),
    ]
