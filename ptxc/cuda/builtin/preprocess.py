"""Runs clang's preprocessor, or shows that it would change nothing.

Text that comes from ptxc's own headers is set apart from the user's, for `library` to index.
"""

from __future__ import annotations

import functools
import marshal
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from ptxc.cuda import cccl
from ptxc.cuda.builtin import limits
from ptxc.cuda.builtin.parse.tokens import Page, Token, tokenize
from ptxc.cuda.builtin.refusal import outside
from ptxc.cuda.clang.compiler import LANGUAGE, run_clang, user_path
from ptxc.cuda.own_headers import BUILTIN_FOLDER, HEADER_FOLDERS, header_stamps
from ptxc.diagnostics import Source, Span
from ptxc.diagnostics.catalog import cuda
from ptxc.errors import CompileError
from ptxc.job import Job
from ptxc.options import Options
from ptxc.support.derived import derived
from ptxc.support.source_text import read_quietly

_ARGUMENTS = (
    *("-E", *LANGUAGE, "-D__PTXC_BUILTIN__", "-isystem", BUILTIN_FOLDER),
    *("-ivfsoverlay", os.path.join(BUILTIN_FOLDER, "host_headers.yaml"), "-include", "ptxc/implicit_macros.h"),
)
_FULL_CXX = "full_cxx.h"  # the header that stops the built-in front end
_COMMON_HEADERS = (
    *("cuda.h", "cuda_runtime.h", "cuda_fp16.h", "cuda_bf16.h"),
    *("math.h", "cmath", "stdio.h", "cstdio", "stdint.h", "cstdint", "float.h", "cfloat"),
)
_MARKER = re.compile(r'^# (\d+) "((?:[^"\\\n]|\\.)*)".*\n', re.MULTILINE)
_ESCAPE = re.compile(rb"\\([0-7]{3}|.)")
_DEFINITION = re.compile(r"^#(?:define|undef) (\w+) ?(.*)", re.MULTILINE)
_PLAIN_INCLUDE = re.compile(r"#\s*include\s*<([\w.]+)>\s*(?://.*)?")
_PLAIN_PRAGMA = re.compile(r"#\s*pragma\s+unroll[\w ]*(?://.*)?")
_DYNAMIC_MACRO = re.compile(
    r"_Pragma|__(?:LINE|FILE|FILE_NAME|BASE_FILE|COUNTER|DATE|TIME|TIMESTAMP|INCLUDE_LEVEL)__|__(?:has|is)_"
)
_SPLICE_OR_DIGRAPH = re.compile(r"\\\s*\n|%:")


class Preprocessed(NamedTuple):
    tokens: list[Token]  # the user's
    bundled: str  # from the headers of ours that the source included


def preprocess(source: Source, job: Job) -> Preprocessed:
    if unchanged := _without_clang(source, job):
        return unchanged
    tokens: list[Token] = []
    bundled: list[str] = []
    files = {source.name: source}
    for name, line, text in _regions(_run(source, job)):
        if name.startswith(HEADER_FOLDERS):
            bundled.append(text)
        else:
            job.time_left()
            path = user_path(name, source)
            page = Page(text, files.setdefault(path, Source(path, read_quietly)), line)
            _check_expansion(page)
            tokens += tokenize(text, page)
    return Preprocessed(tokens, "".join(bundled))


def _check_expansion(page: Page) -> None:
    """clang prints what a macro makes on the line that uses it."""
    lines = page.text.split("\n") if len(page.text) > limits.EXPANDED_CHARACTERS else ()
    for number, line in enumerate(lines, page.first_line):
        if len(line) > limits.EXPANDED_CHARACTERS + len(page.source.line(number) or ""):
            message = f"a macro expands into more than {limits.EXPANDED_CHARACTERS:,} characters"
            raise limits.exceeded(message, Span(page.source, number, 1, 1))


def _run(source: Source, job: Job) -> str:
    try:
        return run_clang(_ARGUMENTS, source, job)
    except CompileError as error:
        first = error.diagnostics[0]
        is_ours = first.code == cuda.INVALID_SOURCE.id and os.path.basename(first.subject or "") == _FULL_CXX
        if not is_ours and not (first.subject or "").startswith(cccl.HEADERS):  # not on the path: they take seconds
            raise
        refusal = outside("this header, which is written with classes").diagnostic()
        place = {field: getattr(first, field) for field in ("file", "line", "column", "excerpt", "marked")}
        raise CompileError([refusal._replace(**place)]) from None


def library_options(options: Options) -> Options:
    """Only what the text of our headers depends on."""
    return Options("", fast_math=options.fast_math, ftz=options.ftz, cuda_arch=options.cuda_arch, std=options.std)


def expand_headers(headers: tuple[str, ...], options: Options) -> tuple[str, frozenset[str]]:
    """The text of some of our headers, and the name of every macro that would change a source after them."""
    includes = Source("<headers>", "".join(f"#include <{header}>\n" for header in headers))
    printed = run_clang([*_ARGUMENTS, "-dD"], includes, Job(options))
    text = "".join(text for _, _, text in _regions(_DEFINITION.sub("", printed)))
    return text, frozenset(name for name, replacement in _DEFINITION.findall(printed) if replacement != name)


def _regions(printed: str) -> Iterator[tuple[str, int, str]]:
    """Each stretch of clang's output that holds something, with the file and the line where it starts."""
    pieces = _MARKER.split(printed)
    for line, name, text in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        if text.strip():
            yield _unescaped(name), int(line), text


def _unescaped(name: str) -> str:
    def byte(escape: re.Match[bytes]) -> bytes:
        code = escape[1]
        return bytes([int(code, 8) & 0xFF]) if len(code) == 3 else {b"n": b"\n", b"t": b"\t"}.get(code, code)

    return os.fsdecode(_ESCAPE.sub(byte, os.fsencode(name))) if "\\" in name else name


def _without_clang(source: Source, job: Job) -> Preprocessed | None:
    """For a source that uses no macro, and no directive but `#pragma unroll` and includes of our own headers."""
    options, text = job.options, source.text
    if options.defines or options.undefines or options.include_dirs or options.forced_includes:
        return None
    if "#define" in text or _SPLICE_OR_DIGRAPH.search(text):
        return None
    tokens = tokenize(text, Page(text, source, 1))
    headers = _plain_includes(tokens, text)
    if headers is None or _DYNAMIC_MACRO.search(text):
        return None
    bundled, macros = _derived_headers(headers, library_options(options))
    if not macros.isdisjoint([token.text for token in tokens]):
        return None
    return Preprocessed(tokens, bundled)


def _plain_includes(tokens: list[Token], text: str) -> tuple[str, ...] | None:
    """The headers included, or None if anything else needs the preprocessor's attention."""
    headers = []
    for token in tokens:
        if token.kind in ("stray", "other"):
            return None
        if token.kind != "directive":
            continue
        if text[text.rfind("\n", 0, token.offset) + 1 : token.offset].strip():
            return None
        if (include := _PLAIN_INCLUDE.fullmatch(token.text)) and include[1] in _COMMON_HEADERS:
            headers.append(include[1])
        elif not _PLAIN_PRAGMA.fullmatch(token.text):
            return None
    return tuple(headers)


@functools.lru_cache(maxsize=64)
def _derived_headers(headers: tuple[str, ...], options: Options) -> tuple[str, frozenset[str]]:
    key = f"{headers} {options} {header_stamps()}"
    stored = derived("cuda-includes", key, lambda: marshal.dumps(expand_headers(headers, options)))
    expansion: tuple[str, frozenset[str]] = marshal.loads(stored)
    return expansion
