"""From problems in functions and variables to what the user is told: which kernels each one blocks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import inputs
from ptxc.errors import CompileError
from ptxc.ir import Function, Module, Symbol
from ptxc.ir.analysis.references import References
from ptxc.job import Job

_OTHER_PLACES_SHOWN = 5


def report_and_prune(module: Module, job: Job) -> None:
    """Raise for the errors that matter or, with keep_going, drop the kernels that they block. Drop what is unused."""
    references, kernels = References(module), module.kernels
    broken = references.reaching(symbol for symbol, found in module.diagnostics if found.severity == "error")
    kept = [kernel for kernel in kernels if kernel not in broken]
    diagnostics = _grouped(module, references, kernels)
    errors = [found for found in diagnostics if found.severity == "error"]
    if errors and not (job.options.keep_going and kept):
        raise CompileError([*(found for found in job.diagnostics if found.severity == "error"), *errors])
    job.diagnostics += diagnostics
    if left_out := [kernel.name for kernel in kernels if kernel in broken]:
        message = f"left out {len(left_out)} of {len(kernels)} kernels: {', '.join(left_out)}"
        job.diagnostics.append(Diagnostic.at(inputs.LEFT_OUT, message, None))
    visible = [v for v in module.globals if v.is_visible_to_host and v not in broken]
    if job.options.kernels:  # a table of functions would bring in code that was not asked for
        visible = [variable for variable in visible if not variable.relocations]
    used = references.reached_from([*kept, *visible])
    module.functions = [function for function in module.functions if function in used]
    module.globals = [variable for variable in module.globals if variable in used]
    module.diagnostics = []


def _grouped(module: Module, references: References, kernels: Sequence[Function]) -> list[Diagnostic]:
    """One diagnostic for each distinct message. Where no wanted kernel is concerned, only invalid variables count."""
    order = {kernel: index for index, kernel in enumerate(kernels)}

    def reaching(symbols: Iterable[Symbol]) -> tuple[str, ...]:
        found = (user for user in references.reaching(symbols) if isinstance(user, Function) and user in order)
        return tuple(kernel.name for kernel in sorted(found, key=order.__getitem__))

    groups: dict[tuple[str, str], list[tuple[Symbol, Diagnostic]]] = defaultdict(list)
    relevant = references.reached_from(kernels) if module.diagnostics else {}
    for symbol, found in module.diagnostics:
        is_invalid = found.severity == "error" and not found.unsupported
        if symbol in relevant or (is_invalid and not isinstance(symbol, Function)):
            groups[found.code, found.message].append((symbol, found))
    diagnostics = []
    for group in groups.values():
        first, *others = dict.fromkeys(found for _, found in group)
        if others:
            places = tuple((*place, reaching(symbols)) for place, symbols in _symbols_by_place(group).items())
            first = first._replace(notes=(*first.notes, _other_places(first, others)), places=places)
        diagnostics.append(first._replace(kernels=reaching(symbol for symbol, _ in group)))
    return sorted(diagnostics, key=lambda found: (found.file or "", found.line or 0))


def _symbols_by_place(group: Sequence[tuple[Symbol, Diagnostic]]) -> dict[tuple[str | None, int | None], list[Symbol]]:
    """Each symbol counts at its first place only, since unrolled code has thousands."""
    by_place: dict[tuple[str | None, int | None], list[Symbol]] = defaultdict(list)
    seen = set()
    for symbol, found in group:
        if symbol not in seen:
            seen.add(symbol)
            by_place[found.file, found.line].append(symbol)
    return by_place


def _other_places(first: Diagnostic, others: Sequence[Diagnostic]) -> str:
    places = [f"line {d.line}" if d.file == first.file else f"{d.file}:{d.line}" for d in others[:_OTHER_PLACES_SHOWN]]
    hidden = len(others) - len(places)
    return f"also at {', '.join(places)}" + (f" and {hidden} more places" if hidden else "")
