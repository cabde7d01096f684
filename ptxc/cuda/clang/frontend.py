"""The front end for full C++: the bundled clang turns CUDA into PTX, against our own headers."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Sequence

from ptxc.cuda.clang.compiler import LANGUAGE, PTX_VERSION, fixed_arguments, ptx_from_llvm, run_clang
from ptxc.cuda.clang.messages import DamagedHeader
from ptxc.cuda.clang.precompiled import PRELUDE, precompiled_prelude
from ptxc.diagnostics import Source
from ptxc.diagnostics.catalog import cuda
from ptxc.errors import CompileError
from ptxc.job import Job
from ptxc.options import Options
from ptxc.support.toolchain import zig_folder

# CUDA programs pun types, pass unset values through shuffles and leave out a `return`, and nvcc lets them.
_LENIENCE = ("-relaxed-aliasing", "-no-enable-noundef-analysis", "-fno-strict-return")
_COMPLEX = ("-complex-range=improved",)  # in line: the default calls a run-time library
_MANGLING = ("-fclang-abi-compat=17",)  # as nvcc: later releases add the types of a template's value parameters
# What suits NVIDIA's machine and not AMD's is left to the second run of LLVM, which knows the real target.
_OPTIMISER = (
    *("-O2", "-disable-llvm-verifier", "-discard-value-names", "-no-integrated-as"),
    *("-mllvm", "-enable-memcpyopt-without-libcalls", "-mllvm", "-disable-lsr"),
    *("-mllvm", "-unroll-runtime=false", "-mllvm", "-unroll-allow-partial=false"),
    *("-mllvm", "-expand-fp-convert-bits=64"),  # in line: there is no run-time library for __int128
)
_LINE_TABLES = ("-debug-info-kind=line-directives-only", "-dwarf-version=2", "-fno-dwarf-directory-asm")
_FAST_MATH = (
    "-fdenormal-fp-math-f32=preserve-sign,preserve-sign",
    *("-mllvm", "-nvptx-prec-divf32=0", "-mllvm", "-nvptx-prec-sqrtf32=0"),
)
_SYSTEM_HEADERS = (
    "libcxx/include",
    "libcxxabi/include",
    "include",
    "libc/include/x86-linux-gnu",
    "libc/include/generic-glibc",
    "libc/include/x86-linux-any",
    "libc/include/any-linux-any",
)
# By default each header of libc++ includes many others, which doubles the time that a usual program takes.
_LEAN_LIBRARY = ("-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES",)
_FULL_LIBRARY = ("-include", "ptxc/host/standard_library.h")
_MAY_USE_LIBRARY = re.compile(r'\bstd\b|#\s*include\s*(?:"|<(?!cuda|cooperative_groups|mma\.h|math\.h|std\w+\.h))')
_PERHAPS_PRIVATE = re.compile(
    r"\.(?:visible|weak) (?P<kind>\.(?:entry|global|const) (?:[.\d]\w* )*)(?P<symbol>_Z[\w$]*(?:L\d|_GLOBAL__N)[\w$]*)"
)
_NARROW_IN_PTX = re.compile(r"\tcvt\.rzi(?:\.ftz)?\.[su]16\.f(?:32|64) \t")
_NARROW_IN_LLVM = re.compile(r"^  %(\S+) = (fpto[su]i (?:float|double) \S+) to (i8|i16)\b(.*)$", re.MULTILINE)
_MANGLED = re.compile(r"\b_Z[\w$]+")
# The bundled libc++ has no `__config_site`: its build settings come as macros.
_LIBRARY_SETTINGS = (
    "__GLIBC_MINOR__=31",
    "_LIBCPP_ABI_VERSION=1",
    "_LIBCPP_ABI_NAMESPACE=__1",
    "_LIBCPP_HAS_THREADS=1",
    "_LIBCPP_HAS_MONOTONIC_CLOCK=1",
    "_LIBCPP_HAS_TERMINAL=1",
    "_LIBCPP_HAS_MUSL_LIBC=0",
    "_LIBCPP_HAS_VENDOR_AVAILABILITY_ANNOTATIONS=0",
    "_LIBCPP_HAS_FILESYSTEM=1",
    "_LIBCPP_HAS_RANDOM_DEVICE=1",
    "_LIBCPP_HAS_LOCALIZATION=1",
    "_LIBCPP_HAS_UNICODE=1",
    "_LIBCPP_HAS_WIDE_CHARACTERS=1",
    "_LIBCPP_HAS_TIME_ZONE_DATABASE=1",
    "_LIBCPP_DISABLE_VISIBILITY_ANNOTATIONS",
    "_LIBCPP_PSTL_BACKEND_SERIAL",
    "_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE",
    "_LIBCPP_ASSERTION_SEMANTIC_DEFAULT=_LIBCPP_ASSERTION_SEMANTIC_IGNORE",
    # libstdc++, which nvcc's users have, still offers what C++17 removed.
    "_LIBCPP_ENABLE_CXX17_REMOVED_AUTO_PTR",
    "_LIBCPP_ENABLE_CXX17_REMOVED_BINDERS",
    "_LIBCPP_ENABLE_CXX17_REMOVED_RANDOM_SHUFFLE",
    "_LIBCPP_ENABLE_CXX17_REMOVED_UNARY_BINARY_FUNCTION",
)


def compile_to_ptx(source: Source, job: Job) -> str:
    return _with_true_linkage(_compile_with_library(source, job))


def described_llvm(source: Source, job: Job) -> str:
    """LLVM's text before any optimisation, with the debugging information of types and variables."""
    return _run(source, job, [*_FULL_LIBRARY, "-emit-llvm", "-disable-llvm-passes", "-debug-info-kind=limited"])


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
    """nvcc converts a float to a char or short by way of an int, so a value out of range wraps.

    LLVM assumes that it fits, and an `unsigned char` could hold 256. Only LLVM's text shows the narrow type.
    """
    ptx = _run(source, job, library)
    if not _NARROW_IN_PTX.search(ptx):
        return ptx
    llvm = _run(source, job, [*library, "-emit-llvm"])
    llvm = _NARROW_IN_LLVM.sub(r"  %wide.\1 = \2 to i32\4\n  %\1 = trunc i32 %wide.\1 to \3\4", llvm)
    return ptx_from_llvm(llvm, [*PTX_VERSION, *_code_arguments(job.options)], source, job)


def _run(source: Source, job: Job, further: Sequence[str]) -> str:
    arguments = _arguments(job.options)
    output = ["-include", "assert.h", *further]  # assert.h is read again, in case -D has set NDEBUG
    if header := precompiled_prelude([*fixed_arguments(job.options), *arguments], job):
        try:
            return run_clang([*arguments, "-include-pch", header, *output], source, job)
        except DamagedHeader:
            with contextlib.suppress(OSError):
                os.unlink(header)
    return run_clang([*arguments, "-include", PRELUDE, *output], source, job)


def _arguments(options: Options) -> list[str]:
    arguments = [*LANGUAGE, *_LENIENCE, *_COMPLEX, *_MANGLING, *_code_arguments(options)]
    for folder in _SYSTEM_HEADERS:
        arguments += ["-isystem", os.path.join(zig_folder(), "lib", *folder.split("/"))]
    return arguments + [f"-D{setting}" for setting in _LIBRARY_SETTINGS]


def _code_arguments(options: Options) -> list[str]:
    return [
        *(*_OPTIMISER, *_LINE_TABLES, "-target-cpu", "sm_90" if options.cuda_arch >= 900 else "sm_80"),
        f"-ffp-contract={'fast' if options.fmad else 'off'}",
        *(_FAST_MATH if options.fast_math else ()),
    ]
