"""What git would ignore. A `.gitignore` is read and matched in a worker, like any file of the tree."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Sequence

from pathspec import GitIgnoreSpec

from ptxc.porting.findings import Finding, bad_input
from ptxc.porting.workers import Call, Failure, read_text

_NAME = ".gitignore"
# In a pattern's regular expression: a star, and what follows it up to the next star in the same name.
_BETWEEN_STARS = re.compile(r"\[\^/\]\*((?:\\[^/]|\[\^?\]?[^\]]*\](?!\*)|[^\\/\[()])*+)(?=\[\^/\]\*)")


class Ignores:
    """Rules go by the path of their file, the nearest last. One that passes a limit costs a finding, and is dropped."""

    def __init__(self, call: Call, findings: list[Finding]) -> None:
        self._call, self._findings = call, findings
        self._failed: set[str] = set()

    def within(self, folder: str) -> tuple[str, ...]:
        path = os.path.normpath(os.path.join(folder, _NAME))
        return (path,) if os.path.isfile(path) else ()

    def above(self, root: str) -> tuple[str, ...]:
        """None if they ignore the root itself: then it was asked for in spite of them."""
        top, folder = repository_of(root), os.path.abspath(root)
        rules: tuple[str, ...] = ()
        while top and folder != top:
            folder = os.path.dirname(folder)
            rules = self.within(folder) + rules
        return () if self.among([root], rules) else rules

    def among(self, paths: Sequence[str], rules: Sequence[str]) -> set[str]:
        verdicts: dict[str, bool] = {}
        for file in (file for file in rules if paths and file not in self._failed):
            found = self._call(functools.partial(_verdicts, file, paths))
            if isinstance(found, Failure):
                self._failed.add(file)
                self._findings.append(bad_input(file, found.message, "simplify it, or use `--all`"))
            else:
                verdicts |= found  # the nearest file that has an opinion decides
        return {path for path, is_ignored in verdicts.items() if is_ignored}


def _verdicts(file: str, paths: Sequence[str]) -> dict[str, bool]:
    spec, folder = _parsed(read_text(file)), os.path.dirname(os.path.abspath(file))
    found = {path: spec.check_file(os.path.relpath(path, folder) + "/" * os.path.isdir(path)).include for path in paths}
    return {path: verdict for path, verdict in found.items() if verdict is not None}


@functools.lru_cache(maxsize=32)
def _parsed(text: str) -> GitIgnoreSpec:
    return patterns(text.splitlines())


def patterns(lines: Sequence[str]) -> GitIgnoreSpec:
    """Like git, passes over a pattern that makes no sense."""
    valid = []
    for line in lines:
        try:
            found = GitIgnoreSpec.from_lines([line]).patterns
        except (ValueError, re.error):
            continue
        for pattern in found:
            # The first place that fits between two stars is as good as any. Trying the others takes exponential time.
            if pattern.regex and line.count("*") > 1:
                pattern.regex = re.compile(_BETWEEN_STARS.sub(r"(?>[^/]*?\1)", pattern.regex.pattern))
            valid.append(pattern)
    return GitIgnoreSpec(valid)


def repository_of(folder: str) -> str | None:
    """The top of the git work tree that holds this folder."""
    folder = os.path.abspath(folder)
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder
