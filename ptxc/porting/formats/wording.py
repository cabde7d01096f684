"""Phrases that the formats for people share."""

from __future__ import annotations

import os

from ptxc.porting.findings import Category, counted, listed, place
from ptxc.porting.report import Cause, Report

CATEGORY_ORDER: tuple[Category, ...] = ("kernels", "libraries", "dependencies", "environment", "inputs")
TITLE = "AMD GPU porting report"


def subtitle(report: Report) -> str:
    names = [name if name.strip("./") else os.path.basename(os.path.abspath(name)) or name for name in report.inputs]
    return f"{listed(names)}, for {', '.join(report.arches)}"


def reach(cause: Cause, report: Report) -> str:
    """How many kernels it concerns, and where if not everywhere."""
    where = "" if len(cause.arches) == len(report.arches) else f" on {', '.join(cause.arches)}"
    return counted(len(cause.kernels), "kernel") + where


def kernel_names(cause: Cause) -> list[str]:
    return list(dict.fromkeys(kernel.name for kernel in cause.kernels))


def places(cause: Cause) -> list[str]:
    return [place(diagnostic.file, diagnostic.line) for diagnostic in cause.places]
