"""The reports of a set of runs: JSON, JUnit XML, a Markdown summary and an HTML page."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from ptxc.conformance import page
from ptxc.conformance.results import CRASHED, NO_DEVICE, SKIPPED, TIMED_OUT, Result, Run, tally, to_json
from ptxc.conformance.summary import SIMULATED_NOTE, by_family, failures_of, largest_errors, score
from ptxc.diagnostics.render import printable
from ptxc.reports import markdown
from ptxc.support.outputs import Kind, Outputs, make_folder, write_output

PAGE = "report.html"
_EARLIER = {
    "results.json": rb'\{\s+"version": \d+,\s+"runs": \[(?:\]|\s+\{\s+"counts": )',
    "junit.xml": rb'<\?xml .*\n<testsuites name="ptxc conformance"',
    "summary.md": rb"# ptxc conformance\n",
    PAGE: rb"<!DOCTYPE html>\n.{,400}<title>ptxc conformance",
}
_LISTED = 30  # rows of a table in the summary
_JUNIT_ERRORS = (CRASHED, TIMED_OUT, NO_DEVICE)


def claim_reports(outputs: Outputs, folder: Path) -> None:
    for name, earlier in _EARLIER.items():
        outputs.claim(str(folder / name), Kind("report", earlier))
    make_folder(str(folder))


def write_reports(runs: Sequence[Run], folder: Path) -> None:
    reports = {"results.json": to_json, "junit.xml": to_junit, "summary.md": to_markdown, PAGE: page.render}
    folder.mkdir(parents=True, exist_ok=True)
    for name, render in reports.items():
        write_output(str(folder / name), render(runs).encode(errors="replace"))


def to_junit(runs: Sequence[Run]) -> str:
    """The outcome is the `type` of each failure and error."""
    root = ElementTree.Element("testsuites", name="ptxc conformance")
    for run in runs:
        kinds = [_junit_kind(result) for result in run.results]
        counts = {"failures": "failure", "errors": "error", "skipped": "skipped"}
        suite = _add(root, "testsuite", name=run.title, tests=len(kinds), timestamp=run.started)
        suite.attrib |= {name: str(kinds.count(kind)) for name, kind in counts.items()}
        suite.attrib["time"] = f"{sum(result.seconds for result in run.results):.3f}"
        properties = _add(suite, "properties")
        for name in ("device", "card", "arch", "driver", "simulated", "compiler"):
            _add(properties, "property", name=name, value=getattr(run, name))
        for result, kind in zip(run.results, kinds, strict=True):
            case = _add(suite, "testcase", classname=run.title, name=result.name, time=result.seconds)
            if kind:
                detail = _add(case, kind, type=result.outcome, message=result.message.partition("\n")[0])
                detail.text = _for_xml("\n".join(map(str, result.mismatches)) or result.message)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _junit_kind(result: Result) -> str | None:
    if not result.failed:
        return "skipped" if result.outcome == SKIPPED else None
    return "error" if result.outcome in _JUNIT_ERRORS else "failure"


def _add(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {name: _for_xml(value) for name, value in attributes.items()})


def _for_xml(value: object) -> str:
    return printable(str(value).expandtabs(4)).translate({0xFFFE: "?", 0xFFFF: "?"})  # XML cannot hold these at all


def to_markdown(runs: Sequence[Run]) -> str:
    parts = ["# ptxc conformance"]
    if any(run.simulated for run in runs):
        parts.append(SIMULATED_NOTE)
    devices = [(run.title, _counts(run), run.driver, run.compiler, run.started) for run in runs]
    parts.append(markdown.table(["Device", "Outcomes", "Driver", "Compiler", "Started"], devices))
    families = [[family, *map(score, cells)] for family, cells in by_family(runs).items()]
    parts += ["## Passed, by family", markdown.table(["Family", *(run.title for run in runs)], families)]
    failures = [
        (run.title, markdown.code(result.name), result.outcome, markdown.prose(result.message.partition("\n")[0]))
        for run in runs
        for result in failures_of(run)
    ]
    if failures:
        parts += ["## Failures", markdown.table(["Device", "Case", "Outcome", "Detail"], failures[:_LISTED])]
    if len(failures) > _LISTED:
        parts.append(f"{PAGE} has the other {len(failures) - _LISTED}.")
    errors = [
        (run.title, markdown.code(name), markdown.code(one.label), f"{one.error:.3g}", f"{one.share:.0%}")
        for run, name, one in largest_errors(runs, 10)
    ]
    if errors:
        parts += [
            "## Largest errors",
            markdown.table(["Device", "Case", "Output", "Error", "Of its tolerance"], errors),
        ]
    return "\n\n".join(parts) + "\n"


def _counts(run: Run) -> str:
    return ", ".join(f"{count} {outcome}" for outcome, count in tally(run.results).items())
