"""Finds a suite's case files, runs them to get their cases, and selects among those."""

from __future__ import annotations

import contextlib
import os
import runpy
import sys
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ptxc.conformance.case import Case, Output
from ptxc.conformance.results import matches
from ptxc.errors import Error, ToolchainError, UsageError

_PACKAGE = Path(__file__).parent
# A wheel carries the suite inside the package; a checkout keeps it at the top.
_OWN_SUITES = (_PACKAGE / "builtin", _PACKAGE.parent.parent / "conformance")


class Entry(NamedTuple):
    """A case, under its full name: the folder of its file within the suite, then its own."""

    name: str
    case: Case
    file: Path

    def outputs(self) -> dict[int, Output]:
        return {position: value for position, value in enumerate(self.case.args) if isinstance(value, Output)}


class Suite(NamedTuple):
    folder: Path
    entries: list[Entry]
    is_whole: bool  # false for one file out of a folder

    @property
    def recordings(self) -> Path:
        return self.folder / "recordings"


def own_suite() -> Path:
    for folder in _OWN_SUITES:
        if (folder / "forms").is_dir():
            return folder
    raise ToolchainError("this installation of ptxc lacks its conformance suite: reinstall it")


def load_suite(path: str | os.PathLike[str] | None = None) -> Suite:
    """The cases of a folder or of one case file. The default is ptxc's own suite. Case files are code, and are run."""
    chosen = own_suite() if path is None else Path(path).resolve()
    if not chosen.exists():
        raise UsageError(f"there is no suite at {path}")
    if chosen.is_file() and chosen.suffix != ".py":
        raise UsageError(
            f"{path} is not a case file: a suite is a .py file that defines `cases()`, or a folder of them"
        )
    root = _root_of(chosen)
    entries: dict[str, Entry] = {}
    for file in _case_files(chosen) if chosen.is_dir() else [chosen]:
        for case in _cases_in(file):
            name = "/".join((*file.parent.relative_to(root).parts, case.name or file.stem))
            if name in entries:
                raise Error(f"{file}: there is already a case named `{name}`; give each a `name` of its own")
            entries[name] = Entry(name, case, file)
    if not entries:
        raise UsageError(f"{chosen} has no cases: a case file is a .py file whose `cases()` yields `ptxc.Case`s")
    return Suite(root, list(entries.values()), chosen == root)


def select(entries: Sequence[Entry], patterns: Sequence[str] = (), every: int = 1) -> list[Entry]:
    """A pattern is part of a case's name or of an instruction that it tests, and may use `*`."""
    chosen = [entry for entry in entries if matches(_names(entry), patterns)]
    if not chosen:
        raise UsageError(f"no case matches {' or '.join(map(repr, patterns))}; `ptxc conformance list` shows them")
    return chosen[::every]


def _names(entry: Entry) -> list[str]:
    return [entry.name, *(output.name for output in entry.outputs().values() if output.name)]


def _root_of(chosen: Path) -> Path:
    """A part of a suite keeps the names and the recordings that it has in the whole."""
    folder = chosen if chosen.is_dir() else chosen.parent
    return next(filter(_is_root, (folder, *folder.parents)), folder)


def _is_root(folder: Path) -> bool:
    return any(folder.glob("recordings/*.recording")) or folder in map(Path.resolve, _OWN_SUITES)


def _case_files(folder: Path) -> Iterator[Path]:
    for file in sorted(folder.rglob("*.py")):
        is_hidden = any(part.startswith((".", "_")) for part in file.relative_to(folder).parts)
        # Other scripts may lie beside a user's kernels, and running one could do anything.
        if not is_hidden and b"def cases(" in file.read_bytes():
            yield file


def _cases_in(file: Path) -> list[Case]:
    try:
        with _importing_from(file.parent):
            generate = runpy.run_path(str(file)).get("cases")
            cases = list(generate()) if callable(generate) else None
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
        place = f"{file}:{lines[-1]}" if lines else file
        raise Error(f"{place}: the case file failed: {type(error).__name__}: {error}") from error
    if cases is None or not all(isinstance(case, Case) for case in cases):
        raise Error(f"{file}: a case file must define `cases()`, which yields `ptxc.Case`s")
    for case in cases:
        if not isinstance(case.args, (list, tuple)) or not isinstance(case.name, (str, type(None))):
            raise Error(f"{file}: a case's `args` is a list, and its `name` a string")
    return cases


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Lets a case file import the modules beside it, which another folder may have under the same names."""
    known = set(sys.modules)
    sys.path.append(str(folder))
    try:
        with contextlib.redirect_stdout(sys.stderr):  # what it prints must not land inside a report
            yield
    finally:
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - known:
            if Path(getattr(sys.modules[name], "__file__", None) or "").parent == folder:
                del sys.modules[name]
