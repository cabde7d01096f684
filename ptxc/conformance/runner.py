"""Runs chosen cases on a device, and records them on an NVIDIA GPU."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ptxc.conformance.execution import Attempt, Setup, attempt
from ptxc.conformance.grading import buffers_of
from ptxc.conformance.planning import identities, plan
from ptxc.conformance.recordings import Card, Recording, Recordings, read_recordings, write_recordings
from ptxc.conformance.results import CRASHED, NO_DEVICE, PASSED, UNGRADED, Result, Run, family_of, lost
from ptxc.conformance.suite import Entry, Suite
from ptxc.conformance.trial import Trial
from ptxc.errors import NoDeviceError, UsageError
from ptxc.runtime.backend import DeviceInfo
from ptxc.runtime.discovery import open_device
from ptxc.support.workers import Lost, run_tasks

Observer = Callable[[Result], None]


class Limits(NamedTuple):
    jobs: int = 1
    timeout: float = 120.0  # seconds for one case


def check_device(setup: Setup) -> None:
    """Raises for a wrong name or option. A missing device is an outcome."""
    with contextlib.suppress(NoDeviceError):
        open_device(setup.device, **setup.device_options)


def run_trials(trials: Sequence[Trial], setup: Setup, limits: Limits, observe: Observer) -> Run:
    try:
        device = open_device(setup.device, **setup.device_options).info
    except NoDeviceError as error:
        missing = tuple(Result(trial.name, NO_DEVICE, str(error)) for trial in trials)
        return Run.begin(setup.device)._replace(results=missing)
    run, results = Run.begin(device), {}
    for result, _ in _attempts(trials, device, setup, limits):
        results[result.name] = result
        observe(result)
    return run._replace(results=tuple(results[trial.name] for trial in trials))


def record(suite: Suite, chosen: Sequence[Entry], device_name: str, limits: Limits, observe: Observer) -> Run:
    """Store what the GPU computes. A case that has a reference is also graded against that."""
    if not device_name.startswith("cuda"):
        raise UsageError(f"recordings come from NVIDIA hardware: use `--device cuda:0`, not {device_name}")
    earlier = read_recordings(suite.recordings)
    entries = {entry.name: entry for entry in chosen}
    trials = {name: plan(entry, Recordings()) for name, entry in entries.items()}
    device = open_device(device_name).info
    card, run = Card(device.name, device.arch, device.driver), Run.begin(device)
    results, made = {}, []
    for result, buffers in _attempts(list(trials.values()), device, Setup(device_name, {}, {}, True), limits):
        if result.outcome == UNGRADED:
            result = result._replace(outcome=PASSED, message="")
        trial = trials[result.name]
        sizes = {position: len(buffer.data) for position, buffer in buffers_of(trial.launch).items()}
        for position, (key, digest) in identities(entries[trial.name], trial).items() if buffers else ():
            made.append(Recording(family_of(trial.name), key, digest, card, buffers[position][: sizes[position]]))
        results[result.name] = result
        observe(result)
    write_recordings(suite.recordings, in_use(suite, Recordings([*earlier.by_digest.values(), *made])))
    return run._replace(results=tuple(results[name] for name in trials))


def in_use(suite: Suite, recordings: Recordings) -> list[Recording]:
    """Each output's recording, or else its stale one, in the suite's order. Those of removed cases are dropped."""
    kept: dict[str, Recording] = {}
    keys = set()
    for entry in suite.entries:
        for key, digest in identities(entry, plan(entry, Recordings())).values():
            keys.add(key)
            if found := recordings.by_digest.get(digest) or recordings.by_key.get(key):
                kept.setdefault(found.digest, found._replace(family=family_of(entry.name)))
    unloaded = [] if suite.is_whole else [one for one in recordings.by_digest.values() if one.key not in keys]
    return [*unloaded, *kept.values()]


def _attempts(trials: Sequence[Trial], device: DeviceInfo, setup: Setup, limits: Limits) -> Iterator[Attempt]:
    def spoils_worker(answer: Attempt) -> bool:  # after a fault, a GPU's driver fails every call in that process
        return answer.result.outcome == CRASHED and not device.simulated

    work = functools.partial(attempt, setup)
    for trial, answer in run_tasks(work, trials, jobs=limits.jobs, timeout=limits.timeout, spoils_worker=spoils_worker):
        yield Attempt(lost(trial.name, answer), {}) if isinstance(answer, Lost) else answer
