"""A file with a ROCm version beside it is for NVIDIA on purpose: `Dockerfile.cuda`, or `libops_cuda121.so`."""

from __future__ import annotations

import os
import re

from ptxc.porting.findings import Finding
from ptxc.porting.scan import ENVIRONMENT_KINDS, Scan

_VENDOR_WORDS = re.compile(r"[._-]?(?:rocm|cuda|nvidia|gpu)\d*[._-]?|[._-]", re.I)
_KINDS = (*ENVIRONMENT_KINDS, "manifest", "binary")


def rocm_variants(scans: list[Scan]) -> dict[str, str]:
    """By the path of each file that has one, the name of its ROCm version."""
    for_rocm = {_family(scan): os.path.basename(scan.path) for scan in scans if _is_for_rocm(scan)}
    others = (scan for scan in scans if scan.kind in _KINDS and not _is_for_rocm(scan))
    return {scan.path: variant for scan in others if (variant := for_rocm.get(_family(scan)))}


def excused(finding: Finding, variant: str | None) -> Finding:
    if variant is None or finding.rule.category == "inputs":
        return finding
    return finding._replace(severity="note", detail=f"{variant} is its ROCm version", edit=None)


def _is_for_rocm(scan: Scan) -> bool:
    return "rocm" in os.path.basename(scan.path).lower()


def _family(scan: Scan) -> tuple[str, str]:
    return os.path.dirname(scan.path), _VENDOR_WORDS.sub("", os.path.basename(scan.path))
