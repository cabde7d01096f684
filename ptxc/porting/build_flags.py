"""The flags that a project's build gives a source file, from `compile_commands.json` or else from its Makefile."""

from __future__ import annotations

import functools
import glob
import json
import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from ptxc.cuda import holds_toolkit_headers
from ptxc.driver import nvcc_flags
from ptxc.porting.findings import Finding, bad_input
from ptxc.porting.ignores import repository_of
from ptxc.porting.makefile import Makefile
from ptxc.porting.units import Flags
from ptxc.porting.workers import MAX_GENERATED_BYTES, Call, Failure, call_here, read_text
from ptxc.support.files import normalised

_Result = TypeVar("_Result")
_DATABASE = "compile_commands.json"
_BUILD_FOLDERS = ("", "build*", "build*/*", "cmake-build-*", "out", "out/build/*")
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")


class _Command(NamedTuple):
    words: Sequence[str] | str
    folder: str  # where it runs
    database: str  # or Makefile


class BuildFlags:
    def __init__(self, database: str | None, call: Call = call_here) -> None:
        self.findings: list[Finding] = []
        self.files_for: dict[str, tuple[str, ...]] = {}  # those that each source's flags were read from
        self._commands: dict[str, _Command] = {}
        self._searched: set[str] = set()
        self._call = call
        self._failed: set[str] = set()
        if database:
            self._read_database(os.path.join(database, _DATABASE) if os.path.isdir(database) else database)

    def for_file(self, path: str, root: str) -> Flags:
        folders = list(_folders_above(path, root))
        for folder in folders:
            self._search(folder)
        if command := self._commands.get(os.path.realpath(path)):
            found = self._read(command.database, functools.partial(_flags_of, command))
        else:
            makefiles = filter(None, map(_makefile_in, folders))
            answers = (self._read(file, functools.partial(_flags_from_makefile, file, path)) for file in makefiles)
            found = next(filter(None, answers), None)
        flags, self.files_for[path] = found or (Flags(), ())
        return flags

    def _read(self, path: str, task: Callable[[], _Result]) -> _Result | None:
        """A build file that passes a limit costs one finding, and is not asked again."""
        result = None if path in self._failed else self._call(task)
        if isinstance(result, Failure):
            self._failed.add(path)
            self.findings.append(bad_input(path, *result))
            return None
        return result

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
        commands, findings = self._read(path, functools.partial(_commands_in, path)) or ({}, [])
        self._commands = commands | self._commands
        self.findings += findings


def _commands_in(database: str) -> tuple[dict[str, _Command], list[Finding]]:
    """By the real path of each source."""
    commands: dict[str, _Command] = {}
    try:
        for entry in json.loads(read_text(database, MAX_GENERATED_BYTES)):
            folder = os.path.join(os.path.dirname(database), entry["directory"])
            words = [str(word) for word in entry["arguments"]] if "arguments" in entry else str(entry["command"])
            source = os.path.realpath(os.path.join(folder, entry["file"]))
            commands.setdefault(source, _Command(words, folder, database))
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        reason = f"an entry has no {error}" if isinstance(error, KeyError) else error
        return commands, [bad_input(database, f"is not a compilation database: {reason}", "generate it again")]
    return commands, []


def _flags_of(command: _Command, *also_read: str) -> tuple[Flags, tuple[str, ...]]:
    """With the files that they come from."""
    words = nvcc_flags.split(command.words) if isinstance(command.words, str) else command.words
    parsed = nvcc_flags.parse(words, command.folder, read=read_text)
    return _meaning(parsed), (command.database, *also_read, *parsed.option_files)


def _makefile_in(folder: str) -> str | None:
    return next(filter(os.path.isfile, (os.path.normpath(os.path.join(folder, name)) for name in _MAKEFILES)), None)


def _flags_from_makefile(makefile: str, source: str) -> tuple[Flags, tuple[str, ...]] | None:
    parsed = _parsed_makefile(makefile, os.stat(makefile).st_mtime_ns)
    command = _Command(parsed.command_for(source), os.path.dirname(makefile) or os.curdir, makefile)
    return _flags_of(command, *parsed.included) if command.words else None


@functools.lru_cache(maxsize=16)
def _parsed_makefile(path: str, version: int) -> Makefile:
    return Makefile(path)


def _folders_above(path: str, root: str) -> Iterator[str]:
    """From the file's own up to the top of its repository, or else up to the folder that was asked for."""
    top = repository_of(root) or os.path.abspath(root)
    folder = os.path.dirname(path) or os.curdir
    yield folder
    while os.path.abspath(folder).startswith(top.rstrip(os.sep) + os.sep) and os.path.abspath(folder) != top:
        folder = os.path.normpath(os.path.join(folder, os.pardir))
        yield folder


def _meaning(command: nvcc_flags.Command) -> Flags:
    """Only what decides the meaning of the source is taken. Nothing in the command is ever run."""
    options = {name: value for name, value in nvcc_flags.compile_options(command).items() if name in Flags._fields}
    folders = dict.fromkeys(map(normalised, options.pop("include_dirs", ())))
    return Flags(
        include_dirs=tuple(path for path in folders if os.path.isdir(path) and not holds_toolkit_headers(path)),
        is_cuda=command.last("x") in ("cu", "cuda"),
        is_hip=any(os.path.basename(word) == "hipcc" for word in command.others[:2]),
        **options,
    )
