"""What became of each case, and the JSON that stores it."""

from __future__ import annotations

import fnmatch
import json
import math
import typing
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timezone
from typing import Any, NamedTuple

from ptxc.errors import CompileError, Error, NoDeviceError
from ptxc.runtime.backend import DeviceInfo
from ptxc.support.workers import Lost
from ptxc.version import __version__

VERSION = 1
PASSED, WRONG, REFUSED, CRASHED = "passed", "wrong", "refused", "crashed"
TIMED_OUT, NO_DEVICE, UNGRADED, SKIPPED = "timed out", "no device", "ungraded", "skipped"
OUTCOMES = (PASSED, WRONG, REFUSED, CRASHED, TIMED_OUT, NO_DEVICE, UNGRADED, SKIPPED)


class Mismatch(NamedTuple):
    """One wrong element, out of `wrong` in its output."""

    label: str
    against: str
    wrong: int
    total: int
    element: int
    operands: str
    got: str
    expected: str

    def __str__(self) -> str:
        given = f" for {self.operands}" if self.operands else ""
        return (
            f"{self.label}: {self.wrong} of {self.total} differ from the {self.against}; "
            f"[{self.element}] is {self.got}, expected {self.expected}{given}"
        )


class Deviation(NamedTuple):
    """An inexact element that was within its tolerance."""

    label: str
    against: str
    error: float
    allowed: float
    operands: str

    @property
    def share(self) -> float:
        return self.error / self.allowed if self.allowed else 0.0


class Result(NamedTuple):
    name: str
    outcome: str
    message: str = ""
    seconds: float = 0.0
    graded_against: tuple[str, ...] = ()
    mismatches: tuple[Mismatch, ...] = ()
    largest_error: Deviation | None = None
    notes: tuple[str, ...] = ()

    @property
    def family(self) -> str:
        return family_of(self.name)

    @property
    def failed(self) -> bool:
        return self.outcome not in (PASSED, SKIPPED)

    def line(self) -> str:
        detail = self.message.strip().partition("\n")[0]
        return f"{self.outcome:9} {self.name}" + (f": {detail}" if detail else "")


class Run(NamedTuple):
    """The suite on one device. Where that was missing, only `device` describes it."""

    device: str
    card: str
    arch: str
    driver: str
    simulated: bool
    started: str
    compiler: str
    results: tuple[Result, ...] = ()

    @classmethod
    def begin(cls, device: DeviceInfo | str) -> Run:
        started = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")  # noqa: UP017  (UTC is new in 3.11)
        compiler = f"ptxc {__version__}"
        if isinstance(device, str):
            return cls(device, "", "", "", False, started, compiler)
        return cls(device.id, device.name, device.arch, device.driver, device.simulated, started, compiler)

    @property
    def title(self) -> str:
        if self.simulated:
            return f"{self.arch} (simulated)"
        return f"{self.arch} ({self.card})" if self.arch else f"{self.device} (missing)"

    def summary(self) -> str:
        counts = ", ".join(f"{count} {outcome}" for outcome, count in tally(self.results).items())
        return f"{self.title}: {counts} of {len(self.results)}"


def failure(name: str, error: Exception) -> Result:
    if isinstance(error, CompileError):
        return Result(name, REFUSED, str(error))
    return Result(name, NO_DEVICE if isinstance(error, NoDeviceError) else CRASHED, f"{type(error).__name__}: {error}")


def lost(name: str, how: Lost) -> Result:
    return Result(name, TIMED_OUT if how.timed_out else CRASHED, how.message, how.seconds)


def matches(names: Sequence[str], patterns: Sequence[str]) -> bool:
    """Whether there are no patterns, or one is part of one of the names. A pattern may use `*`."""
    found = (pattern in name or fnmatch.fnmatchcase(name, f"*{pattern}*") for name in names for pattern in patterns)
    return not patterns or any(found)


def family_of(name: str) -> str:
    return name.rpartition("/")[0] or "cases"


def tally(results: Iterable[Result]) -> dict[str, int]:
    counts = Counter(result.outcome for result in results)
    return {outcome: counts[outcome] for outcome in OUTCOMES if counts[outcome]}


def exit_status(runs: Sequence[Run]) -> int:
    failures = {result.outcome for run in runs for result in run.results if result.failed}
    return 0 if not failures else 3 if failures == {NO_DEVICE} else 1


def to_json(runs: Sequence[Run]) -> str:
    described = [{"counts": tally(run.results), **_plain(run)} for run in runs]
    return json.dumps({"version": VERSION, "runs": described}, indent=1) + "\n"


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {name: _plain(field) for name, field in value._asdict().items()}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


def from_json(data: bytes, origin: str) -> list[Run]:
    """Read results that may come from anyone: every field's type is checked."""
    try:
        stored = json.loads(data)
        version = _typed(stored["version"], int)
        if version > VERSION:
            raise Error(f"{origin} has results of version {version}, and this ptxc reads {VERSION}: upgrade ptxc")
        runs = list(_typed(stored["runs"], tuple[Run, ...]))
        if unknown := {result.outcome for run in runs for result in run.results}.difference(OUTCOMES):
            raise ValueError(f"there is no outcome {min(unknown)!r}")
    except KeyError as error:
        raise Error(f"{origin} does not hold conformance results: {error} is missing") from None
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise Error(f"{origin} does not hold conformance results: {error}") from None
    return runs


_FIELDS = {record: typing.get_type_hints(record) for record in (Mismatch, Deviation, Result, Run)}


def _typed(value: Any, kind: Any) -> Any:
    if typing.get_origin(kind) is tuple:
        return tuple(_typed(item, typing.get_args(kind)[0]) for item in _typed(value, list))
    if type(None) in typing.get_args(kind):
        return None if value is None else _typed(value, typing.get_args(kind)[0])
    if kind in _FIELDS:
        return kind(*(_typed(_typed(value, dict)[name], field) for name, field in _FIELDS[kind].items()))
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return float(value)
    if kind is float or type(value) is not kind:
        raise ValueError(f"expected {kind.__name__}, found {value!r:.40}")
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair
    return value
