"""The records that carry relocatable device code from `-dc` to the device link, inside objects and archives.

A record is found by its first bytes, so it survives `ar`, `ld -r` and `strip`.
"""

from __future__ import annotations

import json
import mmap
import os
import struct
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ptxc.errors import UsageError

_MAGIC = b"\x89ptxc device link\x00\xff"
_VERSION = 1
_HEADER = struct.Struct("<II")  # the version, and the size of what follows
_THIN_ARCHIVE = b"!<thin>\n"


class Unit(NamedTuple):
    """The device code of one source."""

    id: str
    source: str
    ptx: str
    fmad: bool
    fast_math: bool
    cuda_arch: int
    archs: list[str]  # that it was compiled for


def unit_record(unit: Unit) -> bytes:
    return _packed({"unit": unit._asdict()})


def link_record(units: Iterable[Unit]) -> bytes:
    """Marks the object that a device link makes."""
    return _packed({"linked": [unit.id for unit in units]})


def unlinked_units(paths: Iterable[str]) -> list[Unit]:
    """Those in these objects and archives for which none of them holds a device link."""
    records = [record for path in paths for record in _records(path)]
    linked = {unit for record in records for unit in record.get("linked", ())}
    units = {record["unit"]["id"]: Unit(**record["unit"]) for record in records if "unit" in record}
    return [unit for unit in units.values() if unit.id not in linked]


def _packed(record: dict[str, Any]) -> bytes:
    data = zlib.compress(json.dumps(record).encode())
    return _MAGIC + _HEADER.pack(_VERSION, len(data)) + data


def _records(path: str) -> Iterator[dict[str, Any]]:
    if not os.path.getsize(path):
        return
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if data[: len(_THIN_ARCHIVE)] == _THIN_ARCHIVE:
            for member in _thin_members(path):
                yield from _records(member)
        elif data[:4] != b"\x7fELF" or data[16] == 1:  # a shared library has had its own device link
            start = 0
            while (start := data.find(_MAGIC, start)) >= 0:
                start += len(_MAGIC)
                yield _unpacked(data, start, path)


def _unpacked(data: mmap.mmap, start: int, path: str) -> dict[str, Any]:
    try:
        version, size = _HEADER.unpack_from(data, start)
        if version > _VERSION:
            raise UsageError(f"`{path}` was compiled by a later release of ptxc: compile it again")
        start += _HEADER.size
        return dict(json.loads(zlib.decompress(data[start : start + size])))
    except (struct.error, zlib.error):
        raise UsageError(f"the device code in `{path}` is damaged: compile it again") from None


def _thin_members(path: str) -> list[str]:
    from ptxc.support import processes
    from ptxc.support.toolchain import zig_command

    listed = processes.run([*zig_command("ar"), "t", path], timeout=None).output
    return [os.fsdecode(line) for line in listed.splitlines()]
