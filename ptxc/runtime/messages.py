"""Collects what kernels leave in their module for the host: `printf` records, and the first failed `assert`.

The writers, and the two layouts, are in `ptxc/ptx/library/`. Each layout's version is the end of its symbol.
This module needs only the standard library.
"""

from __future__ import annotations

import struct
import sys
import warnings
from collections.abc import Collection
from typing import NamedTuple

from ptxc.errors import CodeObjectError
from ptxc.objects.note import is_message_buffer
from ptxc.runtime.backend import Backend, Handle
from ptxc.runtime.printf import format_records

_PRINTF, _ASSERT = "__ptxc_printf_v1", "__ptxc_assert_v1"
_PRINTF_HEADER = struct.Struct("<QQ")  # bytes asked for, calls dropped
_ASSERTION = struct.Struct("<III3I3I1024s1024s1024s")  # attended, failures, line, block, thread, three texts
_ATTENDED = struct.pack("<I", 1)


class Report(NamedTuple):
    output: bytes
    dropped: int
    failure: str | None

    def show(self) -> None:
        if self.output and sys.stdout is not None:
            encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
            sys.stdout.write(self.output.decode(errors="replace").encode(encoding, "replace").decode(encoding))
            sys.stdout.flush()
        if self.dropped:
            message = f"the device's printf buffer filled up, and the output of {self.dropped} calls was lost"
            warnings.warn_explicit(f"{message}: print less, or synchronize more often", RuntimeWarning, "ptxc", 0)


class Messages:
    """The buffers of one loaded module."""

    def __init__(self, printf: tuple[int, int] | None, assertion: int | None) -> None:
        self._printf = printf
        self._assertion = assertion

    @classmethod
    def attach(cls, backend: Backend, module: Handle, variables: Collection[str]) -> Messages | None:
        """None for a module that neither prints nor asserts."""
        ours = {symbol for symbol in variables if is_message_buffer(symbol)}
        if unknown := ours - {_PRINTF, _ASSERT}:
            raise CodeObjectError(f"the code object's `{min(unknown)}` comes from a newer ptxc: upgrade, or recompile")
        if not ours:
            return None
        printf = backend.find_variable(module, _PRINTF) if _PRINTF in ours else None
        assertion = backend.find_variable(module, _ASSERT)[0] if _ASSERT in ours else None
        if assertion is not None:
            # HIP answers a trap by aborting the process. Told that someone is listening, the thread just exits.
            backend.write(assertion, memoryview(_ATTENDED))
        return cls(printf, assertion)

    def take(self, backend: Backend) -> Report:
        """Read the buffers and empty them. No kernel of the module may be running."""
        output, dropped = _take_output(backend, *self._printf) if self._printf else (b"", 0)
        return Report(output, dropped, None if self._assertion is None else _take_failure(backend, self._assertion))


def _take_output(backend: Backend, address: int, size: int) -> tuple[bytes, int]:
    asked, dropped = _PRINTF_HEADER.unpack(_read(backend, address, _PRINTF_HEADER.size))
    if not asked:
        return b"", 0
    used = _read(backend, address, min(_PRINTF_HEADER.size + asked, size))
    backend.write(address, memoryview(bytes(len(used))))
    return format_records(used[_PRINTF_HEADER.size :]), dropped


def _take_failure(backend: Backend, address: int) -> str | None:
    _, failures, line, *rest = _ASSERTION.unpack(_read(backend, address, _ASSERTION.size))
    if not failures:
        return None
    backend.write(address, memoryview(_ATTENDED.ljust(_ASSERTION.size, b"\0")))
    block, thread = (",".join(map(str, index)) for index in (rest[:3], rest[3:6]))
    condition, file, function = (text.partition(b"\0")[0].decode(errors="replace") for text in rest[6:])
    others = f" So did an assertion in {failures - 1} other thread{'s' * (failures > 2)}." if failures > 1 else ""
    return f"{file}:{line}: {function}: block: [{block}], thread: [{thread}] Assertion `{condition}` failed.{others}"


def _read(backend: Backend, address: int, size: int) -> bytes:
    data = bytearray(size)
    backend.read(address, memoryview(data))
    return bytes(data)
