"""Makes a bundle: a Python zip application with the cases compiled, and the part of ptxc that `remote` imports."""

from __future__ import annotations

import ast
import functools
import io
import pickle
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ptxc.conformance import remote
from ptxc.conformance.execution import build
from ptxc.conformance.grading import buffers_of
from ptxc.conformance.results import PASSED, Result, failure, lost
from ptxc.conformance.runner import Limits, Observer
from ptxc.conformance.trial import Program, Trial
from ptxc.errors import UsageError
from ptxc.objects.code_object import CodeObject
from ptxc.runtime.arguments import check_count, pack_arguments
from ptxc.runtime.backend import DEFAULT_STREAM
from ptxc.runtime.discovery import open_device
from ptxc.runtime.geometry import check_launch
from ptxc.support.outputs import Kind
from ptxc.support.workers import Lost, run_tasks

BUNDLE = Kind("bundle", rb"#!/usr/bin/env python3\nPK(?s:.*)ptxc/conformance/remote\.py")
_ROOT = Path(__file__).parents[2]
_PICKLE_PROTOCOL = 4
_MAIN = """import os
import sys

if sys.version_info < (3, 10):
    sys.exit("error: this bundle needs Python 3.10 or later")
from ptxc.conformance.remote import main

sys.exit(main(os.path.dirname(os.path.abspath(__file__)), sys.argv[1:]))
"""


def make_bundle(
    trials: Sequence[Trial], archs: Sequence[str], options: dict[str, Any], limits: Limits, observe: Observer
) -> bytes:
    """A case that does not compile goes in as its result, so that the run reports it."""
    names = {trial.name: trial.labels() for trial in trials}
    numbers = {name: number for number, name in enumerate(names)}
    members: dict[str, object] = {remote.member_name(): remote.Listing(tuple(archs), names)}
    members |= {remote.member_name(numbers[trial.name]): _without_source(trial) for trial in trials}
    for arch in archs:
        work = functools.partial(_compile, arch, options)
        for trial, answer in run_tasks(work, trials, jobs=limits.jobs, timeout=limits.timeout):
            stored = lost(trial.name, answer) if isinstance(answer, Lost) else answer
            members[remote.member_name(numbers[trial.name], arch)] = stored
            observe(stored if isinstance(stored, Result) else Result(trial.name, PASSED))
    files = {"__main__.py": _MAIN.encode(), **_sources(remote.__name__)}
    files |= {name: pickle.dumps(value, _PICKLE_PROTOCOL) for name, value in members.items()}
    bundle = io.BytesIO()
    bundle.write(b"#!/usr/bin/env python3\n")
    with zipfile.ZipFile(bundle, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    return bundle.getvalue()


def _without_source(trial: Trial) -> Trial:
    """Nor its scalar arguments, which may be NumPy's: they travel packed."""
    buffers = buffers_of(trial.launch)
    arguments = tuple(buffers.get(position) for position in range(len(trial.launch.arguments)))
    return trial._replace(program=Program("", "", "", {}), launch=trial.launch._replace(arguments=arguments))


def _compile(arch: str, options: dict[str, Any], trial: Trial) -> remote.Compiled | Result:
    try:
        code = build(trial.program, arch, options)
        assert isinstance(code, CodeObject)
        return _prepared(code, trial)
    except Exception as error:  # one broken case must not hide the others
        return failure(trial.name, error)


def _prepared(code: CodeObject, trial: Trial) -> remote.Compiled:
    plan, device = trial.launch, open_device(f"sim:{code.arch}")  # it has the architecture's limits
    kernel = code.kernels.only() if plan.kernel is None else code.kernels[plan.kernel]
    check_launch(kernel, device.info, plan.grid, plan.block, plan.shared_bytes)
    check_count(kernel, plan.arguments)
    buffers = buffers_of(plan)
    values = [None if position in buffers else value for position, value in enumerate(plan.arguments)]
    for name, data in plan.variables.items():
        if len(data) > code.variables[name].size:
            raise UsageError(f"`{name}` has {code.variables[name].size} bytes, so {len(data)} do not fit")
    return remote.Compiled(
        code.hsaco,
        kernel.symbol,
        pack_arguments(kernel, values, device, DEFAULT_STREAM),
        {position: kernel.parameters[position].offset for position in buffers},
        {code.variables[name].symbol: data for name, data in plan.variables.items() if data},
        tuple(code.variables),
    )


def _sources(start: str) -> dict[str, bytes]:
    """The module, and all of ptxc that loading it loads. The public API stays behind."""
    found, pending = {"ptxc/__init__.py": b""}, [start]
    while pending:
        module = pending.pop()
        stem = module.replace(".", "/")
        name = next((name for name in (f"{stem}.py", f"{stem}/__init__.py") if (_ROOT / name).is_file()), None)
        if name is not None and name not in found:
            found[name] = (_ROOT / name).read_bytes()
            pending += [module.rpartition(".")[0], *_imported_by(found[name])]
    return found


def _imported_by(source: bytes) -> Iterator[str]:
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.ImportFrom) and (module := statement.module or "").startswith("ptxc"):
            yield from (module, *(f"{module}.{alias.name}" for alias in statement.names))
