"""The safe mechanical fixes, as a diff for `git apply`. Nothing here writes to the project.

Each Dockerfile gets a ROCm version beside it; requirements and scripts are changed where they stand. The work is
done on the files' own bytes, so that their encoding and line ends stay.
"""

from __future__ import annotations

import difflib
import os
import re
from typing import NamedTuple

from ptxc.diagnostics.render import printable
from ptxc.porting.findings import NVIDIA_IMAGE, Finding
from ptxc.porting.ignores import repository_of
from ptxc.porting.report import Report
from ptxc.support.outputs import Kind

PATCH = Kind("patch", rb"diff --git .*\n(?:new file mode 100644\n)?--- ")  # git's own have an `index` line
_BYTE_ORDER_MARK = "\ufeff"
_DIRECTIVE = re.compile(r"\ufeff?#\s*(?:syntax|escape|check)\s*=", re.I)
_HEADER = (
    "The ROCm version of {name}, written by ptxc check. It has not been built.",
    "Run it with: docker run --device=/dev/kfd --device=/dev/dri --group-add video IMAGE",
)
_PLAIN_IMAGE_WARNING = "TODO: install the ROCm builds of PyTorch, JAX and the like; pip's default ones are for CUDA."


class Patch(NamedTuple):
    diff: bytes
    folder: str  # where `git apply` must be run
    fixes: int


def make_patch(report: Report) -> Patch:
    by_file: dict[str, list[Finding]] = {}
    for finding in report.other_findings:
        if finding.file in report.patchable and finding.severity != "note":
            by_file.setdefault(finding.file, []).append(finding)
    folder = _base_folder(report.inputs)
    diffs, fixes = [], 0
    for path, findings in sorted(by_file.items()):
        name = os.path.relpath(os.path.realpath(path), folder).replace(os.sep, "/")
        if name.startswith("../") or not any(finding.edit for finding in findings):
            continue
        old = _read_lines(path)
        new, applied = _edited(old, findings)
        if applied and report.patchable[path] != "dockerfile":
            diffs.append(_diff(name, old, new))
        elif applied and not os.path.lexists(_rocm_name(path)):
            remaining = [finding for finding in findings if finding not in applied]
            diffs.append(_diff(_rocm_name(name), None, _with_header(new, os.path.basename(path), applied, remaining)))
        else:
            continue
        fixes += len(applied)
    return Patch("".join(diffs).encode(errors="surrogateescape"), folder, fixes)


def _base_folder(inputs: list[str]) -> str:
    """Git reads a diff's paths from the top of the repository, if there is one."""
    paths = [os.path.realpath(path) for path in inputs if os.path.exists(path)]
    folders = [path if os.path.isdir(path) else os.path.dirname(path) for path in paths if not path.endswith(".whl")]
    common = os.path.commonpath(folders) if folders else os.getcwd()
    return repository_of(common) or common


def _read_lines(path: str) -> list[str]:
    with open(path, "rb") as file:
        return re.findall(r"[^\n]*\n|[^\n]+", file.read().decode(errors="surrogateescape"))


def _edited(old: list[str], findings: list[Finding]) -> tuple[list[str], list[Finding]]:
    """An edit whose text is not where it was seen, as in a UTF-16 file, is passed over."""
    lines, applied = list(old), []
    edits = [(finding.line, finding.edit, finding) for finding in findings if finding.line and finding.edit]
    for number, edit, finding in sorted(edits, key=lambda each: each[:2], reverse=True):
        line = lines[number - 1] if number <= len(lines) else ""
        start = edit.column + (number == 1 and line.startswith(_BYTE_ORDER_MARK))
        if line.startswith(edit.old, start):
            line = line[:start] + edit.new + line[start + len(edit.old) :]
            lines[number - 1] = line if line.strip() else ""
            applied.append(finding)
    return [line for line in lines if line], applied


def _rocm_name(path: str) -> str:
    """`Dockerfile.rocm` for both `Dockerfile` and `Dockerfile.cuda`; `train.rocm.Dockerfile` for `train.Dockerfile`."""
    name = os.path.basename(path)
    renamed, count = re.subn(r"(?i)cuda|nvidia|gpu", "rocm", name, count=1)
    if not count:
        renamed = re.sub(r"(?i)(?=\.dockerfile$)|(?<!\.dockerfile)$", ".rocm", name, count=1)
    return path.removesuffix(name) + renamed


def _with_header(lines: list[str], name: str, applied: list[Finding], remaining: list[Finding]) -> list[str]:
    notes = [line.format(name=name) for line in _HEADER]
    if any(finding.rule == NVIDIA_IMAGE and finding.edit and "/dev-" in finding.edit.new for finding in applied):
        notes.append(_PLAIN_IMAGE_WARNING)
    if not any(finding.rule == NVIDIA_IMAGE for finding in (*applied, *remaining)):
        notes.append("TODO: install ROCm, or build on a `rocm/` image.")
    notes += dict.fromkeys(f"TODO: {finding.message}: {finding.fix}." for finding in remaining)
    line_end = "\r\n" if lines[0].endswith("\r\n") else "\n"
    comments = ["# " + printable(note.replace("\n", " ")) + line_end for note in notes]
    lines = [lines[0].removeprefix(_BYTE_ORDER_MARK), *lines[1:]]
    directives = next((index for index, line in enumerate(lines) if not _DIRECTIVE.match(line)), 0)
    return [*lines[:directives], *comments, *lines[directives:]]  # Docker reads directives only before any comment


def _diff(name: str, old: list[str] | None, new: list[str]) -> str:
    before, after = _quoted(f"a/{name}"), _quoted(f"b/{name}")
    header = f"diff --git {before} {after}\n"
    header += "new file mode 100644\n--- /dev/null\n" if old is None else f"--- {before}\n"
    hunks = list(difflib.unified_diff(old or [], new))[2:]
    body = "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in hunks)
    return f"{header}+++ {after}\n{body}"


def _quoted(name: str) -> str:
    """As git writes a name that is not plain: in quotes, with octal escapes."""
    if re.fullmatch(r"[\w./+-]+", name, re.A):
        return name
    escaped = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in os.fsencode(name))
    return f'"{"".join(escaped)}"'
