"""The code that ptxc generates against clang's, by the instructions that the simulator executes.

That is a proxy for the work done, and not a run time. Every launch is graded, and a kernel counts on an architecture
if clang compiles it and its results are right.
"""

from __future__ import annotations

import statistics
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import ptxc
from benchmarks.kernels import as_nvidia_ptx, with_typed_numbers
from benchmarks.peers import Clang, PeerRefused
from ptxc.conformance.execution import build, launch
from ptxc.conformance.grading import grade
from ptxc.conformance.trial import Trial
from ptxc.runtime.simulated import SimDevice

ARCHITECTURES = ("gfx1200", "gfx942")
FROM_PTX, FROM_CUDA = "nvcc's PTX", "CUDA source"


class Counts(NamedTuple):
    """Of one launch. Instructions are executed ones, without waits and no-ops."""

    instructions: int
    memory_instructions: int
    flat_accesses: int
    swaps: int  # compare-and-swap instructions
    registers: int
    occupancy: int
    has_scratch: bool


class Comparison(NamedTuple):
    kernel: str
    arch: str
    route: str  # FROM_PTX or FROM_CUDA
    ours: Counts
    theirs: Counts

    @property
    def ratio(self) -> float:
        return self.ours.instructions / self.theirs.instructions

    @property
    def extras(self) -> list[str]:
        """What ptxc's code has and clang's does not."""
        kinds = {"scratch": "has_scratch", "flat": "flat_accesses", "compare-and-swap": "swaps"}
        return [kind for kind, field in kinds.items() if getattr(self.ours, field) and not getattr(self.theirs, field)]


class Results(NamedTuple):
    peer: str
    comparisons: list[Comparison]
    left_out: list[str]  # what the peer could not do
    failures: list[str]  # what ptxc could not

    def of(self, arch: str, route: str) -> list[Comparison]:
        return [row for row in self.comparisons if (row.arch, row.route) == (arch, route)]

    @property
    def columns(self) -> list[tuple[str, str]]:
        return list(dict.fromkeys((row.arch, row.route) for row in self.comparisons))


class _WrongResult(Exception):
    pass


def measure(
    trials: Sequence[Trial], architectures: Sequence[str] = ARCHITECTURES, progress: Callable[[str], None] = print
) -> Results:
    clang = Clang()
    results = Results(clang.name, [], [], [])
    for untyped in trials:
        progress(untyped.name)
        trial = with_typed_numbers(untyped, architectures[0])
        name = trial.name.rpartition("/")[2]
        programs = {FROM_PTX: as_nvidia_ptx(trial.program), FROM_CUDA: trial.program}
        for arch in architectures:
            try:
                theirs = _count(trial, ptxc.CodeObject(clang.compile(trial.program, arch)))
            except (PeerRefused, _WrongResult, ptxc.DeviceError) as error:
                results.left_out.append(f"{name} on {arch}: {_first_line(error)}")
                continue
            for route, program in programs.items():
                try:
                    code = build(program, arch, {})
                    assert not isinstance(code, str)
                    results.comparisons.append(Comparison(name, arch, route, _count(trial, code), theirs))
                except (_WrongResult, ptxc.Error) as error:
                    results.failures.append(f"{name} on {arch}, from {route}: {_first_line(error)}")
    return results


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


def _count(trial: Trial, code: ptxc.CodeObject) -> Counts:
    device = SimDevice(code.arch, profile=True)
    result = grade(trial, launch(device, code, trial.launch))
    if result.failed:
        raise _WrongResult(result.message)
    profile = device.profile
    assert profile is not None
    kernel = code.kernels[profile.kernel]
    return Counts(
        profile.instructions,
        profile.memory_instructions,
        profile.by_class["flat memory"],
        sum(count for name, count in profile.by_mnemonic.items() if "cmpswap" in name or "cmpst" in name),
        kernel.vector_registers,
        kernel.occupancy or 1,
        bool(kernel.scratch_bytes or kernel.dynamic_stack),
    )


def mean_ratio(rows: Sequence[Comparison], field: str = "instructions") -> float:
    return statistics.geometric_mean(getattr(row.ours, field) / getattr(row.theirs, field) for row in rows)


def report(results: Results) -> str:
    notes = [
        *(f"Left out, since {results.peer} fails: {note}" for note in results.left_out),
        *(f"FAILED: {note}" for note in results.failures),
    ]
    return "\n\n".join((_table(_kernel_rows(results)), "\n".join(notes), _table(_summary_rows(results))))


def _table(rows: Iterator[list[str]]) -> str:
    head, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))


def _headings(results: Results) -> list[str]:
    return [f"{arch}, {route}" for arch, route in results.columns]


def _kernel_rows(results: Results) -> Iterator[list[str]]:
    yield ["Instructions, memory instructions, registers", *_headings(results)]
    cells = {
        (row.kernel, row.arch, row.route): f"{row.ratio:.2f}, {mean_ratio([row], 'memory_instructions'):.2f}, "
        + ", ".join([f"{row.ours.registers} : {row.theirs.registers}", *row.extras])
        for row in results.comparisons
    }
    for kernel in dict.fromkeys(row.kernel for row in results.comparisons):
        yield [kernel, *(cells.get((kernel, *column), "") for column in results.columns)]


def _summary_rows(results: Results) -> Iterator[list[str]]:
    columns = [results.of(*column) for column in results.columns]
    yield [f"ptxc over {results.peer}, simulated", *_headings(results)]
    yield ["Kernels", *(str(len(rows)) for rows in columns)]
    yield ["Executed instructions", *(f"{mean_ratio(rows):.2f}x" for rows in columns)]
    yield ["The same, median", *(f"{statistics.median(row.ratio for row in rows):.2f}x" for rows in columns)]
    for label, field in (
        ("Executed memory instructions", "memory_instructions"),
        ("Vector registers", "registers"),
        ("Occupancy (more is better)", "occupancy"),
    ):
        yield [label, *(f"{mean_ratio(rows, field):.2f}x" for rows in columns)]
    worst = [max(rows, key=lambda row: row.ratio) for rows in columns]
    yield ["Worst kernel", *(f"{row.ratio:.2f}x, `{row.kernel}`" for row in worst)]
    yield [
        "Kernels with scratch, or that execute flat accesses or compare-and-swap, where clang's do not",
        *(str(sum(bool(row.extras) for row in rows)) for rows in columns),
    ]
