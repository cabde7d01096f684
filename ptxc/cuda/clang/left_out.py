"""What was left out of a source for its errors, and how those errors reach the kernels that they block.

They travel in comments of the PTX, which an object file of a whole program keeps.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import cuda
from ptxc.errors import CompileError
from ptxc.ir import Function, Module

_PREFIX = "__ptxc_refused_"
_COMMENT = re.compile(r"^// left out: (.*)$", re.MULTILINE)
_MISSED = re.compile(r"(?:use of undeclared identifier|no member named|call to) '(\w+)'")
_MISSING_HEADER = (cuda.MISSING_INCLUDE.id, cuda.LIBRARY_NOT_PROVIDED.id)
_MOST_ERRORS = 20
_PLACES_SHOWN = 5


@dataclass
class LeftOut:
    is_host_pass: bool = False
    headers: list[Diagnostic] = field(default_factory=list)  # that are missing
    errors: list[Diagnostic] = field(default_factory=list)
    calls: dict[str, Diagnostic] = field(default_factory=dict)  # by the function that stands for a body
    kernels: dict[str, Diagnostic] = field(default_factory=dict)  # that are gone, or whose instances may be
    causes: dict[str, Diagnostic] = field(default_factory=dict)  # of variables that are gone
    explanations: dict[Diagnostic, str] = field(default_factory=dict)

    def refusing_function(self, error: Diagnostic) -> str:
        name = _PREFIX + hashlib.sha256(repr(error).encode(errors="replace")).hexdigest()[:16]
        self.calls[name] = error
        return name

    def explained(self, error: Diagnostic) -> Diagnostic:
        """A missing header is the likely cause of whatever is invalid after it."""
        missed = _MISSED.match(error.message)
        cause = {**self.causes, **self.calls}.get(missed[1], error) if missed else error
        notes = [self.explanations[error]] if error in self.explanations else []
        if self.headers and cause.code == cuda.INVALID_SOURCE.id:
            notes.insert(0, f"{cause.file}:{cause.line}: {cause.message}")
            cause = self.headers[0]
        return cause._replace(notes=(*cause.notes, *notes))

    def refusal(self, errors: Sequence[Diagnostic]) -> CompileError:
        distinct: dict[object, Diagnostic] = {}
        for error in map(self.explained, errors):
            distinct.setdefault(error[:6], error)
        return CompileError(list(distinct.values())[:_MOST_ERRORS])

    def comments(self) -> str:
        entries = [
            *(("call", name, self.explained(error)) for name, error in self.calls.items()),
            *(("kernel", name, self.explained(error)) for name, error in self.kernels.items()),
            *(("other", "", error) for error in dict.fromkeys((*self.headers, *self.errors))),
        ]
        return "".join(f"// left out: {json.dumps([kind, name, error._asdict()])}\n" for kind, name, error in entries)


def restore(module: Module, ptx_texts: Sequence[str]) -> list[Diagnostic]:
    """Puts the errors where they block kernels. Returns a note about the others, whose subject is a missing header."""
    entries = [json.loads(line) for ptx in ptx_texts for line in _COMMENT.findall(ptx)]
    errors = [(kind, name, _diagnostic(fields)) for kind, name, fields in entries]
    calls = {name: error for kind, name, error in errors if kind == "call"}
    module.diagnostics = [(symbol, calls.get(found.subject or "", found)) for symbol, found in module.diagnostics]
    taken = {symbol.name for symbol in (*module.functions, *module.globals)}
    for kind, name, error in errors:
        if kind == "kernel":
            module.functions.append(stand_in := Function(name + "$" * (name in taken), [], kernel=True))
            module.report(stand_in, error)
    blocking = {found[:6] for _, found in module.diagnostics}
    harmless = list({error[:6]: error for _, _, error in errors if error[:6] not in blocking}.values())
    harmless.sort(key=lambda error: error.code not in _MISSING_HEADER)
    return [_note(harmless)] if harmless else []


def _diagnostic(fields: dict[str, object]) -> Diagnostic:
    kept = {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
    return Diagnostic(*(kept.get(name) for name in Diagnostic._fields))  # type: ignore[arg-type]


def _note(errors: Sequence[Diagnostic]) -> Diagnostic:
    first, *others = errors
    notes = [f"{one.file}:{one.line}: {one.message}" for one in others[:_PLACES_SHOWN]]
    notes += [f"and {len(others) - _PLACES_SHOWN} more"] if len(others) > _PLACES_SHOWN else []
    header = next((one.subject for one in errors if one.code in _MISSING_HEADER), None)
    message = f"left out code that no kernel needs: {first.message}"
    note = Diagnostic.at(cuda.LEFT_OUT_CODE, message, None, notes=tuple(notes), subject=header)
    return note._replace(**{name: getattr(first, name) for name in ("file", "line", "column", "excerpt", "marked")})
