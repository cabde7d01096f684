"""The figures that the Markdown summary and the HTML page both show."""

from __future__ import annotations

from collections.abc import Sequence

from ptxc.conformance.results import NO_DEVICE, PASSED, Deviation, Result, Run

SIMULATED_NOTE = (
    "Results marked simulated come from ptxc's simulator, which runs the code objects on the CPU. "
    "They are not measurements of an AMD GPU."
)


def by_family(runs: Sequence[Run]) -> dict[str, list[list[Result]]]:
    """For each family, its results in each run."""
    families: dict[str, list[list[Result]]] = {}
    for column, run in enumerate(runs):
        for result in run.results:
            families.setdefault(result.family, [[] for _ in runs])[column].append(result)
    return families


def score(results: Sequence[Result]) -> str:
    return f"{sum(result.outcome == PASSED for result in results)} / {len(results)}" if results else "not run"


def failures_of(run: Run) -> list[Result]:
    """A missing device is listed once, not for every case."""
    failed = [result for result in run.results if result.failed]
    if len(failed) == len(run.results) > 1 and all(result.outcome == NO_DEVICE for result in failed):
        return [failed[0]._replace(name="every case")]
    return failed


def largest_errors(runs: Sequence[Run], count: int) -> list[tuple[Run, str, Deviation]]:
    """Those that came closest to their tolerance. Each case is listed once, with the device that was furthest off."""
    found = [(run, result.name, result.largest_error) for run in runs for result in run.results if result.largest_error]
    worst: dict[str, tuple[Run, str, Deviation]] = {}
    for row in sorted(found, key=lambda row: -row[2].share):
        worst.setdefault(row[1], row)
    return list(worst.values())[:count]
