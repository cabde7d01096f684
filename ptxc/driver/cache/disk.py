"""Entries as files, which any number of processes may read, write and remove at once without a lock.

A file is a mark with the format's version, a digest of the key and the entry, and the entry. It appears by a rename,
and one whose digest is wrong counts as absent.

So that a write need not measure the folder, each appends a byte to the ledger for every block that it takes. Once the
ledger is too long, the writer measures, removes what was used longest ago, and cuts the ledger to the truth.
"""

import contextlib
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from ptxc.driver.cache.digest import DIGEST_BYTES, digest
from ptxc.support.files import write_atomically

_MARK = b"ptxc cache 1\n"
_HEADER_BYTES = len(_MARK) + DIGEST_BYTES
_BLOCK_BYTES = 4096
_KEPT_BY_TRIMMING = 0.8
# An entry, or what a killed writer left. Nothing else is ever removed, in case the folder is one that holds more.
_OURS = r"[0-9a-f]{64}\.entry|\.ptxc-[0-9a-f]+\.tmp"


class StoredFile(NamedTuple):
    last_used: int
    size: int
    path: str


class Disk(NamedTuple):
    folder: str
    limit: int

    def get(self, key: str) -> bytes | None:
        try:
            with open(self._path(key), "rb") as file:
                header, entry = file.read(_HEADER_BYTES), file.read()
        except OSError:
            return None
        if header != _header(key, entry):
            return None
        with contextlib.suppress(OSError):
            os.utime(self._path(key))
        return entry

    def put(self, key: str, entry: bytes) -> None:
        blocks = _blocks(_HEADER_BYTES + len(entry))
        if blocks * _BLOCK_BYTES > self.limit:
            return
        with contextlib.suppress(OSError):
            os.makedirs(self.folder, exist_ok=True)
            with open(self._ledger, "ab", buffering=0) as ledger:
                ledger.write(bytes(blocks))  # first, so that what a killed writer leaves is counted too
                counted = ledger.tell()
            if counted == blocks or counted * _BLOCK_BYTES > self.limit:  # a new ledger knows nothing of older files
                self._make_room(blocks)
            write_atomically(self._path(key), _header(key, entry) + entry)

    def files(self) -> list[StoredFile]:
        return list(stored_files(self.folder, _OURS))

    def forget_sizes(self) -> None:
        """After files were removed by other means."""
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            os.unlink(self._ledger)

    def _make_room(self, blocks: int) -> None:
        files = sorted(self.files())
        used = blocks + sum(_blocks(file.size) for file in files)
        if used * _BLOCK_BYTES > self.limit:
            for file in files:
                if used * _BLOCK_BYTES <= self.limit * _KEPT_BY_TRIMMING:
                    break
                with contextlib.suppress(OSError):
                    os.unlink(file.path)
                used -= _blocks(file.size)
        os.truncate(self._ledger, used)

    def _path(self, key: str) -> str:
        return os.path.join(self.folder, f"{key}.entry")

    @property
    def _ledger(self) -> str:
        return os.path.join(self.folder, "ledger")


def stored_files(folder: str, name_pattern: str) -> Iterator[StoredFile]:
    """Others may be removing them meanwhile, and the folder need not exist."""
    with contextlib.suppress(OSError), os.scandir(folder) as found:
        for file in found:
            if re.fullmatch(name_pattern, file.name):
                with contextlib.suppress(OSError):
                    status = file.stat()
                    yield StoredFile(status.st_mtime_ns, status.st_size, file.path)


def _header(key: str, entry: bytes) -> bytes:
    return _MARK + digest(key.encode(), entry)


def _blocks(size: int) -> int:
    return -(-size // _BLOCK_BYTES)
