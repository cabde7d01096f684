"""Runs clang's preprocessor, or shows that it would change nothing.

Text that comes from ptxc's own headers is set apart from the user's, for `library` to index.
"""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from ptxc.cuda.builtin.tokens import Page, Token, tokenize
from ptxc.cuda.compiler import INCLUDE_FOLDER, LANGUAGE, run_clang, user_path
from ptxc.diagnostics import Source
from ptxc.grammar import remembered
from ptxc.job import Job
from ptxc.options import Options

OWN_FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "include")
_ARGUMENTS = (
    *("-E", *LANGUAGE, "-D__PTXC_BUILTIN__", "-isystem", OWN_FOLDER),
    *("-ivfsoverlay", os.path.join(OWN_FOLDER, "host_headers.yaml"), "-include", "ptxc/implicit_macros.h"),
)
_MARKER = re.compile(r'^# (\d+) "((?:[^"\\\n]|\\.)*)".*\n', re.MULTILINE)
_ESCAPE = re.compile(rb"\\([0-7]{3}|.)")
_DEFINITION = re.compile(r"^#(?:define|undef) (\w+).*", re.MULTILINE)
_PLAIN_INCLUDE = re.compile(r"#\s*include\s*<([\w.]+)>\s*(?://.*)?")
_PLAIN_PRAGMA = re.compile(r"#\s*pragma\s+unroll[\w ]*(?://.*)?")
_DYNAMIC_MACRO = re.compile(r"_Pragma|__(?:LINE|FILE|FILE_NAME|BASE_FILE|COUNTER|DATE|TIME|TIMESTAMP|INCLUDE_LEVEL)__|__(?:has|is)_")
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
    for name, line, text in _regions(run_clang(_ARGUMENTS, source, job)):
        if name.startswith((INCLUDE_FOLDER, OWN_FOLDER)):
            bundled.append(text)
        else:
            path = user_path(name, source)
            tokens += tokenize(text, Page(text, files.setdefault(path, Source(path)), line))
    return Preprocessed(tokens, "".join(bundled))


def library_options(options: Options) -> Options:
    """Only what the text of our headers depends on."""
    return Options("", fast_math=options.fast_math, cuda_arch=options.cuda_arch, std=options.std)


def expand_headers(headers: tuple[str, ...], options: Options) -> tuple[str, frozenset[str]]:
    """The text of some of our headers, and the name of every macro that is defined after them."""
    includes = Source("<headers>", "".join(f"#include <{header}>\n" for header in headers))
    printed = run_clang([*_ARGUMENTS, "-dD"], includes, Job(options))
    text = "".join(text for _, _, text in _regions(_DEFINITION.sub("", printed)))
    return text, frozenset(_DEFINITION.findall(printed))


@functools.cache
def headers_version() -> str:
    """Changes whenever one of our headers does."""
    paths = [os.path.join(folder, name) for root in (INCLUDE_FOLDER, OWN_FOLDER) for folder, _, names in os.walk(root) for name in names]
    return " ".join(f"{path}:{(status := os.stat(path)).st_size}:{status.st_mtime_ns}" for path in sorted(paths))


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
    if options.defines or options.include_dirs or "#define" in text or _SPLICE_OR_DIGRAPH.search(text):
        return None
    tokens = tokenize(text, Page(text, source, 1))
    headers = _plain_includes(tokens, text)
    if headers is None or _DYNAMIC_MACRO.search(text):
        return None
    bundled, macros = _remembered_headers(headers, library_options(options))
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
        if (include := _PLAIN_INCLUDE.fullmatch(token.text)) and _is_ours(include[1]):
            headers.append(include[1])
        elif not _PLAIN_PRAGMA.fullmatch(token.text):
            return None
    return tuple(headers)


def _is_ours(header: str) -> bool:
    """The headers that kernels commonly include. Each can be read by the built-in front end."""
    return header in ("cuda.h", "cuda_runtime.h", "cuda_fp16.h", "cuda_bf16.h", "math.h", "stdio.h", "stdint.h", "float.h")


@functools.lru_cache(maxsize=64)
def _remembered_headers(headers: tuple[str, ...], options: Options) -> tuple[str, frozenset[str]]:
    key = f"{headers} {options} {headers_version()}"
    return remembered("cuda-includes", key, lambda: expand_headers(headers, options))
