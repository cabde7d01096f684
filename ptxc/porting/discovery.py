"""Which files a check looks at. Whatever is left out is recorded, with the reason."""

from __future__ import annotations

import errno
import importlib.metadata
import os
import re
import stat
from collections.abc import Sequence

from ptxc.errors import UsageError
from ptxc.porting.archives import Unpacker, is_archive
from ptxc.porting.examine import kind_of
from ptxc.porting.findings import Finding, Skipped, bad_input, unreadable
from ptxc.porting.given import Given
from ptxc.porting.ignores import Ignores, patterns
from ptxc.porting.workers import Call, call_here
from ptxc.support.files import normalised

_NEVER_SOURCE = {".git", ".hg", ".svn", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis"}
_VENDORED = re.compile(
    r"_?vendor(?:ed)?|(?:third|3rd)[_-]?party|extern(?:als?)?|_deps|node_modules|site-packages", re.I
)
# A file that marks the folder of that name as a copy of one of NVIDIA's header libraries.
_LIBRARY_MARKS = {
    "thrust": "version.h",
    "cub": "version.cuh",
    "cutlass": "cutlass.h",
    "cute": "tensor.hpp",
    "libcudacxx": "cuda/std",
}
_LIBRARY_COPY = "a copy of NVIDIA's headers"
_ARCHIVE_DEPTH = 2  # wheels in a zip file


class Discovery:
    def __init__(
        self, unpacker: Unpacker, *, exclude: Sequence[str] = (), everything: bool = False, call: Call = call_here
    ) -> None:
        self.files: dict[str, str] = {}  # each with the folder that was asked for, or else its own
        self.given = Given()
        self.named: set[str] = set()
        self.installed: set[str] = set()  # the files of installed packages, which no patch may change
        self.findings: list[Finding] = []
        self.skipped: list[Skipped] = []
        self._unpacker = unpacker
        self._exclude = patterns(exclude)
        self._ignores = Ignores(call, self.findings)
        self._everything = everything
        self._seen: set[tuple[int, int]] = set()

    def add_path(self, path: str) -> None:
        """A path that was asked for is looked at, whatever ignores it."""
        self.given.add(path := normalised(path))
        if path.endswith(".dist-info") and os.path.isfile(os.path.join(path, "RECORD")):
            self._add_distribution(importlib.metadata.Distribution.at(path), path, is_installed=False)
        elif os.path.isdir(path):
            self._walk(path, depth=0)
        else:
            self.named.add(path)
            self._add_file(path, os.path.dirname(path), depth=0, unpack=is_archive(path))

    def add_package(self, name: str) -> None:
        """An installed package's files, as its installer listed them. It is not imported."""
        try:
            self._add_distribution(importlib.metadata.distribution(name), name, is_installed=True)
        except (importlib.metadata.PackageNotFoundError, ValueError):
            raise UsageError(f"no package named `{name}` is installed beside ptxc; give the path to it") from None

    def _add_distribution(
        self, distribution: importlib.metadata.Distribution, name: str, *, is_installed: bool
    ) -> None:
        """An installer may link its files to a cache. Any other list counts only within the folder that holds it."""
        files = distribution.files or []
        if not files or any(file.name.startswith("__editable__") for file in files):
            message = "its installation does not list its source files"
            self.findings.append(bad_input(name, message, "check its source folder", "warning"))
        root = os.path.normpath(str(distribution.locate_file("")))
        folders = set() if self._everything else {folder for file in files for folder in file.parents}
        copies = {folder for folder in folders if _is_library_copy(os.path.join(root, folder))}
        self.skipped += [Skipped(os.path.join(root, folder), _LIBRARY_COPY) for folder in copies]
        beside = Given([root])
        for file in files:
            if file.suffix != ".pyc" and copies.isdisjoint(file.parents) and not self._exclude.match_file(str(file)):
                self.installed.add(path := os.path.normpath(os.path.join(root, file)))
                if path not in self.given and (is_installed or path in beside):
                    top = os.path.join(root, file.parts[0])
                    self.given.add(top if top in beside and path in Given([top]) else path)
                self._add_file(path, root, depth=0, unpack=False)

    def _walk(self, root: str, depth: int) -> None:
        """Links come last, so that a file is known by its own name where it has one."""
        pending = [(root, () if depth or self._everything else self._ignores.above(root))]
        links: list[tuple[str, tuple[str, ...]]] = []
        while pending or links:
            path, ignores = pending.pop() if pending else links.pop(0)
            if not os.path.isdir(path):
                self._add_file(path, root, depth, unpack=path.endswith(".whl"))
            elif path != root and os.path.islink(path):
                self._note_folder_link(path, root)
            elif self._is_new(path):
                ignores = ignores if depth or self._everything else (*ignores, *self._ignores.within(path))
                children = self._children(path)
                ignored = self._ignores.among(children, ignores)
                for child in children:
                    if reason := self._reason_to_skip(child, root, is_ignored=child in ignored, in_archive=depth > 0):
                        self.skipped.append(Skipped(child, reason))
                    else:
                        (links if os.path.islink(child) else pending).append((child, ignores))

    def _children(self, folder: str) -> list[str]:
        try:
            names = sorted(set(os.listdir(folder)) - _NEVER_SOURCE, reverse=True)
        except OSError as error:
            self.findings.append(unreadable(folder, error))
            return []
        return [os.path.normpath(os.path.join(folder, name)) for name in names]

    def _reason_to_skip(self, path: str, root: str, *, is_ignored: bool, in_archive: bool) -> str | None:
        is_folder = os.path.isdir(path)
        if self._exclude.match_file(os.path.relpath(path, root) + "/" * is_folder):
            return "excluded"
        if self._everything:
            return None
        if is_folder and _is_library_copy(path):
            return _LIBRARY_COPY
        if in_archive and self._unpacker.name_of(root).endswith(".whl!"):
            return None  # all that a wheel holds gets installed
        if is_folder and any(os.path.exists(os.path.join(path, mark)) for mark in ("pyvenv.cfg", "conda-meta")):
            return "a virtual environment"
        if is_folder and _VENDORED.fullmatch(os.path.basename(path)):
            return "vendored"
        return "ignored by git" if is_ignored else None

    def _note_folder_link(self, path: str, root: str) -> None:
        target = os.path.realpath(path)
        if _is_within(os.path.realpath(os.path.dirname(path)), target):
            message = "is a link to a folder that holds it, and was not followed"
            self.findings.append(bad_input(path, message, "nothing was missed; `--exclude` it", "note"))
        elif not _is_within(target, os.path.realpath(root)):
            self.skipped.append(Skipped(path, "a link to a folder outside the tree"))

    def _note_outside(self, path: str) -> None:
        if kind_of(path, b"") or is_archive(path):
            message = "leads to a file outside the paths that were given, and was not read"
            self.findings.append(bad_input(path, message, "give that file's path too, or `--exclude` it", "warning"))
        else:
            self.skipped.append(Skipped(path, "a link to a file outside the tree"))

    def _note_unreachable(self, path: str, error: OSError) -> None:
        if not os.path.islink(path):
            self.findings.append(unreadable(path, error))
        elif error.errno == errno.ELOOP or kind_of(path, b"") or is_archive(path):
            message = "is a link in a loop" if error.errno == errno.ELOOP else "is a link to nothing"
            self.findings.append(bad_input(path, message, "mend the link, or `--exclude` it", "warning"))
        else:
            self.skipped.append(Skipped(path, "a link to nothing"))

    def _is_new(self, path: str) -> bool:
        status = os.stat(path)
        identity = (status.st_dev, status.st_ino)
        is_new = identity not in self._seen or not status.st_ino  # some file systems number nothing
        self._seen.add(identity)
        return is_new

    def _add_file(self, path: str, root: str, depth: int, *, unpack: bool) -> None:
        try:
            if not stat.S_ISREG(os.stat(path).st_mode):
                self.skipped.append(Skipped(path, "not a regular file"))
                return
            if not depth and path not in self.given:  # an archive's links are never made
                self._note_outside(path)
                return
            if not self._is_new(path):
                return
        except OSError as error:
            self._note_unreachable(path, error)
            return
        if unpack and depth < _ARCHIVE_DEPTH:
            folder, findings = self._unpacker.unpack(path)
            self.findings += findings
            self._walk(folder, depth + 1)
        elif is_archive(path):
            self.skipped.append(Skipped(path, "an archive, which is opened only if you name it"))
        else:
            self.files[path] = root or os.curdir


def _is_library_copy(folder: str) -> bool:
    mark = _LIBRARY_MARKS.get(os.path.basename(folder))
    return mark is not None and os.path.exists(os.path.join(folder, mark))


def _is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)
