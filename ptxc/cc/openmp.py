"""OpenMP in a CUDA source. clang calls LLVM's library and builds link libgomp, so `native/openmp/` stands between."""

from __future__ import annotations

import os
import re

from ptxc.cc.tools import compile_own_c
from ptxc.diagnostics import Source, Span
from ptxc.diagnostics.catalog import programs
from ptxc.errors import CompileError, refuse
from ptxc.native.build import NATIVE
from ptxc.support.files import write_atomically

_LAYER = ("regions.c", "loops.c", "tasks.c")
_MOST_VARIABLES = 256  # as in regions.c
_NAME = re.compile(r"__kmpc_\w+")
_DECLARED = re.compile(r"^declare .*@(__kmpc_\w+)\(", re.MULTILINE)
_REGION = re.compile(r"@__kmpc_fork_call\(ptr @\S+, i32 (\d+),")
_UNNAMED_LOCK = "ptr @.gomp_critical_user_.var"
_NAMED_LOCK = re.compile(r"(@\.gomp_critical_user_\w+)\.var\b")
# Part of a function's name, and the word of the directive that calls it.
_CONSTRUCTS = {
    **{word: word for word in ("taskloop", "teams", "cancel", "reduction", "scan", "affinity")},
    **{"taskred": "reduction", "doacross": "ordered", "completion_event": "detach", "alloc": "allocate"},
}


def over_libgomp(llvm: str, source: Source, host_flags: list[str], scratch: str) -> tuple[str, list[str]]:
    """The host pass's text, and the flags that link the layer into it."""
    wanted = set(_DECLARED.findall(llvm))
    flags = ["-mllvm", "-openmp-opt-disable"]  # that optimiser is for LLVM's library
    # A body is called through another type than its own, on purpose.
    own_flags = [
        "-emit-llvm",
        *(flag for flag in host_flags if flag.startswith("-fsanitize=")),
        "-fno-sanitize=function",
    ]
    for name in _LAYER:
        defined = set(_NAME.findall((NATIVE / "openmp" / name).read_text(encoding="utf-8")))
        if wanted & defined:
            write_atomically(path := os.path.join(scratch, f"{name}.bc"), compile_own_c(f"openmp/{name}", own_flags))
            flags += ["-mlink-builtin-bitcode", path]
        wanted -= defined
    if wanted:
        word = next((word for part, word in _CONSTRUCTS.items() if part in " ".join(wanted)), min(wanted))
        raise _refusal(f"this use of OpenMP's `{word}`", word, source)
    if max(map(int, _REGION.findall(llvm)), default=0) > _MOST_VARIABLES:
        raise _refusal(f"a parallel region that shares more than {_MOST_VARIABLES} variables", "parallel", source)
    # Critical sections take the locks that g++ gives them.
    return _NAMED_LOCK.sub(r"\1", llvm.replace(_UNNAMED_LOCK, "ptr null")), flags


def _refusal(subject: str, word: str, source: Source) -> CompileError:
    directive = re.search(rf"#\s*pragma\s+omp\b.*{word}", source.text)
    line = source.text.count("\n", 0, directive.start()) + 1 if directive else 1
    message = f"{subject} is not supported in a CUDA source"
    return refuse(
        programs.HOST_OPENMP, message, Span(source, line, 1), help="move it to a .cpp file, which g++ compiles"
    )
