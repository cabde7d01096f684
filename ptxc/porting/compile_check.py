"""Compiles one unit for one architecture, and says of each kernel what happened. Runs in a worker process."""

from __future__ import annotations

import re

from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import binaries, cuda, inputs
from ptxc.objects import fatbin
from ptxc.porting import libraries
from ptxc.porting.attempts import Aborted, Attempt, bare_name, best_attempt, included_header
from ptxc.porting.c_source import PYTORCH_HEADERS
from ptxc.porting.findings import BLOCKED_KERNEL, NOT_COMPILED, Finding, Severity, fix_for, listed
from ptxc.porting.given import Given
from ptxc.porting.redaction import Redactor
from ptxc.porting.units import Declared, Outcome, Unit, Verdict
from ptxc.support.source_text import read_quietly
from ptxc.symbols.demangle import source_name

_NOT_THE_KERNELS_FAULT = {code.id for code in (inputs.UNREADABLE, inputs.TOO_LARGE, inputs.TIMED_OUT, inputs.EMPTY)}
# These may only mean that the text was read without something that its build gives it.
_UNREAD = {code.id for code in (cuda.INVALID_SOURCE, cuda.MISSING_INCLUDE, cuda.LIBRARY_NOT_PROVIDED)}
_GIVE_FLAGS = "give the build's flags with `--compile-commands`, `-I` or `-D`"


def check_unit(unit: Unit, arch: str, given: Given) -> Outcome:
    if unit.container and not unit.container.ptx:
        return _machine_code_only(unit, unit.container)
    try:
        attempt = best_attempt(unit, arch)
    except Aborted as aborted:
        raise Redactor(unit, aborted.read, given).failure(aborted.error) from None
    stopped_in = [found.file for found in attempt.refusals if found.code == cuda.EXPLOSION.id]  # not yet listed
    redactor = Redactor(unit, [*attempt.read, *filter(None, stopped_in)], given)
    stops = attempt.refusals or [found for found in attempt.diagnostics if not attempt.code and found.code in _UNREAD]
    if stops and (finding := _could_not_try(unit, stops[0], redactor)):
        return Outcome(findings=(finding,))
    verdicts = _verdicts(unit, attempt)
    numbers = {symbol: number for number, symbol in enumerate(sorted(verdict.symbol for verdict in verdicts), 1)}
    return Outcome(tuple(redactor.verdict(verdict, numbers[verdict.symbol]) for verdict in verdicts))


def _machine_code_only(unit: Unit, container: fatbin.Container) -> Outcome:
    message = f"the binary has {container.describe()}, and no PTX"
    if not all(kernel.name for kernel in unit.declared):
        subject = binaries.MACHINE_CODE_ONLY.id
        return Outcome(findings=(Finding(BLOCKED_KERNEL, "error", message, fatbin.ADD_PTX, unit.path, None, subject),))
    reason = Diagnostic.at(binaries.MACHINE_CODE_ONLY, message, None, help=fatbin.ADD_PTX)._replace(file=unit.path)
    return Outcome(tuple(Verdict(k.name, source_name(k.name), k, "blocked", (reason,)) for k in unit.declared))


def _could_not_try(unit: Unit, error: Diagnostic, redactor: Redactor) -> Finding | None:
    """The finding, where a refusal of the whole unit says nothing about its kernels."""
    severity: Severity = "error"
    header, error = included_header(error), redactor.diagnostic(error)
    if header.startswith(PYTORCH_HEADERS):
        severity, fix = "warning", "this is a PyTorch extension, which ROCm's PyTorch translates and builds itself"
    elif header.startswith("cupy/"):
        fix = "name CuPy's own headers, in its folder `_core/include`, with `-I`"
    elif error.code == cuda.MISSING_INCLUDE.id and not libraries.find("headers", header):
        fix = _GIVE_FLAGS
    elif error.code in _NOT_THE_KERNELS_FAULT or not unit.declared:
        fix = fix_for(error)
    elif unit.is_fragment and not error.unsupported and unit.lang == "cuda":
        fix = "it does not compile by itself; put it in a `.cu` file with all that it needs, and check that"
    else:
        return None
    if unit.is_fragment or (not unit.declared and unit.lang == "cuda"):
        severity = "warning"
    names = listed(list(dict.fromkeys(source_name(kernel.name) for kernel in unit.declared)))
    detail = f"{names or 'any kernels'}{'' if error.file == unit.path else f' of {unit.path}'}"
    return Finding(NOT_COMPILED, severity, error.message, fix, error.file or unit.path, error.line, error.code, detail)


def _first_causes(refusals: list[Diagnostic]) -> list[Diagnostic]:
    """After its first error, a C++ compiler's complaints are mostly echoes."""
    causes = refusals[:1] + [error for error in refusals[1:] if error.code != cuda.INVALID_SOURCE.id]
    help = f"if nvcc accepts this file, {_GIVE_FLAGS}, or use `--frontend nvcc`"
    return [error._replace(help=help) if error.code == cuda.INVALID_SOURCE.id else error for error in causes]


def _verdicts(unit: Unit, attempt: Attempt) -> list[Verdict]:
    by_name = {kernel.name: kernel for kernel in reversed(unit.declared)}
    concerning: dict[str, list[Diagnostic]] = {}
    for diagnostic in attempt.diagnostics:
        for symbol in diagnostic.kernels:
            concerning.setdefault(symbol, []).append(diagnostic._replace(kernels=()))
    refusals = _first_causes(attempt.refusals)
    verdicts, judged = [], set()
    for symbol in attempt.symbols:
        name = source_name(symbol)
        place = by_name.get(symbol) or by_name.get(bare_name(name)) or _looked_up(unit, symbol)
        judged.add(place.name)
        own = [_in_users_code(diagnostic, place) for diagnostic in concerning.get(symbol, [])]
        if errors := [diagnostic for diagnostic in own if diagnostic.severity == "error"]:
            verdicts.append(Verdict(symbol, name, place, "blocked", (*_first_causes(errors), *refusals)))
        else:
            verdicts.append(Verdict(symbol, name, place, "caveats" if own else "compiles", tuple(own)))
    for kernel in by_name.values() if refusals else ():
        if kernel.name not in judged:
            verdicts.append(Verdict(kernel.name, source_name(kernel.name), kernel, "blocked", tuple(refusals)))
    return verdicts


def _looked_up(unit: Unit, symbol: str) -> Declared:
    """The place of a kernel whose `__global__` a macro hides."""
    text = read_quietly(unit.path) if unit.lang == "cuda" and unit.text is None else ""
    found = re.search(rf"\b{re.escape(bare_name(source_name(symbol)))}\s*\([^;{{}}]*\)\s*\{{", text)
    return Declared(symbol, unit.path, text.count("\n", 0, found.start()) + 1 if found else None)


def _in_users_code(diagnostic: Diagnostic, kernel: Declared) -> Diagnostic:
    if not (diagnostic.file or "").startswith("<ptxc>"):
        return diagnostic
    return diagnostic._replace(file=kernel.file, line=kernel.line, column=None, excerpt=None)
