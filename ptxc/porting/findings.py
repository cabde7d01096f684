"""What a check can find: the rules, and one finding at one place."""

from __future__ import annotations

from functools import cache
from typing import Literal, NamedTuple

from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import all_codes

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")

Category = Literal["kernels", "libraries", "dependencies", "environment", "inputs"]
CATEGORY_TITLES: dict[Category, str] = {
    "kernels": "Kernels",
    "libraries": "Host APIs and libraries",
    "dependencies": "Dependencies",
    "environment": "Containers, scripts and builds",
    "inputs": "Not examined",
}


class Rule(NamedTuple):
    id: str  # stable: people filter on it
    category: Category
    title: str


BLOCKED_KERNEL = Rule("blocked-kernel", "kernels", "A kernel cannot be compiled")
KERNEL_CAVEAT = Rule("kernel-caveat", "kernels", "A kernel compiles, at a cost")
CUDA_LIBRARY = Rule("cuda-library", "libraries", "Host code uses a CUDA API or library")
CUDA_REQUIREMENT = Rule("cuda-requirement", "dependencies", "A requirement is tied to CUDA")
CUDA_INDEX = Rule("cuda-index", "dependencies", "A package index serves CUDA builds")
CUDA_WHEEL = Rule("cuda-wheel", "dependencies", "The package is itself a CUDA build")
NVIDIA_IMAGE = Rule("nvidia-image", "environment", "A container image is built on CUDA")
NVIDIA_RUNTIME = Rule("nvidia-runtime", "environment", "A container asks for an NVIDIA GPU")
NVIDIA_TOOL = Rule("nvidia-tool", "environment", "A script or a build runs an NVIDIA tool")
NVIDIA_VARIABLE = Rule("nvidia-variable", "environment", "An NVIDIA environment variable or path is used")
BAD_INPUT = Rule("bad-input", "inputs", "A file is unreadable, damaged or beyond a limit")
NOT_COMPILED = Rule("not-compiled", "inputs", "Kernels were found that could not be tried")


class Edit(NamedTuple):
    """A safe mechanical fix: `old` stands at this 0-based column of the finding's line."""

    column: int
    old: str
    new: str


class Finding(NamedTuple):
    rule: Rule
    severity: Severity
    message: str
    fix: str
    file: str
    line: int | None = None
    subject: str = ""  # the library, package, variable or diagnostic code that it is about
    detail: str = ""  # what is particular to this place, such as the functions called
    edit: Edit | None = None

    @property
    def place(self) -> str:
        return place(self.file, self.line)


class Skipped(NamedTuple):
    """Left out on purpose, unlike a finding of the `inputs` category."""

    path: str
    reason: str


def place(file: str | None, line: int | None) -> str:
    return f"{file}:{line}" if line else file or ""


def bad_input(file: str, message: str, fix: str, severity: Severity = "error") -> Finding:
    return Finding(BAD_INPUT, severity, message, fix, file)


def unreadable(file: str, error: OSError) -> Finding:
    return bad_input(file, f"cannot be read: {error.strerror or error}", "make it readable, or `--exclude` it")


def fix_for(diagnostic: Diagnostic) -> str:
    return diagnostic.help or _explanation(diagnostic.code)


@cache
def _explanation(code: str) -> str:
    return all_codes()[code].explanation.removesuffix(".")


def listed(names: list[str], limit: int = 6) -> str:
    hidden = len(names) - limit
    return ", ".join(names[:limit]) + (f" and {hidden} more" if hidden > 0 else "")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
