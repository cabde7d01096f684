"""The rule that `--depfile` writes, in GNU make's syntax."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from ptxc.support.outputs import Kind

_SUFFIXES = (".d", ".dep", ".deps", ".depfile")
_EARLIER = rb"[^\n]*:(?: \\\n  [^\n]*?)*\n(?:\n[^\n]*:\n(?:\t\n)?)*\Z"
_EVERYWHERE = {"$": "$$", "=": "$(strip =)", ";": r"\\\;", **{char: f"\\{char}" for char in " #:"}}
_IN_TARGET, _IN_PREREQUISITE = {**_EVERYWHERE, "%": r"\%"}, {**_EVERYWHERE, "|": r"\|"}
# make has no spelling for these. A name that no file has takes their place, so the target is always built again.
_UNSPELLABLE = r"[\t-\r]|[ \\&)]\Z"
_WILDCARD = r"[*?[]"


def depfile_kind(path: str) -> Kind:
    """The suffix decides too, because the file may be from the compiler that the build used before."""
    return Kind("depfile", b"" if path.endswith(_SUFFIXES) else _EARLIER)


def make_rule(output: str, dependencies: Iterable[str]) -> bytes:
    """Each file is also a target with nothing to do, so that the build goes on when one is removed."""
    files = list(dict.fromkeys(dependencies))
    rule = " \\\n  ".join([f"{_escaped(output, _IN_TARGET)}:", *(_escaped(file, _IN_PREREQUISITE) for file in files)])
    return os.fsencode("\n\n".join([rule, *map(_empty_rule, files)]) + "\n")


def _empty_rule(file: str) -> str:
    """Ninja stops at `\\%`. A bare `%` makes a pattern, which fits the name too, and counts only with a recipe."""
    if "%" in file and not re.search(_WILDCARD, file) and "\\" not in file and os.path.basename(file)[0] != "%":
        return f"{_escaped(file, _EVERYWHERE)}:\n\t"
    return f"{_escaped(file, _IN_TARGET)}:"


def _escaped(path: str, escapes: dict[str, str]) -> str:
    def escape(found: re.Match[str]) -> str:
        backslashes, char = str(found[1]), str(found[2])
        spelling = escapes.get(char, char)
        return backslashes * (1 << spelling.count("\\", 0, 2)) + spelling  # each reading by make halves them

    path = os.path.join(os.getcwd(), path) if path.startswith("~") else path  # make would see a home folder
    path = re.sub(_UNSPELLABLE, "\ufffd", path)
    if re.search(_WILDCARD, path):
        path = re.sub(r"[*?[\\]", r"\\\g<0>", path)
    return re.sub(r"(\\*)([^\\])", escape, path)
