"""Preprocesses a source without the headers of libraries that are not there.

Whatever uses their declarations then has an error, which shows whether a kernel needs them. A macro can be missed in
silence, so no condition may test one that such a header could have defined.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Callable, Sequence

from ptxc.diagnostics import Diagnostic, Source
from ptxc.diagnostics.catalog import cuda
from ptxc.errors import CompileError
from ptxc.job import Job
from ptxc.support.processes import scratch_folder
from ptxc.support.source_text import read_quietly

_MOST_HEADERS = 64
_PLAIN_PATH = re.compile(r"(?:\w[\w.+-]*/)*\w[\w.+-]*", re.ASCII)
# Libraries for the host. One that is not listed counts as a library only in angle brackets.
_LIBRARY = re.compile(
    r"(?P<family>cu(?:blas|dnn|fft|file|pti|rand|solver|sparse|tensor)|npp|nccl|nv(?:jpeg|ml|rtc|tx|ToolsExt)|NvInfer)"
    r"[\w/]*\.h(?:pp)?|(?P<folder>boost|opencv2?|torch|ATen|c10|pybind11|gtest|gmock|gflags|glog|gsl|GL|GLFW|SDL2?"
    r"|fmt|spdlog|tbb|benchmark|catch2|nlohmann|numpy|tensorflow)/.*"
    r"|(?P<file>Python|hdf5|H5Cpp|netcdf|png|jpeglib|zlib|fftw3|cblas|lapacke|mkl|mex|gdal\w*|cuda_gl_interop|cudaGL"
    r"|helper_(?:cuda|cuda_drvapi|functions|gl|image|string|timer)|cutil|cutil_inline|[Ww]indows|conio)\.h"
)
_OTHER_PREFIXES = {"opencv": "CV_", "Python": "PY", "ATen": "AT_", "hdf5": "H5", "tensorflow": "TF_"}
_CONDITION = re.compile(
    r"^[ \t]*#[ \t]*(?:el)?if(?:n?def)?\b((?:.*\\\n)*.*)(?P<guard>\s*#[ \t]*define[ \t]+\w+[ \t]*$)?", re.MULTILINE
)
_DEFINITION = re.compile(r"(?P<default>#[ \t]*if.*\s*)?#[ \t]*define[ \t]+(?P<name>\w+)")
_COMMENT = re.compile(r"//.*|/\*.*")


def preprocessed_without(
    preprocess: Callable[[Sequence[str]], str], source: Source, job: Job, missing: list[Diagnostic]
) -> str:
    """`preprocess` takes further arguments. The errors that were passed over join `missing`."""
    with scratch_folder() as folder:
        try:
            while True:
                try:
                    text = preprocess(["-idirafter", folder])
                    break
                except CompileError as error:
                    if len(missing) == _MOST_HEADERS or not _supply(error.diagnostics[0], folder):
                        raise CompileError([*missing[:1], *error.diagnostics][: len(error.diagnostics)]) from None
                    missing.append(error.diagnostics[0])
        finally:
            job.dependencies[:] = [path for path in job.dependencies if not path.startswith(folder)]
    tested = _undefined_in_conditions(source, job) if missing else set()
    for header in missing:
        if macro := next((name for name in sorted(tested) if _may_define(header.subject or "", name)), None):
            note = f"a condition tests the macro `{macro}`, which that file may define"
            raise CompileError([header._replace(notes=(*header.notes, note))])
    return text


def _supply(error: Diagnostic, folder: str) -> bool:
    """Makes an empty file, for a library's header."""
    name = error.subject or ""
    if error.code not in (cuda.MISSING_INCLUDE.id, cuda.LIBRARY_NOT_PROVIDED.id) or not _PLAIN_PATH.fullmatch(name):
        return False
    if _LIBRARY.fullmatch(name) or f"<{name}>" in (error.excerpt or ""):
        with contextlib.suppress(OSError):  # one name may be another's folder
            os.makedirs(os.path.dirname(path := os.path.join(folder, name)), exist_ok=True)
            open(path, "x").close()
            return True
    return False


def _undefined_in_conditions(source: Source, job: Job) -> set[str]:
    """Apart from include guards and the compiler's own macros."""
    written = "\n".join((source.text, *map(read_quietly, dict.fromkeys(job.dependencies))))
    conditions = (_COMMENT.sub("", found[1]) for found in _CONDITION.finditer(written) if not found["guard"])
    tested = {name for condition in conditions for name in re.findall(r"\b[A-Za-z]\w*", condition)}
    defined = {
        found["name"] for found in _DEFINITION.finditer(written) if found["name"] not in (found["default"] or "")
    }
    given = {re.split(r"[=(]", definition)[0] for definition in job.options.defines}
    return tested - defined - given - {"defined", "NDEBUG", "CUDA_VERSION", "CUDART_VERSION"}


def _may_define(header: str, macro: str) -> bool:
    if not (library := _LIBRARY.fullmatch(header)):
        return True
    stem = (library["family"] or library["folder"] or library["file"]).rstrip("23")
    return macro.upper().startswith((stem.upper(), _OTHER_PREFIXES.get(stem, stem)))
