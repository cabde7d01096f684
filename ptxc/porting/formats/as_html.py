"""The report as one HTML page."""

from __future__ import annotations

from collections.abc import Iterator

from ptxc.porting.findings import CATEGORY_TITLES, counted
from ptxc.porting.formats import wording
from ptxc.porting.report import DISCLAIMER, Cause, Group, Kernel, Readiness, Report
from ptxc.reports import html
from ptxc.reports.html import Markup, Tone, badge, code, details, element, join, prose, section, table

_TONES: dict[str | None, Tone] = {
    "error": "bad",
    "blocked": "bad",
    "warning": "warn",
    "caveats": "warn",
    "note": "quiet",
    "not examined": "quiet",
    "compiles": "good",
    None: "good",
}
_EXPANDED, _PLACES, _KERNELS_EXPANDED = 3, 4, 40


def render(report: Report) -> str:
    return html.page(wording.TITLE, *_parts(report), subtitle=wording.subtitle(report))


def _parts(report: Report) -> Iterator[Markup]:
    tone = "good" if report.worst == "note" else _TONES[report.worst]
    disclaimer = join(Markup("<br>"), DISCLAIMER) if report.kernels else None
    yield html.callout(element("strong", report.conclusion), disclaimer, tone=tone)
    yield html.tiles(map(_tile, report.readiness))
    for title, causes in (("Blockers, by the kernels that they hold up", report.blockers), ("Caveats", report.caveats)):
        if causes:
            yield section(title, *(_cause(cause, report, index < _EXPANDED) for index, cause in enumerate(causes)))
    for category in wording.CATEGORY_ORDER:
        if groups := report.groups(category):
            yield section(
                CATEGORY_TITLES[category], table(["Severity", "Finding", "Where", "Fix"], map(_group, groups))
            )
    if report.kernels:
        rows = table(["Kernel", "Where", *report.arches], (_kernel(kernel, report) for kernel in report.kernels))
        count = len(report.kernels)
        yield section("Every kernel", details(counted(count, "kernel"), rows, expanded=count <= _KERNELS_EXPANDED))
    if report.skipped:
        skipped = ([reason, _some(paths)] for reason, paths in report.skipped_by_reason().items())
        yield section("Skipped", table(["Reason", "Paths"], skipped))


def _tile(row: Readiness) -> Markup:
    caveats = f", {row.with_caveats} with caveats" if row.with_caveats else ""
    shares: list[tuple[int, Tone]] = [
        (row.ready - row.with_caveats, "good"),
        (row.with_caveats, "warn"),
        (row.tried - row.ready, "bad"),
    ]
    return html.tile(row.title, f"{row.ready} of {row.tried}", row.predicate + caveats, shares)


def _cause(cause: Cause, report: Report, expanded: bool) -> Markup:
    first = cause.first
    label = badge(wording.reach(cause, report), "bad" if first.severity == "error" else "warn")
    return details(
        join(label, " ", prose(cause.message), " ", badge(first.code, "quiet")),
        element("pre", first.excerpt.strip()) if first.excerpt else None,
        table(
            ["Where", "Kernels", "Fix"],
            [[_some(wording.places(cause)), _some(wording.kernel_names(cause)), prose(cause.fix)]],
        ),
        expanded=expanded,
    )


def _group(group: Group) -> list[object]:
    first = group.first
    return [badge(first.severity, _TONES[first.severity]), prose(first.message), _some(group.places), prose(first.fix)]


def _kernel(kernel: Kernel, report: Report) -> list[object]:
    cells: list[object] = [code(kernel.name), code(kernel.place)]
    for arch in report.arches:
        reasons = kernel.verdicts[arch].reasons if arch in kernel.verdicts else ()
        status = badge(kernel.status(arch), _TONES[kernel.status(arch)])
        cells.append(element("span", status, title="\n".join(reason.message for reason in reasons[:_PLACES]) or None))
    return cells


def _some(names: list[str]) -> Markup:
    lines = [element("div", code(name)) for name in names]
    rest = details(f"{len(lines) - _PLACES} more", *lines[_PLACES:]) if len(lines) > _PLACES else None
    return join(*lines[:_PLACES], rest)
