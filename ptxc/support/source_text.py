"""Bytes as people save them, to text as the front ends expect it."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from typing import Any

from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import inputs
from ptxc.errors import CompileError

MAX_SOURCE_BYTES = 512 * 2**20
STANDARD_INPUT = "<stdin>"
TimeLeft = Callable[[], float | None]  # seconds, or None for no limit. It raises once the time is up
_PIECE_BYTES = 1 << 18
_ELF = "\x7fELF"


def read_bytes(path: str | os.PathLike[str], time_left: TimeLeft = lambda: None) -> bytes:
    name = os.fspath(path)
    # Opening a named pipe waits for its writer, with no limit.
    at_once = os.O_NONBLOCK if sys.platform == "linux" and time_left() else 0
    try:
        with open(name, "rb", opener=lambda path, flags: os.open(path, flags | at_once)) as file:
            check_size(os.fstat(file.fileno()).st_size, name)
            return _read_stream(file, name, time_left)
    except (OSError, ValueError) as error:
        raise _unreadable(getattr(error, "strerror", None) or error, name) from None


def read_standard_input(time_left: TimeLeft = lambda: None) -> bytes:
    if sys.stdin is None:
        raise _unreadable("it is closed", STANDARD_INPUT)
    return _read_stream(sys.stdin.buffer, STANDARD_INPUT, time_left)


def _read_stream(file: Any, name: str, time_left: TimeLeft) -> bytes:
    """In pieces, because a pipe or a device has no size, and may have no end."""
    pieces: list[bytes] = []
    size = 0
    while True:
        while (seconds := time_left()) and not _has_data_within(file, seconds):
            pass
        if not (piece := file.read1(_PIECE_BYTES)):
            return b"".join(pieces)
        pieces.append(piece)
        size += len(piece)
        check_size(size, name)


def _has_data_within(file: Any, seconds: float) -> bool:
    if sys.platform == "win32":  # it cannot wait on a pipe
        return True
    import select

    waiting = select.poll()  # `select` takes no descriptor above 1023
    waiting.register(file, select.POLLIN)
    return bool(waiting.poll(1000 * seconds))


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
        text = data if isinstance(data, str) else data.decode(_encoding_of(data), "surrogateescape")
    except UnicodeDecodeError as error:
        message = f"this is a binary file, or {error.encoding.upper()} text that is damaged at byte {error.start}"
        raise _refuse(Diagnostic.at(inputs.NOT_SOURCE, message, None), name) from None
    text = text.lstrip("\ufeff").rstrip("\0\x1a \t\r\n") + "\n"
    if "\0" in text or text[0] < "\t":
        message = f"this is {'an ELF binary' if text.startswith(_ELF) else 'a binary file'}, not source text"
        raise _refuse(Diagnostic.at(inputs.NOT_SOURCE, message, None), name)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _encoding_of(data: bytes) -> str:
    """By its byte-order mark, or by where the zero bytes of its first characters are."""
    if data[:4].isascii() and all(data[:4]):  # nearly every file, which is spared the import
        return "utf-8"
    import json

    return json.detect_encoding(data)


def encode(text: str) -> bytes:
    """UTF-8, with each byte that `decode` kept. Half of a surrogate pair, which no file can hold, becomes `?`."""
    return re.sub("[\ud800-\udc7f\udd00-\udfff]", "?", text).encode(errors="surrogateescape")


def _unreadable(reason: object, name: str) -> CompileError:
    return _refuse(Diagnostic.at(inputs.UNREADABLE, f"cannot read the file: {reason}", None), name)


def _refuse(diagnostic: Diagnostic, name: str) -> CompileError:
    return CompileError([diagnostic._replace(file=name)])
