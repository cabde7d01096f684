"""The result of a check, and the counts and groupings that every output format shows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ptxc.diagnostics import Diagnostic
from ptxc.porting.findings import (
    BLOCKED_KERNEL,
    KERNEL_CAVEAT,
    SEVERITIES,
    Category,
    Finding,
    Severity,
    Skipped,
    counted,
    fix_for,
    listed,
    place,
)
from ptxc.porting.rocm_variants import excused
from ptxc.porting.units import Verdict

DISCLAIMER = "A kernel that compiles has not been run: no result was computed or compared."
_PARTICULARS = (
    (r"^`(\w+)/[^`]+`(?= is not among)", r"`\1/*`"),
    (r"(?<=host code), which needs .*| \(sm_[^)]*\)", ""),
    (r"\b\d[\d,]* (?=vector registers|bytes)", "N "),
)


class Kernel(NamedTuple):
    symbol: str
    name: str
    file: str
    line: int | None
    verdicts: dict[str, Verdict]  # by architecture; one that could not be tried is missing
    rocm_twin: str | None = None  # a ROCm build of its binary, which runs in its place

    @property
    def place(self) -> str:
        return place(self.file, self.line)

    def status(self, arch: str) -> str:
        return self.verdicts[arch].status if arch in self.verdicts else "not examined"


class Cause(NamedTuple):
    """One reason that blocks kernels, or that is a caveat to them, wherever it occurs."""

    message: str
    places: list[Diagnostic]
    kernels: list[Kernel]
    arches: list[str]
    alone: int  # the kernels that nothing else is known to block

    @property
    def first(self) -> Diagnostic:
        return self.places[0]

    @property
    def fix(self) -> str:
        return fix_for(self.first)


class Readiness(NamedTuple):
    """A count of what was tried."""

    category: Category
    title: str
    ready: int
    tried: int
    predicate: str  # ends the sentence "3 of 4 ..."
    with_caveats: int = 0
    arch: str | None = None

    @property
    def sentence(self) -> str:
        caveats = f" ({self.with_caveats} with caveats)" if self.with_caveats else ""
        return f"{self.ready} of {self.tried} {self.predicate}{caveats}"


class Group(NamedTuple):
    """Findings that differ only in their place."""

    findings: list[Finding]

    @property
    def first(self) -> Finding:
        return self.findings[0]

    @property
    def places(self) -> list[str]:
        return [finding.place + (f" ({finding.detail})" if finding.detail else "") for finding in self.findings]


@dataclass
class Report:
    inputs: list[str]
    arches: list[str]
    kernels: list[Kernel]
    other_findings: list[Finding]  # all but those that come from the kernels' verdicts
    skipped: list[Skipped]
    other_readiness: list[Readiness]
    files_read: int = 0
    has_untried_kernels: bool = False  # by request
    patchable: dict[str, str] = field(default_factory=dict)  # the kind of each file that a patch may change

    @cached_property
    def readiness(self) -> list[Readiness]:
        rows = []
        for arch in self.arches:
            counts = Counter(kernel.verdicts[arch].status for kernel in self.kernels if arch in kernel.verdicts)
            ready = counts.total() - counts["blocked"]
            title = f"Kernels on {arch}"
            rows.append(Readiness("kernels", title, ready, counts.total(), "kernels compile", counts["caveats"], arch))
        return [row for row in rows + self.other_readiness if row.tried]

    @cached_property
    def blockers(self) -> list[Cause]:
        """The one that holds up most kernels comes first."""
        return _causes(self.kernels, "blocked")

    @cached_property
    def caveats(self) -> list[Cause]:
        return _causes(self.kernels, "caveats")

    @cached_property
    def findings(self) -> list[Finding]:
        """Everything, the worst first."""
        findings = [*_kernel_findings(self.kernels), *self.other_findings]
        return sorted(findings, key=lambda each: (SEVERITIES.index(each.severity), each.file, each.line or 0))

    def groups(self, category: Category) -> list[Group]:
        grouped: dict[tuple[str, str, str], list[Finding]] = {}
        for finding in sorted(self.other_findings, key=lambda each: (each.file, each.line or 0)):
            if finding.rule.category == category:
                grouped.setdefault((finding.severity, finding.message, finding.fix), []).append(finding)
        groups = map(Group, grouped.values())
        return sorted(groups, key=lambda group: (SEVERITIES.index(group.first.severity), -len(group.findings)))

    def skipped_by_reason(self) -> dict[str, list[str]]:
        grouped: dict[str, list[str]] = {}
        for path, reason in sorted(self.skipped):
            grouped.setdefault(reason, []).append(path)
        return grouped

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    @property
    def worst(self) -> Severity | None:
        return self.findings[0].severity if self.findings else None

    @property
    def conclusion(self) -> str:
        counts = ", ".join(counted(self.count(severity), severity) for severity in SEVERITIES)
        if any(finding.severity == "error" and finding.rule.category != "inputs" for finding in self.findings):
            return f"Not ready for an AMD GPU: {counts}."
        if any(finding.severity != "note" and finding.rule.category == "inputs" for finding in self.findings):
            return f"Incomplete: no blocker was found, but some of the input could not be examined. {counts}."
        if self.has_untried_kernels:
            return f"Incomplete: the kernels were not compiled, and no other blocker was found. {counts}."
        if any(finding.severity == "warning" and finding.rule.category == "libraries" for finding in self.findings):
            return f"No blocker was found, but the host code must be ported before it can run: {counts}."
        if self.worst == "warning":
            return f"No blocker was found, but there is porting to do: {counts}."
        if not self.files_read:
            return "Nothing was examined: there is no source, binary, script or list of requirements here."
        if not self.kernels and not self.findings:
            return (
                f"No CUDA kernel was found in {counted(self.files_read, 'file')}, and nothing that is tied to NVIDIA."
            )
        return f"No blocker was found: {counts}."


def _gist(message: str) -> str:
    """Without what differs from kernel to kernel, so that one cause is ranked as one."""
    for particular, general in _PARTICULARS:
        message = re.sub(particular, general, message)
    return message


def _causes(kernels: list[Kernel], status: str) -> list[Cause]:
    places: dict[tuple[str, str], dict[tuple[str | None, int | None], Diagnostic]] = {}
    held: dict[tuple[str, str], dict[int, Kernel]] = {}
    arches: dict[tuple[str, str], dict[str, None]] = {}
    messages: dict[tuple[str, str], set[str]] = {}
    alone: Counter[tuple[str, str]] = Counter()
    for index, kernel in enumerate(kernels):
        own = set()
        for arch, verdict in kernel.verdicts.items():
            for reason in verdict.reasons if verdict.status == status else ():
                own.add(key := (reason.code, _gist(reason.message)))
                places.setdefault(key, {}).setdefault((reason.file, reason.line), reason)
                messages.setdefault(key, set()).add(reason.message)
                held.setdefault(key, {})[index] = kernel
                arches.setdefault(key, {})[arch] = None
        alone.update(own if len(own) == 1 else ())
    causes = []
    for key, wordings in messages.items():
        message = wordings.pop() if len(wordings) == 1 else key[1]
        causes.append(Cause(message, [*places[key].values()], [*held[key].values()], [*arches[key]], alone[key]))
    return sorted(causes, key=lambda cause: (-len(cause.kernels), -cause.alone, cause.first.code, cause.message))


def _kernel_findings(kernels: list[Kernel]) -> Iterable[Finding]:
    """One for each place that blocks or burdens kernels."""
    concerned: dict[Finding, tuple[dict[str, None], dict[str, None]]] = {}
    for kernel in kernels:
        for arch, verdict in kernel.verdicts.items():
            for reason in verdict.reasons:
                is_blocked = verdict.status == "blocked"
                rule = BLOCKED_KERNEL if is_blocked else KERNEL_CAVEAT
                severity: Severity = "error" if is_blocked else "warning" if reason.severity == "warning" else "note"
                file, line = reason.file or kernel.file, reason.line
                finding = Finding(rule, severity, reason.message, fix_for(reason), file, line, reason.code)
                names, arches = concerned.setdefault(excused(finding, kernel.rocm_twin), ({}, {}))
                names[kernel.name] = arches[arch] = None
    for finding, (names, arches) in concerned.items():
        yield finding._replace(detail=finding.detail or f"{listed(list(names))} on {', '.join(arches)}")
