"""Bytes as people save them, to text as the front ends expect it."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from typing import Any

from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import inputs
from ptxc.errors import CompileError

MAX_SOURCE_BYTES = 512 * 2**20
_PIECE_BYTES = 1 << 18
_ELF = "\x7fELF"


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    name = os.fspath(path)
    try:
        with open(name, "rb") as file:
            check_size(os.fstat(file.fileno()).st_size, name)
            return read_stream(file, name)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise _refuse(Diagnostic.at(inputs.UNREADABLE, f"cannot read the file: {reason}", None), name) from None


def read_stream(file: Any, name: str, wait: Callable[[], None] = lambda: None) -> bytes:
    """In pieces, because a pipe or a device has no size, and may have no end. `wait` comes before each."""
    pieces, size = [], 0
    wait()
    while piece := file.read1(_PIECE_BYTES):
        pieces.append(piece)
        size += len(piece)
        check_size(size, name)
        wait()
    return b"".join(pieces)


def read_quietly(path: str) -> str:
    """A regular file's text, or "" where it cannot be had: for showing a line in a diagnostic."""
    try:
        return decode(read_bytes(path), path) if os.path.isfile(path) else ""
    except CompileError:
        return ""


def check_size(size: int, name: str) -> None:
    if size > MAX_SOURCE_BYTES:
        message = f"the input is larger than the limit of {MAX_SOURCE_BYTES >> 20} MiB"
        raise _refuse(Diagnostic.at(inputs.TOO_LARGE, message, None), name)


def decode(data: bytes | str, name: str) -> str:
    """Text with Unix line ends, no byte-order mark and no trailing NUL. A byte that is not UTF-8 is kept as it is."""
    check_size(len(data), name)
    try:
        text = data if isinstance(data, str) else data.decode(json.detect_encoding(data), "surrogateescape")
    except UnicodeDecodeError as error:
        message = f"this is a binary file, or {error.encoding.upper()} text that is damaged at byte {error.start}"
        raise _refuse(Diagnostic.at(inputs.NOT_SOURCE, message, None), name) from None
    text = text.lstrip("\ufeff").rstrip("\0\x1a \t\r\n") + "\n"
    if "\0" in text or text[0] < "\t":
        message = f"this is {'an ELF binary' if text.startswith(_ELF) else 'a binary file'}, not source text"
        raise _refuse(Diagnostic.at(inputs.NOT_SOURCE, message, None), name)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encode(text: str) -> bytes:
    """UTF-8, with each byte that `decode` kept. Half of a surrogate pair, which no file can hold, becomes `?`."""
    return re.sub("[\ud800-\udc7f\udd00-\udfff]", "?", text).encode(errors="surrogateescape")


def _refuse(diagnostic: Diagnostic, name: str) -> CompileError:
    return CompileError([diagnostic._replace(file=name)])
