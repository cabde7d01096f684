"""Compiles one unit for one architecture, and says of each kernel what happened. Runs in a worker process."""

from __future__ import annotations

import mmap
import os
import re
import tempfile
from typing import Any

from ptxc.amdgpu.code_object import CodeObject
from ptxc.demangle import source_name
from ptxc.diagnostics import Diagnostic, Source
from ptxc.diagnostics.catalog import binaries, cuda, inputs, ptx
from ptxc.errors import CompileError
from ptxc.porting import fatbin, libraries
from ptxc.porting.c_source import PYTORCH_HEADERS
from ptxc.porting.findings import BLOCKED_KERNEL, NOT_COMPILED, Finding, Severity, listed
from ptxc.porting.units import Declared, Outcome, Unit, Verdict

_STRING = "<string>"
_NOT_THE_KERNELS_FAULT = {code.id for code in (inputs.UNREADABLE, inputs.TOO_LARGE, inputs.TIMED_OUT, inputs.EMPTY)}
_GIVE_FLAGS = "give the build's flags with `--compile-commands`, `-I` or `-D`"

_Result = tuple[CodeObject | None, list[Diagnostic]]


def judge(unit: Unit, arch: str) -> Outcome:
    if unit.container and not unit.container.ptx:
        return _machine_code_only(unit, unit.container)
    code, diagnostics = _compile(unit, arch, (), unit.instances)
    if unit.partners and any(diagnostic.code == ptx.UNRESOLVED.id for diagnostic in diagnostics):
        linked_code, linked = _compile(unit, arch, unit.partners, _symbols(code, diagnostics))
        if linked_code and len(linked_code.kernels) > (len(code.kernels) if code else 0):
            code, diagnostics = linked_code, linked
    whole_file = [diagnostic for diagnostic in diagnostics if diagnostic.severity == "error" and not diagnostic.kernels]
    if code is None and whole_file and (finding := _could_not_try(unit, whole_file[0])):
        return Outcome(findings=(finding,))
    return Outcome(tuple(_verdicts(unit, code, diagnostics)))


def _machine_code_only(unit: Unit, container: fatbin.Container) -> Outcome:
    message = f"the binary has {container.describe()}, and no PTX"
    if not all(kernel.name for kernel in unit.declared):
        subject = binaries.MACHINE_CODE_ONLY.id
        return Outcome(findings=(Finding(BLOCKED_KERNEL, "error", message, fatbin.ADD_PTX, unit.path, None, subject),))
    reason = Diagnostic.at(binaries.MACHINE_CODE_ONLY, message, None, help=fatbin.ADD_PTX)._replace(file=unit.path)
    return Outcome(tuple(Verdict(k.name, source_name(k.name), k, "blocked", (reason,)) for k in unit.declared))


def _compile(unit: Unit, arch: str, partners: tuple[str | fatbin.Container, ...], kernels: tuple[str, ...]) -> _Result:
    from ptxc import api

    flags = unit.flags
    options: dict[str, Any] = {"arch": arch, "lang": unit.lang, "keep_going": True, "kernels": kernels, "jobs": 1}
    options |= {"include_dirs": flags.include_dirs, "defines": flags.defines, "std": flags.std}
    options |= {"fast_math": flags.fast_math, "fmad": flags.fmad}
    with tempfile.TemporaryDirectory() as scratch:
        names = {}
        try:
            if unit.text is not None:
                code = api.compile(unit.text, name=_STRING, **options)
            else:
                names = _input_files(unit, partners, scratch)
                code = api.compile_file(list(names), **options)
        except CompileError as error:
            return None, [_relocated(diagnostic, unit, names) for diagnostic in error.diagnostics]
    return code, [_relocated(diagnostic, unit, names) for diagnostic in code.diagnostics]


def _input_files(unit: Unit, partners: tuple[str | fatbin.Container, ...], scratch: str) -> dict[str, str]:
    """The files to compile, each with the name that a report gives it."""
    files = {}
    for index, part in enumerate((unit.container or unit.path, *partners)):
        if isinstance(part, fatbin.Container):
            with open(unit.path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                source = fatbin.read_ptx(data, part, unit.path)
        elif unit.flags.forced_includes:
            headers = (*unit.flags.forced_includes, os.path.abspath(part))
            source = Source(part, "".join(f'#include "{header}"\n' for header in headers))
        else:
            files[part] = part
            continue
        path = os.path.join(scratch, f"{index}.{'ptx' if unit.container else 'cu'}")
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
    return diagnostic._replace(file=os.path.normpath(file))


def _symbols(code: CodeObject | None, diagnostics: list[Diagnostic]) -> tuple[str, ...]:
    blocked = (symbol for diagnostic in diagnostics if diagnostic.severity == "error" for symbol in diagnostic.kernels)
    return tuple(dict.fromkeys((*(code.kernels if code else ()), *blocked)))


def _could_not_try(unit: Unit, error: Diagnostic) -> Finding | None:
    """The finding, where a refusal of the whole unit says nothing about its kernels."""
    severity: Severity = "error"
    header = _included_header(error)
    if header.startswith(PYTORCH_HEADERS):
        severity, fix = "warning", "this is a PyTorch extension, which ROCm's PyTorch translates and builds itself"
    elif error.code == cuda.MISSING_INCLUDE.id and not libraries.find("headers", header):
        fix = _GIVE_FLAGS
    elif error.code in _NOT_THE_KERNELS_FAULT or not unit.declared:
        fix = error.help or f"see `ptxc explain {error.code}`"
    elif unit.is_fragment and not error.unsupported and unit.lang == "cuda":
        fix = "it does not compile by itself; put it in a `.cu` file with all that it needs, and check that"
    else:
        return None
    if unit.is_fragment or (not unit.declared and unit.lang == "cuda"):
        severity = "warning"
    names = listed(list(dict.fromkeys(source_name(kernel.name) for kernel in unit.declared)))
    detail = f"{names or 'any kernels'}{'' if error.file == unit.path else f' of {unit.path}'}"
    return Finding(NOT_COMPILED, severity, error.message, fix, error.file or unit.path, error.line, error.code, detail)


def _included_header(error: Diagnostic) -> str:
    include = re.search(r"#\s*include\s*[<\"]([^>\"]+)", error.excerpt or "")
    return include[1] if include else ""


def _verdicts(unit: Unit, code: CodeObject | None, diagnostics: list[Diagnostic]) -> list[Verdict]:
    by_name = {kernel.name: kernel for kernel in reversed(unit.declared)}
    concerning: dict[str, list[Diagnostic]] = {"": []}  # by symbol; the empty one stands for the whole unit
    for diagnostic in diagnostics:
        for symbol in diagnostic.kernels or ("",):
            concerning.setdefault(symbol, []).append(diagnostic._replace(kernels=()))
    whole_file = [] if code else [diagnostic for diagnostic in concerning[""] if diagnostic.severity == "error"]
    verdicts, judged = [], set()
    for symbol in _symbols(code, diagnostics):
        name = source_name(symbol)
        place = by_name.get(symbol) or by_name.get(_bare(name)) or Declared(symbol, unit.path, None)
        judged.add(place.name)
        own = concerning.get(symbol, [])
        if errors := [diagnostic for diagnostic in own if diagnostic.severity == "error"]:
            verdicts.append(Verdict(symbol, name, place, "blocked", (*errors, *whole_file)))
        else:
            verdicts.append(Verdict(symbol, name, place, "caveats" if own else "compiles", tuple(own)))
    for kernel in by_name.values() if whole_file else ():
        if kernel.name not in judged:
            name = source_name(kernel.name)
            verdicts.append(Verdict(kernel.name, name, kernel, "blocked", tuple(whole_file)))
    return verdicts


def _bare(name: str) -> str:
    return name.partition("<")[0].rpartition("::")[2]
