"""Checks a case, and reduces it and its recordings to a trial."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ptxc.conformance.case import Case, Output
from ptxc.conformance.expectations import checks_for, is_scratch
from ptxc.conformance.probes import ProbeOutput
from ptxc.conformance.recordings import Recordings
from ptxc.conformance.suite import Entry
from ptxc.conformance.trial import Buffer, Check, Launch, Program, Trial
from ptxc.errors import Error, UsageError
from ptxc.runtime.geometry import three_dimensions
from ptxc.runtime.host_data import host_array
from ptxc.support.source_text import decode

_OPTIONS = ("defines", "include_dirs", "fmad", "fast_math", "std")
_LANGUAGES = {".ptx": "ptx", ".cu": "cuda"}
_DIGEST_LENGTH = 24


class Identity(NamedTuple):
    """How one output's recording is filed."""

    key: str
    digest: str


def plan(entry: Entry, recordings: Recordings) -> Trial:
    try:
        return _plan(entry, recordings)
    except (UsageError, TypeError, OSError) as error:
        raise Error(f"{entry.file}: case `{entry.name}`: {error}") from None


def _plan(entry: Entry, recordings: Recordings) -> Trial:
    trial = Trial(entry.name, _program(entry), _launch(entry.case), ())
    checks: list[Check] = []
    ungraded, notes = [], []
    for position, (key, digest) in identities(entry, trial).items():
        output = entry.outputs()[position]
        label = output.name or f"argument {position}"
        recording = recordings.by_digest.get(digest)
        if recording is None and key in recordings.by_key:
            notes.append(f"the recording of {label} is stale, and was not used: the case has changed since")
        found = checks_for(output, label, position, recording.data if recording else None)
        checks += found
        ungraded += [] if found else [label]
    if not checks and not ungraded:
        raise UsageError("it has nothing to grade: wrap each array that the kernel writes in `ptxc.Output`")
    return trial._replace(checks=tuple(checks), ungraded=tuple(ungraded), notes=tuple(notes))


def identities(entry: Entry, trial: Trial) -> dict[int, Identity]:
    """For each graded output, by position. References and tolerances play no part: they do not change what ran."""
    outputs = {position: output for position, output in entry.outputs().items() if not is_scratch(output)}
    found = {}
    whole = None
    for position, output in outputs.items():
        if isinstance(output, ProbeOutput):  # it does not depend on the probes that share its kernel
            found[position] = Identity(output.name or "", _digest(output.causes))
        else:
            whole = whole or _digest(_causes(entry, trial))
            found[position] = Identity(f"{entry.name}#{position}", _digest([whole, position]))
    return found


def _causes(entry: Entry, trial: Trial) -> list[object]:
    program, launch = trial.program, trial.launch
    options = sorted((name, value) for name, value in entry.case.options.items() if name != "include_dirs")
    arguments = map(_argument_bytes, launch.arguments)
    variables = [part for pair in sorted(launch.variables.items()) for part in pair]
    return [
        program.text,
        options,
        launch.kernel,
        launch.grid,
        launch.block,
        launch.shared_bytes,
        *arguments,
        *variables,
    ]


def _argument_bytes(value: Any) -> object:
    if isinstance(value, Buffer):
        return value.data
    return value.tobytes() if isinstance(value, (np.ndarray, np.generic)) else value


def _digest(parts: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode()
        digest.update(len(data).to_bytes(8, "little") + data)
    return digest.hexdigest()[:_DIGEST_LENGTH]


def _program(entry: Entry) -> Program:
    case, folder = entry.case, entry.file.parent
    if (case.source is None) == (case.text is None):
        raise UsageError("give either `source`, a file, or `text`")
    if unknown := sorted(case.options.keys() - _OPTIONS):
        raise UsageError(f"there is no option `{unknown[0]}`; choose from {', '.join(_OPTIONS)}")
    path = folder / (case.source or f"<{entry.name.rpartition('/')[2]}>")
    lang = case.lang or (_LANGUAGES.get(path.suffix) if case.source else "ptx")
    if lang is None or lang not in _LANGUAGES.values():
        raise UsageError('`lang` must be "ptx" or "cuda" unless the source ends in .ptx or .cu')
    options = dict(case.options)
    if "include_dirs" in options:
        options["include_dirs"] = [os.fspath(folder / one) for one in options["include_dirs"]]
    text = decode(path.read_bytes() if case.text is None else case.text, str(path))
    return Program(text, lang, str(path), options)


def _launch(case: Case) -> Launch:
    if not isinstance(case.shared_bytes, (int, np.integer)):
        raise UsageError(f"`shared_bytes` is a number of bytes, not {case.shared_bytes!r}")
    return Launch(
        case.kernel,
        three_dimensions(case.grid, "grid"),
        three_dimensions(case.block, "block"),
        int(case.shared_bytes),
        tuple(_argument(value, position) for position, value in enumerate(case.args)),
        {name: host_array(value).tobytes() for name, value in case.variables.items()},
    )


def _argument(value: Any, position: int) -> Any:
    if isinstance(value, Output):
        return Buffer(host_array(value.initial).tobytes(), is_output=True)
    if isinstance(value, np.ndarray) and value.ndim:
        return Buffer(host_array(value).tobytes(), is_output=False)
    if isinstance(value, (np.ndarray, np.generic, bytes, int, float)):
        return value  # the launch checks it against its parameter
    kind = type(value).__name__
    raise UsageError(f"argument {position} must be an Output, a NumPy array, a number or bytes, not {kind}")
