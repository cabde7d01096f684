"""The summary for a terminal. It is styled with click, which takes the colours out where the output is no terminal."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import click

from ptxc.diagnostics.render import printable
from ptxc.porting.findings import CATEGORY_TITLES, listed
from ptxc.porting.formats import wording
from ptxc.porting.report import DISCLAIMER, Cause, Report

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan", None: "green"}
_ENTRIES, _PLACES, _NAME_WIDTH = 12, 3, 80
_WHEEL_TAGS = re.compile(r"-(?:py|cp|pp)\d[\w.]*-\w+-[\w.]+(?=\.whl!)")


def render(report: Report, *, verbose: bool = False) -> str:
    """Unless `verbose`, long lists are cut short."""
    lines = []
    if verbose and report.kernels:
        lines += _section("Kernels", [[line] for line in _kernels(report)], verbose)
    for title, causes in (("Blockers, by the kernels that they hold up", report.blockers), ("Caveats", report.caveats)):
        lines += _section(title, [list(_cause(cause, report, verbose)) for cause in causes], verbose)
    for category in wording.CATEGORY_ORDER:
        entries = [
            list(
                _entry(
                    group.first.severity,
                    group.first.severity,
                    group.first.message,
                    group.places,
                    group.first.fix,
                    verbose,
                )
            )
            for group in report.groups(category)
        ]
        lines += _section(CATEGORY_TITLES[category], entries, verbose)
    skipped = report.skipped_by_reason().items()
    limit = len(report.skipped) if verbose else _PLACES
    lines += _section("Skipped", [[f"  {reason}: {_plain(listed(paths, limit))}"] for reason, paths in skipped], True)
    lines += _section("Readiness", [[f"  {row.title + ':':<20} {row.sentence}"] for row in report.readiness], True)
    lines.append(click.style(report.conclusion, fg=_COLOURS[report.worst], bold=True))
    if report.kernels:
        lines.append(DISCLAIMER)
    return "\n".join(lines) + "\n"


def _plain(text: str) -> str:
    return printable(_WHEEL_TAGS.sub("-*", text).replace("\n", "\ufffd").expandtabs(4))


def _section(title: str, entries: Sequence[list[str]], show_all: bool) -> list[str]:
    if not entries:
        return []
    shown = entries if show_all else entries[:_ENTRIES]
    lines = [click.style(title, bold=True), *(line for entry in shown for line in entry)]
    if len(shown) < len(entries):
        lines.append(f"  and {len(entries) - len(shown)} more, which --verbose lists")
    return [*lines, ""]


def _entry(label: str, severity: str, message: str, places: list[str], fix: str, verbose: bool) -> Iterator[str]:
    yield f"  {click.style(label, fg=_COLOURS[severity], bold=True)}: {_plain(message)}"
    shown = places if verbose else places[:_PLACES]
    yield from (f"    {_plain(place)}" for place in shown)
    if len(shown) < len(places):
        yield f"    and {len(places) - len(shown)} more"
    yield f"    fix: {_plain(fix)}"


def _cause(cause: Cause, report: Report, verbose: bool) -> Iterator[str]:
    message = f"{cause.message} [{cause.first.code}]"
    yield from _entry(
        wording.reach(cause, report), cause.first.severity, message, wording.places(cause), cause.fix, verbose
    )
    names = [name if len(name) <= _NAME_WIDTH else name[:_NAME_WIDTH] + "..." for name in wording.kernel_names(cause)]
    yield f"    kernels: {_plain(listed(names, _PLACES))}"


def _kernels(report: Report) -> Iterator[str]:
    for kernel in report.kernels:
        statuses = ", ".join(f"{arch} {kernel.status(arch)}" for arch in report.arches)
        yield _plain(f"  {kernel.name} ({kernel.place}): {statuses}")
