"""Reads a Makefile well enough to find a source file's compiler flags. Even `make -n` would run its `$(shell ...)`.

Variables, conditionals and includes are followed. A function call expands to nothing.
"""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from ptxc.porting.workers import read_text

_ASSIGNMENT = re.compile(r"(?:(?:export|override)\s+)*([\w.-]+)\s*(::?=|\?=|\+=|=)\s*(.*)")
_CONDITIONAL = re.compile(r"(else\s+)?(ifeq|ifneq|ifdef|ifndef)\b\s*(.*)")
_REFERENCE = re.compile(r"\$\(([^$(){}]*)\)|\$\{([^$(){}]*)\}")
_MAX_NESTING = 20
_MAX_LENGTH = 2**16
_MAX_INCLUDES = 50
_USUAL_VARIABLES = "$(CPPFLAGS) $(NVCCFLAGS) $(NVCC_FLAGS) $(CUDAFLAGS) $(CXXFLAGS) $(CFLAGS)"


class _Recipe(NamedTuple):
    prerequisites: str
    command: str


class Makefile:
    def __init__(self, path: str) -> None:
        self.path = path
        self.included: list[str] = []
        self._variables = {"CURDIR": ".", "PWD": ".", "shell pwd": "."}
        self._recipes: list[_Recipe] = []
        self._read()

    def command_for(self, source: str) -> str:
        """The likeliest command to compile the file, or "" if this Makefile has nothing to do with CUDA."""
        named = re.compile(rf"(?<![\w.-]){re.escape(os.path.basename(source))}(?![\w.])")
        compiles = [recipe for recipe in self._recipes if re.search(r"nvcc|hipcc|clang|\s-[cIDO]|-std", recipe.command)]
        rules = (re.compile(rf"%{re.escape(suffix)}(?![\w+])") for suffix in (os.path.splitext(source)[1], ".cu"))
        for pattern, field in ((named, 1), (named, 0), *((rule, 0) for rule in rules)):
            for recipe in compiles:
                if pattern.search(recipe[field]):
                    return recipe.command
        with_nvcc = (recipe.command for recipe in compiles if "nvcc" in recipe.command)
        is_beside = os.path.dirname(source) == os.path.dirname(self.path)
        return next(with_nvcc, self._expand(_USUAL_VARIABLES) if is_beside else "").strip()

    def _read(self) -> None:
        pending = _lines(self.path)
        levels: list[tuple[bool, bool]] = []  # whether this branch is taken, and whether any has been
        recipes, prerequisites = [], ""
        while pending:
            written = pending.pop()
            line = written.partition("#")[0].strip()
            if self._follow_conditional(line, levels) or not all(taken for taken, _ in levels):
                continue
            if assignment := _ASSIGNMENT.fullmatch(line):
                self._assign(*assignment.groups())
            elif written.startswith("\t"):
                recipes.append((prerequisites, line))
            elif (include := re.fullmatch(r"[-s]?include\s+(.+)", line)) and len(self.included) < _MAX_INCLUDES:
                self.included.append(os.path.join(os.path.dirname(self.path), self._expand(include[1]).strip()))
                pending += _lines(self.included[-1])
            elif ":" in line:
                prerequisites = line
        self._recipes = [_Recipe(self._expand(needs), self._expand(command)) for needs, command in recipes]

    def _follow_conditional(self, line: str, levels: list[tuple[bool, bool]]) -> bool:
        conditional = _CONDITIONAL.fullmatch(line)
        if not conditional and line not in ("else", "endif"):
            return False
        continues = conditional is None or conditional[1]
        was_taken = levels.pop()[1] if continues and levels else False
        if line != "endif":
            taken = not was_taken and (conditional is None or self._holds(conditional[2], conditional[3]))
            levels.append((taken, taken or was_taken))
        return True

    def _holds(self, test: str, operands: str) -> bool:
        operands = self._expand(operands).strip()
        if test.endswith("def"):
            return bool(self._variables.get(operands)) == (test == "ifdef")
        left, _, right = operands[1:-1].partition("," if operands.startswith("(") else " ")
        return (left.strip(" \"'") == right.strip(" \"'")) == (test == "ifeq")

    def _assign(self, name: str, operator: str, value: str) -> None:
        if operator == "+=":
            value = f"{self._variables.get(name, '')} {value}"
        if operator != "?=" or name not in self._variables:
            self._variables[name] = self._expand(value) if ":" in operator else value[:_MAX_LENGTH]

    def _expand(self, text: str) -> str:
        room = 0

        def value(reference: re.Match[str]) -> str:
            nonlocal room
            found = self._variables.get(reference[1] or reference[2], "")[:room]
            room -= len(found)
            return found

        for _ in range(_MAX_NESTING):
            room = _MAX_LENGTH
            text, count = _REFERENCE.subn(value, text)
            if not count or not room:
                break
        return text[:_MAX_LENGTH]


def _lines(path: str) -> list[str]:
    """Last first, with continued lines joined."""
    return re.sub(r"\\\n\s*", " ", read_text(path)).split("\n")[::-1]
