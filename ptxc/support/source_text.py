"""Bytes as people save them, to text as the front ends expect it."""

from __future__ import annotations

import codecs
import os
from typing import IO

from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import inputs
from ptxc.errors import CompileError

MAX_SOURCE_BYTES = 512 * 2**20
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SNIFFED_BYTES = 256
_PIECE_BYTES = 1 << 18


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    name = os.fspath(path)
    try:
        with open(name, "rb") as file:
            check_size(os.fstat(file.fileno()).st_size, name)
            return read_stream(file, name)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise _refuse(Diagnostic.at(inputs.UNREADABLE, f"cannot read the file: {reason}", None), name) from None


def read_stream(file: IO[bytes], name: str) -> bytes:
    """In pieces, because a pipe or a device has no size, and may have no end."""
    pieces, size = [], 0
    while piece := file.read(_PIECE_BYTES):
        pieces.append(piece)
        size += len(piece)
        check_size(size, name)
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
    """Text with Unix line ends, no byte-order mark and no trailing NUL."""
    check_size(len(data), name)
    text = data if isinstance(data, str) else _decode_bytes(data)
    text = text.lstrip("\ufeff").rstrip("\0\x1a \t\r\n") + "\n"
    if "\0" in text:
        message = "this is a binary file, not source text"
        if text.startswith("\x7fELF"):
            message = "this is an ELF binary, not source text"
        raise _refuse(Diagnostic.at(inputs.NOT_SOURCE, message, None), name)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode_bytes(data: bytes) -> str:
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None) or _unmarked_utf16(data)
    if encoding:
        return data.decode(encoding, errors="replace").rstrip("\ufffd")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("latin-1")


def _unmarked_utf16(data: bytes) -> str | None:
    head = data[:_SNIFFED_BYTES]
    for encoding, high, low in (("utf-16-le", head[1::2], head[0::2]), ("utf-16-be", head[0::2], head[1::2])):
        if len(high) > 1 and high.count(0) > 0.9 * len(high) and low.count(0) < 0.1 * len(low):
            return encoding
    return None


def _refuse(diagnostic: Diagnostic, name: str) -> CompileError:
    return CompileError([diagnostic._replace(file=name)])
