"""Tells what kind of file each is, and hands it to its reader. Runs in a worker process."""

from __future__ import annotations

import os
import re
from collections.abc import Callable

from ptxc.errors import CompileError
from ptxc.objects import fatbin
from ptxc.porting import manifests
from ptxc.porting.binaries import scan_binary
from ptxc.porting.c_source import scan_c, without_comments
from ptxc.porting.findings import Skipped, bad_input, unreadable
from ptxc.porting.python_source import scan_python
from ptxc.porting.scan import Scan, Text
from ptxc.porting.scripts import scan_script
from ptxc.porting.units import Declared, Part, Unit
from ptxc.porting.workers import MAX_GENERATED_BYTES, MAX_TEXT_BYTES, too_large
from ptxc.support.source_text import decode

HEAD_BYTES = 4096

# Matched against the end of the path, whatever its case. The first that fits decides.
_KINDS = {
    "ptx": r"\.ptx",
    "c": r"\.(?:cu|cuh|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inl|ipp|tpp)",
    "python": r"\.py",
    "notebook": r"\.ipynb",
    "hip": r"\.hip",
    "fortran": r"\.cuf",
    "cython": r"\.pyx",
    "template": r"\.cuh?\.(?:in|j2|jinja2?|tmpl|template)",
    "pip": r"(?:requirements|constraints)[^/]*\.(?:txt|in)|/requirements/[^/]+\.(?:txt|in)",
    "toml": r"/(?:pyproject\.toml|pipfile)",
    "setup.cfg": r"/setup\.cfg",
    "metadata": r"\.dist-info/metadata",
    "script": r"\.(?:sh|bash|zsh|slurm|sbatch|pbs|bat|cmd|ps1|env|envrc)",
    "yaml": r"\.ya?ml",
    "dockerfile": r"[/.](?:docker|container)file(?![^/]*\.(?:md|txt|rst|dockerignore))(?:[._-][^/]*)?",
    "makefile": r"/(?:gnu)?makefile|\.mk",
    "cmake": r"/cmakelists\.txt|\.cmake",
    "binary": r"\.(?:fatbin|cubin)",
}
_NOT_READ = {
    "notebook": "a notebook",
    "hip": "already HIP",
    "fortran": "CUDA Fortran",
    "cython": "Cython",
    "template": "a template of CUDA source",
}
_SHELL = re.compile(rb"#![^\n]*\b(?:(?P<script>(?:ba|z|da|k)?sh)\b|(?P<python>python))")
_PTX = re.compile(rb"^\s*\.version\s+\d+\.\d+\s+\.target\b", re.M)


def kind_of(path: str, head: bytes) -> str | None:
    """`head` is the start of the file."""
    if fatbin.is_binary(head):
        return "binary"
    spelled = "/" + path.replace(os.sep, "/")
    for kind, pattern in _KINDS.items():
        if re.search(rf"(?:{pattern})\Z", spelled[-300:], re.I):
            return kind
    if shell := _SHELL.match(head):
        return shell.lastgroup
    return "ptx" if "." not in os.path.basename(path) and _PTX.search(head) else None


def examine(path: str, arches: tuple[str, ...], kind: str | None = None) -> Scan:
    try:
        with open(path, "rb") as file:
            head, size = file.read(HEAD_BYTES), os.fstat(file.fileno()).st_size
            kind = kind or kind_of(path, head)
            if kind is None:
                return Scan(path, None)
            if kind in _NOT_READ:
                return Scan(path, None, skipped=[Skipped(path, _NOT_READ[kind])])
            if kind == "binary":
                if not fatbin.is_binary(head):
                    return Scan(path, kind, [bad_input(path, "is not the binary that its name says", "build it again")])
                return scan_binary(path)
            if size > (limit := MAX_GENERATED_BYTES if kind == "ptx" else MAX_TEXT_BYTES):
                return Scan(path, kind, [bad_input(path, *too_large(limit))])
            text = decode(head + file.read(limit), path)
    except OSError as error:
        return Scan(path, "unreadable", [unreadable(path, error)])
    except CompileError as error:
        return Scan(path, "unreadable", [bad_input(path, error.diagnostics[0].message, "mend it, or `--exclude` it")])
    if kind == "yaml" and manifests.is_conda(text):
        kind = "conda"
    assert kind is not None
    return _READERS[kind](Text(path, text)) if kind in _READERS else scan_script(Text(path, text), kind, arches)


def _scan_ptx(source: Text) -> Scan:
    kernels = fatbin.kernels_in_ptx(without_comments(source.text) if "/*" in source.text else source.text)
    declared = tuple(Declared(name, source.path, line) for name, line in kernels.items())
    exporters = [Part(source.path)] if fatbin.has_exports(source.text) else []
    return Scan(source.path, "ptx", units=[Unit(source.path, "ptx", declared)], exporters=exporters)


_READERS: dict[str, Callable[[Text], Scan]] = {
    "ptx": _scan_ptx,
    "c": scan_c,
    "python": scan_python,
    "pip": manifests.scan_pip,
    "conda": manifests.scan_conda,
    "toml": manifests.scan_toml,
    "setup.cfg": manifests.scan_setup_cfg,
    "metadata": manifests.scan_metadata,
}
