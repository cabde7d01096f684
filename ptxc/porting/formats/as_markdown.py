"""The report as Markdown, short enough for a pull request or a job summary."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ptxc.porting.findings import CATEGORY_TITLES
from ptxc.porting.formats import wording
from ptxc.porting.report import DISCLAIMER, Cause, Report
from ptxc.reports.markdown import Markdown, code, prose, table, text

_ROWS, _PLACES = 100, 5


def render(report: Report) -> str:
    return "\n\n".join(_blocks(report)) + "\n"


def _blocks(report: Report) -> Iterator[str]:
    yield f"# {wording.TITLE}"
    yield text(wording.subtitle(report))
    yield f"**{report.conclusion}**"
    yield from _section("Readiness", ["Area", "Count"], [[row.title, row.sentence] for row in report.readiness])
    if report.kernels:
        yield DISCLAIMER
    for title, causes in (("Blockers", report.blockers), ("Caveats", report.caveats)):
        yield from _section(title, ["Concerns", "Reason", "Where", "Fix"], [_cause(cause, report) for cause in causes])
    for category in wording.CATEGORY_ORDER:
        rows = [
            [group.first.severity, prose(group.first.message), _some(group.places), prose(group.first.fix)]
            for group in report.groups(category)
        ]
        yield from _section(CATEGORY_TITLES[category], ["Severity", "Finding", "Where", "Fix"], rows)
    kernels = sorted(report.kernels, key=lambda kernel: "blocked" not in map(kernel.status, report.arches))
    statuses = [[code(kernel.name), code(kernel.place), *map(kernel.status, report.arches)] for kernel in kernels]
    yield from _section("Every kernel", ["Kernel", "Where", *report.arches], statuses)
    skipped = [[reason, _some(paths)] for reason, paths in report.skipped_by_reason().items()]
    yield from _section("Skipped", ["Reason", "Paths"], skipped)


def _section(title: str, headings: list[str], rows: Sequence[Sequence[object]]) -> Iterator[str]:
    if rows:
        yield f"## {title}"
        yield table(headings, rows[:_ROWS])
    if len(rows) > _ROWS:
        yield f"And {len(rows) - _ROWS} more, which the HTML and JSON reports list."


def _cause(cause: Cause, report: Report) -> list[object]:
    concerns = text(wording.reach(cause, report), ": ", _some(wording.kernel_names(cause)))
    reason = text(prose(cause.message), f" ({cause.first.code})")
    return [concerns, reason, _some(wording.places(cause)), prose(cause.fix)]


def _some(names: list[str]) -> Markdown:
    more = f" and {len(names) - _PLACES} more" if len(names) > _PLACES else ""
    return Markdown(", ".join(map(code, names[:_PLACES])) + more)
