"""The front end for full C++: the bundled clang turns CUDA into PTX, against our own headers."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Sequence

from ptxc.cuda.clang import (
    constant_shifts,
    long_double,
    managed,
    packing,
    restrict,
    shared_initialisers,
    undefined_behaviour,
)
from ptxc.cuda.clang.compiler import LANGUAGE, PTX_VERSION, ptx_from_llvm, run_clang
from ptxc.cuda.clang.library import library_arguments
from ptxc.cuda.clang.messages import DamagedHeader
from ptxc.cuda.clang.precompiled import PRELUDE, precompiled_headers
from ptxc.diagnostics import Source
from ptxc.diagnostics.catalog import cuda
from ptxc.errors import CompileError
from ptxc.job import Job
from ptxc.options import Options
from ptxc.support.source_text import read_quietly

_COMPLEX = ("-complex-range=improved",)  # in line: the default calls a run-time library
MANGLING = ("-fclang-abi-compat=17",)  # as nvcc: later releases add the types of a template's value parameters
# What suits NVIDIA's machine and not AMD's is left to the second run of LLVM, which knows the real target.
_OPTIMISER = (
    *("-O2", "-disable-llvm-verifier", "-discard-value-names", "-no-integrated-as"),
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
_EDITS_HEADERS = ("-include", "ptxc/alignment.h", "-include", "ptxc/shifts.h")
_UNROLL_BY_NAME = re.compile(
    r"^[ \t]*#pragma unroll\b.*[A-Za-z_].*", re.MULTILINE
)  # the name may be a macro's, now gone
_ROUNDED = re.compile(r"(?P<asm>// begin inline asm.*?// end inline asm)|\t(?:add|sub|mul)\.rn\.", re.DOTALL)
_MANGLED = re.compile(r"\b_Z[\w$]+")


def compile_to_ptx(source: Source, job: Job) -> str:
    if job.options.program:  # the host pass knows kernels by clang's names, and must see the same library
        return _compile(source, job, ())
    return _with_true_linkage(_compile_with_library(source, job))


def preprocessed(source: Source, job: Job) -> str:
    return run_clang([*_arguments(job.options), "-include", PRELUDE, "-E"], source, job)


def described_llvm(source: Source, job: Job) -> str:
    """LLVM's text before any optimisation, with the debugging information of types and variables."""
    further = ["-include", "assert.h", *_FULL_LIBRARY, *_UNOPTIMISED, "-debug-info-kind=limited"]
    return run_with_prelude(source, job, _arguments(job.options), further)


def _with_true_linkage(ptx: str) -> str:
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


def _compile_with_library(source: Source, job: Job) -> str:
    try:
        return _compile(source, job, _LEAN_LIBRARY)
    except CompileError as error:
        # Programs lean on what one header of libstdc++ happens to include.
        first = error.diagnostics[0]
        if first.code != cuda.INVALID_SOURCE.id or not _MAY_USE_LIBRARY.search(source.text):
            raise
    ptx = _compile(source, job, _FULL_LIBRARY)
    job.log.append(f"compiled again with more of the C++ library included, after: {first.message}")
    return ptx


def _compile(source: Source, job: Job, library: Sequence[str]) -> str:
    """In two runs of clang, between which its LLVM text is given nvcc's meaning."""
    llvm = _to_llvm(source, job, library)
    defined = shared_initialisers.with_direct_stores(undefined_behaviour.with_defined_behaviour(llvm))
    ptx = ptx_from_llvm(managed.with_annotations(defined), [*PTX_VERSION, *_code_arguments(job.options)], source, job)
    return _free_to_fuse(ptx) + restrict.comments(llvm)


def _free_to_fuse(ptx: str) -> str:
    """clang would fuse other products than nvcc, so it fuses none. That is left to the back end, and to `--fmad`."""
    return _ROUNDED.sub(lambda found: found[0] if found["asm"] else found[0].replace(".rn", ""), ptx)


def _to_llvm(source: Source, job: Job, library: Sequence[str]) -> str:
    """With the host's `long double` where that can be had, and else with one that is a `double`."""
    arguments = _arguments(job.options)
    try:
        if llvm := long_double.with_nvccs_layout(_parse(source, job, [*arguments, long_double.FLAG], library)):
            return llvm
    except CompileError as error:
        if not any(long_double.REFUSED_USE in found.message for found in error.diagnostics):
            raise
    job.log.append("compiled again with a `long double` of 8 bytes")
    return _parse(source, job, arguments, library)


def _parse(source: Source, job: Job, arguments: Sequence[str], library: Sequence[str]) -> str:
    """Few sources need an edit, so the others are spared the preprocessor's own run."""
    includes = ["-include", "assert.h", *library]  # assert.h is read again, in case -D has set NDEBUG
    try:
        llvm = run_with_prelude(source, job, arguments, [*includes, *_UNOPTIMISED, *constant_shifts.FLAGS])
    except CompileError as error:
        has_shifts = constant_shifts.are_reported(error)
        if not (edited := _edited(source, job, arguments, includes, has_shifts=has_shifts)):
            raise
    else:
        if not (edited := _edited(source, job, arguments, includes, has_shifts=False)):
            return llvm
    return run_clang([*arguments, *_UNOPTIMISED], source, job, edited)


def _edited(
    source: Source, job: Job, arguments: Sequence[str], includes: Sequence[str], *, has_shifts: bool
) -> str | None:
    """The preprocessed source, changed so that clang reads it as nvcc does. None if it needs no change."""
    headers = map(read_quietly, dict.fromkeys(job.dependencies))
    written = "\n".join((source.text, *job.options.defines, *headers))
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
