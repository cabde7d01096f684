"""Files the results that came back from bundles, by device. An archive may come from anyone, and is never unpacked."""

from __future__ import annotations

import hashlib
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from ptxc.conformance.remote import RESULTS_MEMBER
from ptxc.conformance.results import Run, from_json, to_json
from ptxc.errors import Error
from ptxc.support.files import write_atomically

LARGEST_MEMBER = 64 << 20
_MOST_MEMBERS = 100
_DEVICES = "devices"


def read_archive(path: Path) -> list[Run]:
    try:
        if path.stat().st_size > LARGEST_MEMBER:
            raise Error(f"{path} is refused: it is larger than {LARGEST_MEMBER >> 20} MiB")
        with zipfile.ZipFile(path) as archive:
            if len(archive.infolist()) > _MOST_MEMBERS:
                raise Error(f"{path} is refused: it has more than {_MOST_MEMBERS} members")
            for member in archive.infolist():
                if problem := _problem(member):
                    raise Error(f"{path} is refused: its member {member.orig_filename!r:.100} {problem}")
            if RESULTS_MEMBER not in archive.namelist():
                raise Error(f"{path} has no {RESULTS_MEMBER}: it is not the archive that a bundle writes")
            with archive.open(RESULTS_MEMBER) as file:
                data = file.read(LARGEST_MEMBER)  # with no count, it would inflate the whole stream before any check
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError) as error:
        raise Error(f"{path} is not the ZIP archive that a bundle writes, or is damaged: {error}") from None
    if not (runs := from_json(data, str(path))) or not all(run.results for run in runs):
        raise Error(f"{path} holds no results")
    return runs


def _problem(member: zipfile.ZipInfo) -> str | None:
    name = PureWindowsPath(member.orig_filename)  # it takes either kind of slash
    if name.anchor:
        return "has an absolute path"
    if ".." in name.parts:
        return "has `..` in its path"
    if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
        return "is a link or a device"
    if member.file_size > LARGEST_MEMBER:
        return f"is larger than {LARGEST_MEMBER >> 20} MiB"
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others inflate without a limit
        return "is compressed in a way that bundles do not use"
    return None


def file_runs(runs: Iterable[Run], folder: Path) -> list[Path]:
    """Each run gets a name of its own, so none replaces another, and filing one twice changes nothing."""
    paths = []
    for run in runs:
        text = to_json([run]).encode()
        name = f"{_plain_name(run.started)}-{hashlib.sha256(text).hexdigest()[:8]}.json"
        paths.append(path := folder / _DEVICES / _plain_name(run.title) / name)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text)
    return paths


def latest_runs(folder: Path) -> list[Run]:
    """The last one filed for each device, by when it started."""
    newest = {path.parent: path for path in sorted((folder / _DEVICES).glob("*/*.json"))}
    return [run for path in newest.values() for run in from_json(path.read_bytes(), os.fspath(path))]


def _plain_name(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:80].strip("-") or "unknown"
