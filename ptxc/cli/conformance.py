"""`ptxc conformance`: run the suite, record it on NVIDIA hardware, and take it to a distant machine and back."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ptxc.cli.common import architectures, format_option, print_json
from ptxc.conformance.results import Result, Run, exit_status, to_json
from ptxc.diagnostics.render import printable
from ptxc.job import default_jobs
from ptxc.support.outputs import STANDARD_STREAM, Kind, Outputs, check_writable, write_output

if TYPE_CHECKING:
    from ptxc.conformance.runner import Observer
    from ptxc.conformance.trial import Trial

_BUNDLE = "ptxc-conformance.pyz"
_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _options(*options: _Decorator) -> _Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


_selection = _options(
    click.argument("suite", required=False, type=click.Path()),
    click.option("-k", "patterns", multiple=True, metavar="TEXT", help="Only cases or instructions named so."),
    click.option("--every", type=click.IntRange(min=1), default=1, metavar="N", help="Only every Nth case."),
)
_limits = _options(
    click.option(
        "-j", "--jobs", type=click.IntRange(min=1), default=default_jobs, help="Default: one a core, up to 8."
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 10**6, min_open=True),
        default=120,
        show_default=True,
        metavar="SECONDS",
        help="For one case.",
    ),
)
_compilation = _options(
    click.option("--frontend", type=click.Choice(["auto", "builtin", "clang", "nvcc"]), help="For CUDA cases."),
    click.option("-O", "opt_level", type=click.IntRange(0, 3), help="Optimisation level."),
)
_reports = click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="conformance-results",
    show_default=True,
    help="The folder for the reports.",
)


@click.group("conformance")
def command() -> None:
    """Check ptxc, or your own kernels, against CPU references and NVIDIA's recorded results.

    SUITE is a case file or a folder of them, and by default ptxc's own. Case files are Python, and are run.
    """


@command.command("run")
@_selection
@click.option("--device", "devices", multiple=True, help="hip:N, sim:ARCH or cuda:N; repeatable. Default: hip.")
@_reports
@_limits
@_compilation
@click.option("--check", "checks", multiple=True, metavar="NAME", help="The simulator's `races` or `alignment` check.")
@click.option("--seed", type=click.IntRange(min=0), help="Vary the order in which the simulator runs waves.")
@format_option
def run_command(
    suite: str | None,
    patterns: tuple[str, ...],
    every: int,
    devices: tuple[str, ...],
    output: Path,
    jobs: int,
    timeout: float,
    checks: tuple[str, ...],
    seed: int | None,
    output_format: str,
    **compilation: Any,
) -> int:
    """Run the cases on a device, and write reports."""
    from ptxc.conformance.execution import Setup
    from ptxc.conformance.runner import Limits, check_device, run_trials
    from ptxc.runtime.discovery import default_device_name

    simulation = _given({"check": checks or None, "seed": seed})
    setups = [
        Setup(name, simulation, _given(compilation)) for name in dict.fromkeys(devices or [default_device_name()])
    ]
    for setup in setups:
        check_device(setup)
    trials, runs = _trials(suite, patterns, every), []
    _claim_reports(output)
    for setup in setups:
        with _watching(setup.device, len(trials)) as observe:
            runs.append(run_trials(trials, setup, Limits(jobs, timeout), observe))
    _write_reports(runs, output)
    return _report(runs, output_format)


@command.command("list")
@_selection
@click.option("-v", "--verbose", is_flag=True, help="Also name what each case tests.")
@format_option
def list_command(suite: str | None, patterns: tuple[str, ...], every: int, verbose: bool, output_format: str) -> None:
    """Name the cases."""
    listed = {trial.name: trial.labels() for trial in _trials(suite, patterns, every)}
    if output_format == "json":
        print_json({"cases": [{"name": name, "outputs": labels} for name, labels in listed.items()]})
        return
    for name, labels in listed.items():
        click.echo(printable("\n    ".join([name, *(labels if verbose else ())])))


@command.command("record")
@_selection
@click.option("--device", default="cuda:0", show_default=True, help="An NVIDIA GPU.")
@_limits
@format_option
def record_command(
    suite: str | None, patterns: tuple[str, ...], every: int, device: str, jobs: int, timeout: float, output_format: str
) -> int:
    """Store what an NVIDIA GPU computes, in the suite's `recordings` folder."""
    from ptxc.conformance.runner import Limits, record
    from ptxc.conformance.suite import load_suite, select

    loaded = load_suite(suite)
    chosen = select(loaded.entries, patterns, every)
    with _watching("Recording", len(chosen)) as observe:
        run = record(loaded, chosen, device, Limits(jobs, timeout), observe)
    click.echo(f"The recordings are in {loaded.recordings}", err=True)
    return _report([run], output_format)


@command.command("bundle")
@_selection
@click.option("--arch", "archs", multiple=True, required=True, help="The distant GPU's architecture; repeatable.")
@click.option("-o", "--output", type=click.Path(), default=_BUNDLE, show_default=True)
@_limits
@_compilation
def bundle_command(
    suite: str | None,
    patterns: tuple[str, ...],
    every: int,
    archs: tuple[str, ...],
    output: str,
    jobs: int,
    timeout: float,
    **compilation: Any,
) -> None:
    """Make one file that runs the cases on a machine with only ROCm and Python."""
    from ptxc.conformance.bundling import BUNDLE, make_bundle
    from ptxc.conformance.runner import Limits

    targets = architectures(archs)
    check_writable(output := Outputs().claim_file(output, BUNDLE, _BUNDLE))
    trials = _trials(suite, patterns, every)
    with _watching("Compiling", len(trials) * len(targets)) as observe:
        bundle = make_bundle(trials, targets, _given(compilation), Limits(jobs, timeout), observe)
    write_output(output, bundle)
    click.echo(f"{output}: {len(trials)} cases for {', '.join(targets)}, {len(bundle) / 1e6:.1f} MB", err=output == "-")
    click.echo(f"On the distant machine, run `python3 {Path(output).name}`, and bring back ptxc-results.zip.", err=True)


@command.command("ingest")
@click.argument("archives", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@_reports
@format_option
def ingest_command(archives: tuple[Path, ...], output: Path, output_format: str) -> int:
    """File the results of bundles by device, and report on each device's latest."""
    from ptxc.conformance.ingest import file_runs, latest_runs, read_archive

    runs = [run for archive in archives for run in read_archive(archive)]
    _claim_reports(output, archives)
    for path in file_runs(runs, output):
        click.echo(f"Filed {path}", err=True)
    _write_reports(latest_runs(output), output)
    return _report(runs, output_format)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _trials(path: str | None, patterns: Sequence[str], every: int) -> list[Trial]:
    from ptxc.conformance.planning import plan
    from ptxc.conformance.recordings import read_recordings
    from ptxc.conformance.suite import load_suite, select

    suite = load_suite(path)
    recordings = read_recordings(suite.recordings)
    return [plan(entry, recordings) for entry in select(suite.entries, patterns, every)]


@contextmanager
def _watching(title: str, total: int) -> Iterator[Observer]:
    """Shows progress, and each failure as it happens."""
    from ptxc.reports.progress import progress_bar

    done: list[Result] = []
    with progress_bar(title) as show:

        def observe(result: Result) -> None:
            done.append(result)
            if result.failed:
                click.echo(printable(result.line()), err=True)
            show(len(done), total, result.name)

        show(0, total, "")
        yield observe


def _claim_reports(folder: Path, inputs: Sequence[Path] = ()) -> None:
    from ptxc.conformance.reporting import claim_reports

    outputs = Outputs(map(str, inputs))
    outputs.claim(STANDARD_STREAM, Kind("summary"))
    claim_reports(outputs, folder)


def _write_reports(runs: Sequence[Run], folder: Path) -> None:
    from ptxc.conformance.reporting import PAGE, write_reports

    write_reports(runs, folder)
    click.echo(f"The reports are in {folder}; open {folder / PAGE}", err=True)


def _report(runs: Sequence[Run], output_format: str) -> int:
    if output_format == "json":
        click.echo(to_json(runs), nl=False)
    else:
        for run in runs:
            reason = f": {run.results[0].message}" if not run.arch else ""
            click.echo(printable(run.summary() + reason))
    return exit_status(runs)
