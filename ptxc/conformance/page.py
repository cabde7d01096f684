"""The HTML page: families by device, what failed and on which operands, and the largest errors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ptxc.conformance.results import CRASHED, PASSED, SKIPPED, TIMED_OUT, WRONG, Result, Run, tally
from ptxc.conformance.summary import SIMULATED_NOTE, by_family, failures_of, largest_errors, score
from ptxc.reports import html

_TONES: dict[str, html.Tone] = {PASSED: "good", WRONG: "bad", CRASHED: "bad", TIMED_OUT: "bad", SKIPPED: "quiet"}
_EXPANDED = 3
_ERRORS_LISTED = 20


def render(runs: Sequence[Run]) -> str:
    families = [[family, *map(_cell, cells)] for family, cells in by_family(runs).items()]
    return html.page(
        "ptxc conformance",
        html.callout(SIMULATED_NOTE, tone="warn") if any(run.simulated for run in runs) else None,
        html.tiles(map(_tile, runs)),
        html.section("Cases passed, by family", html.table(["Family", *(run.title for run in runs)], families)),
        *map(_failures, runs),
        _errors(runs),
        _notes(runs),
        _devices(runs),
        subtitle="Kernels graded against CPU references and against results recorded on NVIDIA hardware.",
    )


def _tone(outcome: str) -> html.Tone:
    return _TONES.get(outcome, "warn")


def _tile(run: Run) -> html.Markup:
    counts = tally(run.results)
    detail = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
    return html.tile(run.title, score(run.results), detail, [(n, _tone(outcome)) for outcome, n in counts.items()])


def _cell(results: Sequence[Result]) -> html.Markup:
    others = {outcome: count for outcome, count in tally(results).items() if outcome != PASSED}
    if not others:
        return html.badge(score(results), "good" if results else "quiet")
    badges = [html.join(" ", html.badge(f"{count} {outcome}", _tone(outcome))) for outcome, count in others.items()]
    return html.join(html.badge(score(results), "quiet"), *badges)


def _failures(run: Run) -> html.Markup | None:
    shown = [_failure(result, index < _EXPANDED) for index, result in enumerate(failures_of(run))]
    return html.section(f"Failures on {run.title}", *shown) if shown else None


def _failure(result: Result, expanded: bool) -> html.Markup:
    heading = html.join(html.badge(result.outcome, _tone(result.outcome)), " ", html.code(result.name))
    if not result.mismatches:
        return html.details(heading, html.element("pre", result.message), expanded=expanded)
    rows = [
        (
            html.code(one.label),
            f"{one.wrong} of {one.total}",
            one.element,
            *map(html.code, (one.operands, one.got, one.expected)),
            one.against,
        )
        for one in result.mismatches
    ]
    headings = ["Output", "Wrong", "Element", "Operands", "Got", "Expected", "According to the"]
    return html.details(heading, html.table(headings, rows), expanded=expanded)


def _errors(runs: Sequence[Run]) -> html.Markup | None:
    rows = [
        (
            html.join(html.code(one.label), html.element("div", name, class_="detail")),
            run.title,
            f"{one.error:.3g}",
            f"{one.share:.0%}",
            one.against,
            html.code(one.operands),
        )
        for run, name, one in largest_errors(runs, _ERRORS_LISTED)
    ]
    headings = ["Output", "Device", "Error", "Of its tolerance", "From the", "Operands"]
    return html.section("Largest errors within tolerance", html.table(headings, rows)) if rows else None


def _notes(runs: Sequence[Run]) -> html.Markup | None:
    notes = {
        (result.name, note): None
        for run in runs
        for result in run.results
        for note in (*result.notes, *([result.message] if result.outcome == SKIPPED else []))
    }
    rows = [(html.code(name), html.prose(note)) for name, note in notes]
    return html.details(f"Skipped cases and notes ({len(rows)})", html.table(["Case", "Note"], rows)) if rows else None


def _devices(runs: Sequence[Run]) -> html.Markup:
    rows = []
    for run in runs:
        graded = Counter(against for result in run.results for against in result.graded_against)
        described = run.title, html.code(run.device), run.driver, run.compiler, run.started
        rows.append((*described, graded["reference"], graded["recording"]))
    headings = ["Device", "Name", "Driver", "Compiler", "Started", "With a reference", "With a recording"]
    return html.section("Devices", html.table(headings, rows))
