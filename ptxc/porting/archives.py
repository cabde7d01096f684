"""Unpacks wheels, zip files and tar files into a scratch folder, within limits.

Only regular files are written, only below that folder, and only as many bytes as the limits allow, whatever the
archive's headers claim.
"""

from __future__ import annotations

import lzma
import os
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from ptxc.porting.findings import Finding, bad_input
from ptxc.porting.workers import Call, Failure, call_here

MAX_MEMBERS = 200_000
MAX_UNPACKED_BYTES = 16 * 2**30
MAX_RATIO = 100  # the most repetitive CUDA libraries reach about 10
ALWAYS_ALLOWED_BYTES = 64 * 2**20

_CHUNK = 2**20
_ZIP = (".whl", ".zip", ".egg")
_TAR = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
# NotImplementedError is an unknown compression, and RuntimeError an encrypted member.
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
)

_Member = tuple[str, int, Callable[[], IO[bytes] | None]]  # name, size, and how to open it


def is_archive(path: str) -> bool:
    return path.lower().endswith(_ZIP + _TAR)


class Unpacker:
    def __init__(self, scratch: str, call: Call = call_here) -> None:
        self._call = call
        self._scratch = scratch
        self._names: list[str] = []
        self._folder = re.compile(re.escape(os.path.join(scratch, "archive")) + r"(\d+)")

    def name_of(self, text: str) -> str:
        """The text with each scratch folder named as the user knows it: `a.whl!/package/module.py`."""
        return self._folder.sub(lambda match: self._names[int(match[1])] + "!", text)

    def unpack(self, path: str) -> tuple[str, list[Finding]]:
        """The folder, and at most one finding. Whatever could be read is there, even if the rest could not."""
        folder = os.path.join(self._scratch, f"archive{len(self._names)}")
        self._names.append(self.name_of(path))
        os.mkdir(folder)
        problems = self._call(partial(_problems_of_unpacking, path, folder))
        if isinstance(problems, Failure):
            return folder, [bad_input(path, *problems)]
        if not problems:
            return folder, []
        more = f" (and {len(problems) - 1} more problems)" if len(problems) > 1 else ""
        return folder, [bad_input(path, problems[0] + more, "download it again, or unpack it and check the folder")]


def _problems_of_unpacking(path: str, folder: str) -> list[str]:
    problems: list[str] = []
    try:
        _unpack(path, folder, problems)
    except _DAMAGE as error:
        problems.append(f"cannot be read as an archive: {getattr(error, 'strerror', None) or error}")
    return problems


def _unpack(path: str, folder: str, problems: list[str]) -> None:
    room = min(max(os.path.getsize(path) * MAX_RATIO, ALWAYS_ALLOWED_BYTES), MAX_UNPACKED_BYTES)
    is_zip = path.lower().endswith(_ZIP)
    for count, (name, size, open_member) in enumerate(_zip_members(path) if is_zip else _tar_members(path)):
        if count >= MAX_MEMBERS:
            problems.append(f"has more than {MAX_MEMBERS} members")
            return
        if size > room:
            problems.append(f"`{name}` would unpack to {size >> 20} MiB, out of proportion to the archive")
            if is_zip:
                continue
            return  # the next member of a tar file lies beyond this one
        room -= size
        parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
        if ".." in parts or re.match(r"[/\\]|[A-Za-z]:", name):
            problems.append(f"`{name}` would be written outside the archive's folder")
            continue
        try:
            _write(open_member, size, os.path.join(folder, *parts))
        except _DAMAGE as error:
            problems.append(f"`{name}` cannot be unpacked: {getattr(error, 'strerror', None) or error}")
            if not is_zip:
                return


def _write(open_member: Callable[[], IO[bytes] | None], size: int, target: str) -> None:
    member = open_member()
    if member is None:
        return
    os.makedirs(os.path.dirname(target), exist_ok=True)
    with member, open(target, "wb") as file:
        try:
            while size >= 0 and (chunk := member.read(_CHUNK)):
                size -= file.write(chunk)
        except _DAMAGE:
            file.close()
            os.unlink(target)  # half a file would only cost a second finding
            raise


def _zip_members(path: str) -> Iterator[_Member]:
    with zipfile.ZipFile(path) as archive:
        for info in archive.infolist():
            if not info.filename.endswith("/") and not stat.S_ISLNK(info.external_attr >> 16):
                yield info.filename, info.file_size, partial(archive.open, info)


def _tar_members(path: str) -> Iterator[_Member]:
    with tarfile.open(path) as archive:
        for info in archive:
            yield info.name, info.size, partial(archive.extractfile, info) if info.isreg() else lambda: None
