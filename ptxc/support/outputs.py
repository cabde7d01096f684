"""Where a command may write: never over a file that it reads, another of its outputs, or a file of another kind."""

from __future__ import annotations

import contextlib
import mmap
import os
import re
import stat
import sys
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from ptxc.errors import Error, UsageError
from ptxc.support.files import descriptor_of, write_atomically

STANDARD_STREAM = "-"


class Kind(NamedTuple):
    noun: str
    earlier: bytes = b""  # a pattern for the start of a file that one may replace. An empty file always may be


class _Claim(NamedTuple):
    path: str
    kind: Kind
    descriptor: int | None  # of a file that is open already, and is only written to
    identity: Hashable


def is_standard_output(path: str) -> bool:
    return path == STANDARD_STREAM or descriptor_of(path) == 1


class Outputs:
    """Those of one command. Claim each before the work, so that a refusal is quick and nothing is half written."""

    def __init__(self, inputs: Iterable[str] = ()) -> None:
        self._inputs: set[Hashable] = set()
        self._claims: list[_Claim] = []
        self.protect(inputs)

    def protect(self, inputs: Iterable[str]) -> None:
        """Also for those that become known only by doing the work, such as headers."""
        self._inputs.update(_identity(0 if path == STANDARD_STREAM else path) for path in inputs)
        for claim in self._claims:
            self._spare_inputs(claim)

    def claim(self, path: str, kind: Kind) -> None:
        descriptor = 1 if path == STANDARD_STREAM else descriptor_of(path)
        claim = _Claim(path, kind, descriptor, _identity(path if descriptor is None else descriptor))
        if claim.identity is None:
            return
        self._spare_inputs(claim)
        for other in self._claims:
            are_joined = None not in (descriptor, other.descriptor) and descriptor != other.descriptor  # as by `2>&1`
            if other.identity == claim.identity and not are_joined:
                where = "standard output" if descriptor == 1 else f"`{path}`"
                raise UsageError(f"the {other.kind.noun} and the {kind.noun} cannot both go to {where}")
        if descriptor is None and not _may_replace(path, kind):
            raise UsageError(f"`{path}` exists, and is not an earlier {kind.noun}: remove it, or write elsewhere")
        self._claims.append(claim)

    def claim_file(self, path: str, kind: Kind, default_name: str) -> str:
        """For a path that may mean a folder, which is then made. Returns the file's, with `-` for standard output."""
        if is_standard_output(path):
            file = STANDARD_STREAM
        elif (file := _file_in(path, default_name)) != path:
            make_folder(path)
        self.claim(file, kind)
        return file

    def _spare_inputs(self, claim: _Claim) -> None:
        if claim.descriptor is None and claim.identity in self._inputs:
            raise UsageError(f"the {claim.kind.noun} would overwrite an input: `{claim.path}` is already an input")


def make_folder(path: str) -> None:
    try:
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write in `{path}`: {error.strerror}") from None


def check_writable(path: str) -> None:
    """Before work that may take an hour."""
    if path != STANDARD_STREAM and (os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or os.curdir)):
        raise UsageError(f"cannot write `{path}`: name a file in a folder that exists")


def write_output(path: str, data: bytes) -> None:
    if path == STANDARD_STREAM:
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    try:
        write_atomically(path, data)
    except OSError as error:
        raise Error(f"cannot write `{path}`: {error.strerror}") from None


def _file_in(path: str, name: str) -> str:
    """The path, or `name` in it where it means a folder."""
    return os.path.join(path, name) if os.path.isdir(path) or os.path.basename(path) in ("", ".", "..") else path


def _identity(file: str | int) -> Hashable:
    """The same for all of a file's names. None for a terminal or /dev/null, where nothing can be lost."""
    with contextlib.suppress(OSError):
        status = os.stat(file)
        if stat.S_ISCHR(status.st_mode):
            return None
        if status.st_ino:  # some file systems number nothing
            return status.st_dev, status.st_ino
    return None if isinstance(file, int) else os.path.normcase(os.path.realpath(file))


def _may_replace(path: str, kind: Kind) -> bool:
    if not kind.earlier or not os.path.isfile(path) or not os.path.getsize(path):
        return True
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return re.match(kind.earlier, data) is not None
