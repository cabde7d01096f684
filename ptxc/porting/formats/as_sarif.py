"""The findings as SARIF 2.1.0, for code scanning in CI."""

from __future__ import annotations

import json
import os
import pathlib
import re
import urllib.parse

from ptxc.porting.findings import Finding, Rule
from ptxc.porting.report import DISCLAIMER, Report
from ptxc.version import __version__

# Where a name leads into an archive or a binary: `a.whl!/b.so`, `b.so(unit1.compute_80.ptx)`.
_INSIDE = re.compile(r"![/\\].*|\([^()]*\.compute_\d+\.ptx\)\Z", re.S)


def render(report: Report) -> str:
    rules = sorted({finding.rule for finding in report.findings})
    run = {
        "tool": {"driver": {"name": "ptxc", "version": __version__, "rules": list(map(_rule, rules))}},
        "results": [_result(finding, rules.index(finding.rule)) for finding in report.findings],
        "properties": {
            "readiness": [f"{row.title}: {row.sentence}" for row in report.readiness],
            "disclaimer": DISCLAIMER,
        },
    }
    document = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(document, indent=2) + "\n"


def _rule(rule: Rule) -> dict[str, object]:
    return {"id": rule.id, "shortDescription": {"text": rule.title}, "properties": {"tags": [rule.category]}}


def _result(finding: Finding, rule_index: int) -> dict[str, object]:
    """A place inside an archive or a binary cannot be opened, so the message tells it instead."""
    outer = finding.file
    if not os.path.lexists(outer):
        outer = _INSIDE.sub("", outer)
    location: dict[str, object] = {"artifactLocation": {"uri": _uri(outer)}}
    if finding.line and outer == finding.file:
        location["region"] = {"startLine": finding.line}
    details = [finding.detail, "" if outer == finding.file else f"in {finding.place}"]
    text = f"{finding.message}{''.join(f' ({detail})' for detail in details if detail)}. Fix: {finding.fix}."
    return {
        "ruleId": finding.rule.id,
        "ruleIndex": rule_index,
        "level": finding.severity,
        # SARIF reads square brackets as links, and braces as placeholders.
        "message": {"text": re.sub(r"[\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")},
        "locations": [{"physicalLocation": location}],
        "properties": {"subject": finding.subject},
    }


def _uri(path: str) -> str:
    """Relative to the current folder if it is inside it, which is what code scanning matches to a checkout."""
    absolute = pathlib.Path(os.path.abspath(path))
    if not absolute.is_relative_to(os.getcwd()):
        return absolute.as_uri()
    return urllib.parse.quote(os.fsencode(absolute.relative_to(os.getcwd()).as_posix()))
