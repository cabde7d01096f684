"""Keeps the text of files outside the given paths out of what a check says about a compilation.

The compiler must read them, since a folder's kernels often include a header from the next. A macro can carry their
text into any message or name, so this goes by words: one that only such a file has is struck out.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterable

from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import cuda
from ptxc.errors import CompileError, InternalError, ToolchainError
from ptxc.porting.given import Given
from ptxc.porting.units import Unit, Verdict
from ptxc.support.processes import says_out_of_memory
from ptxc.support.source_text import read_bytes, read_quietly
from ptxc.symbols.demangle import parameter_types

_STRUCK = "..."
_WITHHELD = "an error in a file outside the paths that were given; give its folder too, to see the error"
_REST_WITHHELD = "(the rest may quote a file outside the paths that were given; `ptxc compile` shows it)"
_WORD = re.compile(r"\w+")
_OUR_QUOTATION = re.compile(r"`[^`]*`")
# In a C++ compiler's message: all but lower-case words that are in no quotes, and before any colon.
_THEIR_QUOTATION = re.compile(r"['\"`].*['\"`]|: .*|\b(?![a-z]+\b)\w+", re.DOTALL)
_TYPE_WORDS = {"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double", "const"}
_LONG_WORD = 6  # letters, from which it is no chance that a name holds a word: `##` or mangling put it there
_LONG_PIECE = 4  # letters, from which a word is taken for a piece of another, such as a number's suffix


class Redactor:
    def __init__(self, unit: Unit, read: Iterable[str], given: Given) -> None:
        """`read` are the files that the compiler read."""
        self._unit, self._given = unit, given
        files = {os.path.realpath(path) for path in read if not self._is_toolchain(path)}
        outside = {path for path in files if path not in given}
        flags = unit.flags
        is_built_inside = all(path in given for path in unit.build_files)
        written = () if is_built_inside else (*flags.defines, *flags.forced_includes)
        self._own: set[str] = set()
        words = [*_WORD.findall(" ".join(written)), *(word for path in outside for word in _words_in(path))]
        self._foreign, self._foreign_text = set(words), " ".join(words)
        self._has_read_outside = bool(outside or written)
        if self._has_read_outside:
            self._own = _TYPE_WORDS.union(*map(_words_in, {os.path.realpath(unit.path), *files} - outside))
            self._foreign -= self._own

    def diagnostic(self, found: Diagnostic) -> Diagnostic:
        file = found.file or ""
        is_elsewhere = os.path.exists(file) and file not in self._given and not self._is_toolchain(file)
        if is_elsewhere:  # `#line` can name a file that the compiler never read
            found = found._replace(excerpt=None, marked=(0, 0))
        if not self._has_read_outside:
            return found
        is_theirs = found.code == cuda.INVALID_SOURCE.id
        if is_theirs and (is_elsewhere or self._is_copied(found.message)):
            return found._replace(message=_WITHHELD, notes=())
        return found._replace(
            message=self._struck(found.message, _THEIR_QUOTATION if is_theirs else _OUR_QUOTATION),
            help=found.help and self._struck(found.help, _OUR_QUOTATION),
            excerpt=found.excerpt and self._struck(found.excerpt),
            notes=tuple(note for note in found.notes if note == self._struck(note)),
            file=found.file if os.path.exists(file) or file == self._struck(file) else self._unit.path,
        )

    def verdict(self, verdict: Verdict, number: int) -> Verdict:
        """The number tells apart kernels whose names are struck out."""
        verdict = verdict._replace(reasons=tuple(map(self.diagnostic, verdict.reasons)))
        if not self._has_read_outside:
            return verdict
        name, spelling = self._struck(verdict.name), " ".join([verdict.symbol, *parameter_types(verdict.symbol)])
        if name != verdict.name:
            name = f"{name} (kernel {number}, named outside the given paths)"
        elif spelling == self._struck(spelling):
            return verdict
        return verdict._replace(name=name, symbol=f"{_STRUCK}{number}")

    def failure(self, error: Exception) -> Exception:
        """The error of a tool, or of ptxc, which has no place to go by."""
        if not self._has_read_outside:
            return error
        first, _, rest = str(error).strip().partition("\n")
        if isinstance(error, ToolchainError):
            return ToolchainError(f"{first} {_REST_WITHHELD}") if rest else error
        if says_out_of_memory(str(error)):
            return MemoryError()
        return InternalError(
            self._struck(first if isinstance(error, InternalError) else f"{type(error).__name__}: {first}")
        )

    def _is_copied(self, message: str) -> bool:
        """`#error` and `#pragma GCC error` make a message of any text, with no quotation marks."""
        words = _WORD.findall(message.removeprefix("#error"))
        return not self._own.issuperset(words) and " ".join(words) in self._foreign_text

    def _struck(self, text: str, quotation: re.Pattern[str] = _WORD) -> str:
        return quotation.sub(lambda quoted: _WORD.sub(lambda word: self._shown(word[0]), quoted[0]), text)

    def _shown(self, word: str) -> str:
        if word in self._own:
            return word
        if word in self._foreign or (len(word) >= _LONG_PIECE and word in self._foreign_text):
            return _STRUCK
        return _STRUCK if any(len(part) >= _LONG_WORD and part in word for part in self._foreign) else word

    def _is_toolchain(self, path: str) -> bool:
        from ptxc.cuda.clang.messages import is_bundled
        from ptxc.cuda.nvidia.nvcc import find_compiler

        if self._unit.lang == "cuda" and self._unit.flags.frontend == "nvcc":
            return find_compiler().is_library(path)
        return is_bundled(path)


def _words_in(path: str) -> list[str]:
    text = read_quietly(path)
    if not text and os.path.isfile(path):  # `#embed` takes a binary file too
        with contextlib.suppress(CompileError):
            text = read_bytes(path).decode(errors="replace")
    return _WORD.findall(text)
