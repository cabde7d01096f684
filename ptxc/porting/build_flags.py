"""The flags that a project's build gives a source file, from `compile_commands.json` or else from its Makefile."""

from __future__ import annotations

import glob
import json
import os
import re
import shlex
from collections.abc import Iterator, Sequence

from ptxc.cuda import holds_toolkit_headers
from ptxc.porting.discovery import repository_of
from ptxc.porting.findings import Finding, bad_input
from ptxc.porting.makefile import Makefile
from ptxc.porting.units import Flags
from ptxc.support.source_text import read_quietly

_DATABASE = "compile_commands.json"
_BUILD_FOLDERS = ("", "build*", "build*/*", "cmake-build-*", "out", "out/build/*")
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_OPTION = re.compile(
    r"(?:(?P<short>-[IDU]|-isystem|-iquote)=?"
    r"|(?P<long>--?(?:include-path|system-include|define-macro|undefine-macro|pre-include|include|std|fmad|x))(?:=|$))"
    r"(?P<value>.*)",
    re.S,
)
_MEANING = {
    **dict.fromkeys(("I", "isystem", "iquote", "include-path", "system-include"), "I"),
    **dict.fromkeys(("D", "define-macro"), "D"),
    **dict.fromkeys(("U", "undefine-macro"), "U"),
    **dict.fromkeys(("include", "pre-include"), "include"),
}
_FOR_OTHER_TOOLS = ("-Xptxas", "-Xlinker", "-Xnvlink", "-Xfatbin", "-Xcudafe", "-o")


class BuildFlags:
    def __init__(self, database: str | None) -> None:
        self.findings: list[Finding] = []
        self._commands: dict[str, tuple[Sequence[str] | str, str]] = {}  # each with the folder that it runs in
        self._searched: set[str] = set()
        self._makefiles: dict[str, Makefile | None] = {}
        if database:
            self._read_database(os.path.join(database, _DATABASE) if os.path.isdir(database) else database)

    def for_file(self, path: str, root: str) -> Flags:
        folders = list(_folders_above(path, root))
        for folder in folders:
            self._search(folder)
        if entry := self._commands.get(os.path.realpath(path)):
            command, folder = entry
            return parse_flags(_split(command) if isinstance(command, str) else command, folder)
        for folder in folders:
            if (makefile := self._makefile(folder)) and (command := makefile.command_for(path)):
                return parse_flags(_split(command), folder)
        return Flags()

    def _search(self, folder: str) -> None:
        """Build folders are searched even though git ignores them."""
        if folder not in self._searched:
            self._searched.add(folder)
            for pattern in _BUILD_FOLDERS:
                for path in sorted(glob.glob(os.path.join(glob.escape(folder), pattern, _DATABASE))):
                    self._read_database(os.path.normpath(path))

    def _read_database(self, path: str) -> None:
        if path in self._searched:
            return
        self._searched.add(path)
        try:
            entries = json.loads(read_quietly(path))
            for entry in entries:
                folder = os.path.join(os.path.dirname(path), entry["directory"])
                command = [str(word) for word in entry["arguments"]] if "arguments" in entry else str(entry["command"])
                self._commands.setdefault(os.path.realpath(os.path.join(folder, entry["file"])), (command, folder))
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            reason = f"an entry has no {error}" if isinstance(error, KeyError) else error
            self.findings.append(bad_input(path, f"is not a compilation database: {reason}", "generate it again"))

    def _makefile(self, folder: str) -> Makefile | None:
        if folder not in self._makefiles:
            paths = (os.path.normpath(os.path.join(folder, name)) for name in _MAKEFILES)
            self._makefiles[folder] = next((Makefile(path) for path in paths if os.path.isfile(path)), None)
        return self._makefiles[folder]


def _folders_above(path: str, root: str) -> Iterator[str]:
    """From the file's own up to the top of its repository, or else up to the folder that was asked for."""
    top = repository_of(root) or os.path.abspath(root)
    folder = os.path.dirname(path) or os.curdir
    yield folder
    while os.path.abspath(folder).startswith(top.rstrip(os.sep) + os.sep) and os.path.abspath(folder) != top:
        folder = os.path.normpath(os.path.join(folder, os.pardir))
        yield folder


def _split(command: str) -> list[str]:
    try:
        return shlex.split(command.replace("\\", "/") if os.name == "nt" else command)
    except ValueError:
        return command.split()


def _with_option_files(words: Sequence[str], folder: str) -> Iterator[str]:
    """CMake puts nvcc's include folders in a file of their own."""
    for previous, word in zip(["", *words], words, strict=False):
        if previous in ("--options-file", "-optf") or word.startswith(("@", "--options-file=")):
            yield from _split(read_quietly(os.path.join(folder, word.removeprefix("--options-file=").lstrip("@"))))
        elif previous not in _FOR_OTHER_TOOLS:
            yield word


def parse_flags(command: Sequence[str], folder: str) -> Flags:
    """Only what decides the meaning of the source is taken. Nothing in the command is ever run."""
    words = list(_with_option_files(command, folder))
    values: dict[str, list[str]] = {name: [] for name in ("I", "include", "std", "fmad", "x")}
    defines: dict[str, str] = {}
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if option := _OPTION.fullmatch(word):
            name, value = (option["short"] or option["long"]).lstrip("-"), option["value"] or following
            name = _MEANING.get(name, name)
            if name == "U":
                defines.pop(value, None)
            elif name == "D" and (macro := re.match(r"[A-Za-z_]\w*(?=[=(]|$)", value)):
                defines[macro[0]] = value
            elif name != "D":
                values[name] += value.split(",")
    include_dirs = [os.path.normpath(os.path.join(folder, path)) for path in values["I"]]
    beside = [os.path.normpath(os.path.join(folder, path)) for path in values["include"]]
    return Flags(
        include_dirs=tuple(
            path for path in dict.fromkeys(include_dirs) if os.path.isdir(path) and not holds_toolkit_headers(path)
        ),
        defines=tuple(defines.values()),
        forced_includes=tuple(
            os.path.abspath(path) if os.path.isfile(path) else name
            for path, name in zip(beside, values["include"], strict=True)
        ),
        std=_standard(values["std"]),
        fast_math="--use_fast_math" in words or "-use_fast_math" in words,
        fmad=values["fmad"][-1:] != ["false"],
        is_cuda=values["x"][-1:] in (["cu"], ["cuda"]),
        is_hip=any(os.path.basename(word) == "hipcc" for word in words[:2]),
    )


def _standard(written: list[str]) -> str:
    year = re.fullmatch(r"(?:c|gnu)\+\+(\w\w)", written[-1]) if written else None
    years = {"0x": "11", "11": "11", "1y": "14", "14": "14", "2a": "20", "20": "20"}
    return f"c++{years.get(year[1], '17') if year else '17'}"
