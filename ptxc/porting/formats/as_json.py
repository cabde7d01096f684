"""The whole report as JSON, with nothing cut short."""

from __future__ import annotations

import json

from ptxc.porting.findings import SEVERITIES, Finding
from ptxc.porting.report import DISCLAIMER, Cause, Kernel, Readiness, Report
from ptxc.version import __version__

FORMAT_VERSION = 1


def render(report: Report) -> str:
    document = {
        "version": FORMAT_VERSION,
        "ptxc": __version__,
        "inputs": report.inputs,
        "arches": report.arches,
        "conclusion": report.conclusion,
        "disclaimer": DISCLAIMER,
        "counts": {severity: report.count(severity) for severity in SEVERITIES},
        "files_read": report.files_read,
        "readiness": list(map(_readiness, report.readiness)),
        "blockers": list(map(_cause, report.blockers)),
        "caveats": list(map(_cause, report.caveats)),
        "findings": list(map(_finding, report.findings)),
        "kernels": [_kernel(kernel, report.arches) for kernel in report.kernels],
        "skipped": [entry._asdict() for entry in sorted(report.skipped)],
    }
    return json.dumps(document, indent=2) + "\n"


def _readiness(row: Readiness) -> dict[str, object]:
    counts = {"ready": row.ready, "tried": row.tried, "with_caveats": row.with_caveats}
    return {"category": row.category, "arch": row.arch, **counts, "text": row.sentence}


def _cause(cause: Cause) -> dict[str, object]:
    return {
        "code": cause.first.code,
        "message": cause.message,
        "fix": cause.fix,
        "arches": cause.arches,
        "kernel_count": len(cause.kernels),
        "only_cause_count": cause.alone,
        "kernels": [kernel.name for kernel in cause.kernels],
        "places": [{"file": place.file, "line": place.line} for place in cause.places],
    }


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "rule": finding.rule.id,
        "category": finding.rule.category,
        "severity": finding.severity,
        "file": finding.file,
        "line": finding.line,
        "subject": finding.subject,
        "message": finding.message,
        "detail": finding.detail,
        "fix": finding.fix,
    }


def _kernel(kernel: Kernel, arches: list[str]) -> dict[str, object]:
    results = {
        arch: {
            "status": kernel.status(arch),
            "reasons": [reason.to_json() for reason in kernel.verdicts[arch].reasons]
            if arch in kernel.verdicts
            else [],
        }
        for arch in arches
    }
    return {"name": kernel.name, "symbol": kernel.symbol, "file": kernel.file, "line": kernel.line, "results": results}
