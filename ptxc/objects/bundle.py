"""Offload bundles: code objects for several architectures in one file, from which `hipModuleLoadData` picks.

The layout is the binary one in clang's "Clang Offload Bundler" document: a magic string, a count, then an offset, a
size and an ID for each entry. As in hipcc's, an empty host entry comes first and the others start on a page.
"""

from __future__ import annotations

import struct
from collections.abc import Iterable

from ptxc.errors import CodeObjectError, UsageError
from ptxc.objects.code_object import CodeObject

MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"
_COMPRESSED_MAGIC = b"CCOB"
_COUNT = struct.Struct("<Q")
_ENTRY = struct.Struct("<QQQ")
_HOST_ID = "host-x86_64-unknown-linux-gnu-"
_DEVICE_TRIPLE = "amdgcn-amd-amdhsa"
_ALIGNMENT = 4096


def make_bundle(code_objects: Iterable[CodeObject | bytes]) -> bytes:
    """One offload bundle of code objects that are each for a different architecture."""
    entries = {_HOST_ID: b""}
    for given in code_objects:
        code = given if isinstance(given, CodeObject) else CodeObject(given)
        entry_id = f"hipv4-{_DEVICE_TRIPLE}--{code.target_id}"
        if entry_id in entries:
            raise UsageError(f"a bundle holds one code object for each architecture, but {code.target_id} has two")
        entries[entry_id] = code.hsaco
    if len(entries) == 1:
        raise UsageError("a bundle needs at least one code object")
    header = bytearray(MAGIC + _COUNT.pack(len(entries)))
    header_size = len(header) + sum(_ENTRY.size + len(entry_id.encode()) for entry_id in entries)
    body = bytearray()
    for entry_id, data in entries.items():
        body += bytes(-(header_size + len(body)) % _ALIGNMENT)
        header += _ENTRY.pack(header_size + len(body), len(data), len(entry_id.encode())) + entry_id.encode()
        body += data
    return bytes(header + body)


def is_bundle(data: bytes) -> bool:
    return data.startswith((MAGIC, _COMPRESSED_MAGIC))


def read_code_objects(data: bytes) -> list[CodeObject]:
    """Every AMD code object in an offload bundle; or, given a plain code object, that one."""
    whole = CodeObject(data)
    if not is_bundle(whole.hsaco):
        return [whole]
    if whole.hsaco.startswith(_COMPRESSED_MAGIC):
        raise CodeObjectError("this offload bundle is compressed: build it again with `--no-offload-compress`")
    found = [CodeObject(content) for entry_id, content in _entries(whole.hsaco) if _DEVICE_TRIPLE.encode() in entry_id]
    if not found:
        raise CodeObjectError("this offload bundle holds no code object for an AMD GPU")
    return found


def _entries(data: bytes) -> list[tuple[bytes, bytes]]:
    (count,) = _COUNT.unpack(_slice(data, len(MAGIC), _COUNT.size))
    position = len(MAGIC) + _COUNT.size
    entries = []
    unclaimed = len(data)
    for _ in range(count):  # a false count soon runs off the end of the data
        offset, size, id_size = _ENTRY.unpack(_slice(data, position, _ENTRY.size))
        entries.append((_slice(data, position + _ENTRY.size, id_size), _slice(data, offset, size)))
        position += _ENTRY.size + id_size
        unclaimed -= size
        if unclaimed < 0:
            raise CodeObjectError("the offload bundle is damaged: its entries overlap")
    return entries


def _slice(data: bytes, offset: int, size: int) -> bytes:
    if offset + size > len(data):
        raise CodeObjectError(
            f"the offload bundle is truncated or damaged: it has {len(data)} bytes, but needs {offset + size}"
        )
    return data[offset : offset + size]
