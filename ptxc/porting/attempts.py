"""Gets as many of a unit's kernels through the compiler as it can: alone, without host headers, or linked."""

from __future__ import annotations

import contextlib
import mmap
import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ptxc.diagnostics import Diagnostic, Source
from ptxc.diagnostics.catalog import cuda, porting, ptx
from ptxc.driver.inputs import Inputs
from ptxc.errors import CompileError
from ptxc.objects import fatbin
from ptxc.objects.code_object import CodeObject
from ptxc.options import Options
from ptxc.porting.c_source import PYTORCH_HEADERS
from ptxc.porting.findings import listed
from ptxc.porting.units import Part, Unit
from ptxc.support.files import normalised
from ptxc.support.processes import scratch_folder
from ptxc.support.source_text import read_quietly

_STRING = "<string>"


class Attempt(NamedTuple):
    code: CodeObject | None
    diagnostics: list[Diagnostic]
    read: tuple[str, ...]  # the files, as far as the compiler came

    @property
    def compiled(self) -> tuple[str, ...]:
        return tuple(self.code.kernels) if self.code else ()

    @property
    def symbols(self) -> tuple[str, ...]:
        blocked = (symbol for found in self.diagnostics if found.severity == "error" for symbol in found.kernels)
        return tuple(dict.fromkeys((*self.compiled, *blocked)))

    @property
    def refusals(self) -> list[Diagnostic]:
        """The errors that stopped the whole unit."""
        return [] if self.code else [d for d in self.diagnostics if d.severity == "error" and not d.kernels]


class Aborted(Exception):
    """A tool failed, or ptxc did. The error may quote any of the files that were read by then."""

    def __init__(self, error: Exception, read: tuple[str, ...]) -> None:
        self.error, self.read = error, read


def best_attempt(unit: Unit, arch: str) -> Attempt:
    attempt = _compile(unit, arch, unit.instances)
    if attempt.refusals and included_header(attempt.refusals[0]) in unit.host_headers:
        apart = _without_host_headers(unit, arch, attempt.refusals[0])
        return apart if apart.symbols and not apart.refusals else attempt
    return _with_header_notes(_linked(unit, arch, attempt))


def _with_header_notes(attempt: Attempt) -> Attempt:
    """That a header was missing is a caveat for each kernel of the file."""
    diagnostics = [
        found._replace(kernels=attempt.compiled) if found.code == cuda.LEFT_OUT_CODE.id and found.subject else found
        for found in attempt.diagnostics
    ]
    return attempt._replace(diagnostics=diagnostics)


def included_header(error: Diagnostic) -> str:
    include = re.search(r"#\s*include\s*[<\"]([^>\"]+)", error.excerpt or "")
    return include[1] if include else ""


def bare_name(name: str) -> str:
    return name.partition("<")[0].rpartition("::")[2]


def _without_host_headers(unit: Unit, arch: str, missing: Diagnostic) -> Attempt:
    """A kernel that needs nothing from `cudnn.h` or `torch/extension.h` compiles with empty files in their place."""
    from ptxc.cuda import INCLUDE_PATH

    headers = [
        name
        for name in unit.host_headers
        if not any(os.path.exists(os.path.join(folder, name)) for folder in INCLUDE_PATH)
    ]
    with scratch_folder() as folder:
        for name in headers:
            with contextlib.suppress(OSError):  # one name may be another's folder
                os.makedirs(os.path.dirname(path := os.path.join(folder, name)), exist_ok=True)
                open(path, "x").close()
        unit = unit._replace(flags=unit.flags._replace(include_dirs=(*unit.flags.include_dirs, folder)))
        attempt = _linked(unit, arch, _compile(unit, arch, unit.instances))
    message = f"compiles apart from its file's host code, which needs {listed([f'`{name}`' for name in headers], 3)}"
    help = "for `ptxc compile`, move the kernels to a file of their own"
    if any(name.startswith(PYTORCH_HEADERS) for name in headers):
        help = f"ROCm's PyTorch translates and builds an extension itself; {help}"
    caveat = Diagnostic.at(porting.WITHOUT_HOST_HEADERS, message, None, help=help)
    caveat = caveat._replace(file=missing.file, line=missing.line, kernels=attempt.compiled)
    return attempt._replace(diagnostics=[*attempt.diagnostics, caveat])


def _linked(unit: Unit, arch: str, alone: Attempt) -> Attempt:
    """Adds the nearest files that mention what is undefined, for as long as something is."""
    best = latest = alone
    chosen: list[Part] = []
    while names := _undefined(latest):
        rings = ([part for part in ring if part not in chosen and _mentions(part, names)] for ring in unit.partners)
        if not (nearest := next(filter(None, rings), None)):
            break
        chosen += nearest
        latest = _compile(unit, arch, alone.symbols, chosen)
        if not latest.refusals and len(latest.compiled) >= len(best.compiled):
            best = latest
    return best


def _undefined(attempt: Attempt) -> set[str]:
    return {bare_name(found.subject or "") for found in attempt.diagnostics if found.code == ptx.UNRESOLVED.id}


def _mentions(part: Part, names: set[str]) -> bool:
    text = _embedded(part.path, part.container).text if part.container else read_quietly(part.path)
    return any(name in text for name in names)


def _embedded(path: str, container: fatbin.Container) -> Source:
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return fatbin.read_ptx(data, container, path)


def _compile(unit: Unit, arch: str, kernels: tuple[str, ...], partners: Sequence[Part] = ()) -> Attempt:
    from ptxc import api

    options: dict[str, Any] = {"keep_going": True, "kernels": kernels, "jobs": 1}
    options |= {name: value for name, value in unit.flags._asdict().items() if name in Options._fields}
    linked = [part.path for part in partners]
    with scratch_folder() as scratch:
        names, inputs, job = {}, Inputs(unit.lang), api.new_job(arch, options)
        try:
            if unit.text is not None:
                inputs.add(unit.text, _STRING)
            else:
                for path in (names := _input_files(unit, partners, scratch)):
                    inputs.add_file(path)
            code = api.build(inputs, job)
            diagnostics = code.diagnostics
        except CompileError as error:
            code, diagnostics = None, error.diagnostics
        except MemoryError:
            raise
        except Exception as error:
            raise Aborted(error, (*linked, *job.dependencies)) from None
    attempt = Attempt(code, list(diagnostics), (*linked, *job.dependencies))
    placed = (own for found in attempt.diagnostics for own in found.by_place())
    return attempt._replace(diagnostics=[_relocated(found, unit, names) for found in placed])


def _input_files(unit: Unit, partners: Sequence[Part], scratch: str) -> dict[str, str]:
    """The files to compile, each with the name that a report gives it."""
    files = {}
    for index, part in enumerate((Part(unit.path, unit.container), *partners)):
        if not part.container:
            files[part.path] = part.path
            continue
        source, path = _embedded(part.path, part.container), os.path.join(scratch, f"{index}.ptx")
        with open(path, "w", encoding="utf-8", errors="surrogateescape") as written:
            written.write(source.text)
        files[path] = source.name
    return files


def _relocated(diagnostic: Diagnostic, unit: Unit, names: dict[str, str]) -> Diagnostic:
    if diagnostic.file == _STRING:
        line = unit.lines[min(diagnostic.line or 1, len(unit.lines)) - 1]
        return diagnostic._replace(file=unit.path, line=line, column=None)
    file = names.get(diagnostic.file or "", diagnostic.file or unit.path)
    if os.path.isabs(file) and not os.path.isabs(unit.path) and file.startswith(os.getcwd() + os.sep):
        file = os.path.relpath(file)
    return diagnostic._replace(file=normalised(file))
