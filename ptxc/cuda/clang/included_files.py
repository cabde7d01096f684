"""The user's files that one run of clang reads, and copies of those that it would not read as ptxc reads a source."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable

from ptxc.cuda import cccl
from ptxc.cuda.own_headers import HEADER_FOLDERS
from ptxc.diagnostics.catalog import cuda
from ptxc.errors import refuse
from ptxc.support.source_text import decode, encode, read_bytes, read_quietly
from ptxc.support.toolchain import zig_folder

_MAKE_WORD = re.compile(r"(?:\\[ #]|[^ \n])+")
_REFUSED_ENCODING = re.compile(r"byte order mark detected in '(.+)', but encoding is not supported")
_NOT_PLAIN = re.compile(rb"[\0\x1a]|\r(?!\n)")  # UTF-16 and UTF-32 always have zero bytes


class IncludedFiles:
    def __init__(self, folder: str | None, scratch: str, system_headers: Iterable[str] = ()) -> None:
        """`folder` is where clang runs."""
        self._libraries = (*HEADER_FOLDERS, zig_folder(), *cccl.folders(), *system_headers)
        self.paths: list[str] = []  # as clang spelled them, links and all, but from the current folder
        self._folder, self._scratch = folder or "", scratch
        self._rule, self._entered, self._overlay = (os.path.join(scratch, name) for name in ("rule", "entered", "vfs"))
        self._copies: dict[str, str] = {}

    @property
    def list_arguments(self) -> list[str]:
        """The rule also has what `#embed` and `__has_include` found. The other list is there after any error too."""
        return ["-dependency-file", self._rule, "-MT", "x", "-header-include-file", self._entered, "-sys-header-deps"]

    @property
    def copy_arguments(self) -> list[str]:
        return ["-ivfsoverlay", self._overlay] if self._copies else []

    def has_entered_cccl(self) -> bool:
        """During a run, whichever copy it reads."""
        return cccl.FIRST_HEADER in read_quietly(self._entered)

    def take_lists(self, messages: str) -> bool:
        """After a run. True if it met a header that needs a copy, and must be repeated."""
        entered = [re.sub(r"\\(.)", r"\1", line) for line in _taken(self._entered).split("\n") if line]
        headers = self._users([*entered, *_REFUSED_ENCODING.findall(messages)])
        in_rule = {name.replace("\\", "/") for name in entered}  # as the rule spells them
        listed = self._users(name for name in prerequisites(_taken(self._rule)) if name not in in_rule)
        others = [path for path in listed if path not in headers]
        self.paths = [*headers, *others]
        if embedded := next((path for path in others if os.path.abspath(path) in self._copies), None):
            message = f"`#embed` cannot take `{embedded}`, which starts with a UTF-16 or UTF-32 byte-order mark"
            raise refuse(cuda.UNSUPPORTED_FEATURE, message)
        known = len(self._copies)
        for path in headers:
            if os.path.isfile(path) and _NOT_PLAIN.search(data := read_bytes(path)):
                self._copy(path, decode(data, path))
        return len(self._copies) > known

    def _users(self, names: Iterable[str]) -> list[str]:
        ours = tuple(os.path.join(folder, "") for folder in self._libraries)
        paths = (os.path.join(self._folder, re.sub(r"^(?:\./)+", "", name)) for name in names if name != "<stdin>")
        return [path for path in dict.fromkeys(paths) if not os.path.normpath(path).startswith(ours)]

    def _copy(self, path: str, text: str) -> None:
        status = os.stat(path)  # one copy for all of a file's names, as `#pragma once` needs
        copy = os.path.join(self._scratch, f"header-{status.st_dev}-{status.st_ino}")
        with open(copy, "wb") as file:
            file.write(encode(text))
        self._copies[os.path.join(os.path.realpath(self._folder), os.path.relpath(path, self._folder or None))] = copy
        self._copies[os.path.abspath(path)] = copy
        roots = [{"type": "file", "name": name, "external-contents": copy} for name, copy in self._copies.items()]
        with open(self._overlay, "wb") as file:
            file.write(
                encode(json.dumps({"version": 0, "use-external-names": False, "roots": roots}, ensure_ascii=False))
            )


def prerequisites(rule: str) -> list[str]:
    words = _MAKE_WORD.findall(rule.replace("\\\n", " ").partition(": ")[2])
    return [re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in words]


def _taken(path: str) -> str:
    """clang appends to a list that exists, and writes none after some errors."""
    if not os.path.exists(path):
        return ""
    with open(path, encoding="utf-8", errors="surrogateescape") as file:
        text = file.read()
    os.unlink(path)
    return text
