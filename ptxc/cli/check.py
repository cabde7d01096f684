"""`ptxc check`: will this project, wheel or binary run on an AMD GPU?"""

from __future__ import annotations

import os
import shlex
from typing import TYPE_CHECKING

import click

from ptxc.cli.common import architectures
from ptxc.cli.nvcc_spellings import TakesNvccFlags
from ptxc.errors import Error, NoDeviceError, UsageError
from ptxc.job import default_jobs
from ptxc.support.outputs import STANDARD_STREAM, Kind, Outputs, check_writable, is_standard_output, write_output
from ptxc.targets import NATIVE

if TYPE_CHECKING:
    from ptxc.porting.report import Report

_FORMATS = ("text", "json", "markdown", "sarif", "html")
_FORMAT_OF_SUFFIX = {".txt": "text", ".json": "json", ".md": "markdown", ".sarif": "sarif", ".html": "html"}
_STACK_BYTES = 16 * 2**20  # of the thread that listens to each worker; the system counts it, used or not
_FAILING = {"error": ("error",), "warning": ("error", "warning"), "never": ()}
_DEFAULT_ARCHES = ("gfx1200", "gfx942")  # one for each wave size


@click.command("check", cls=TakesNvccFlags)
@click.argument("paths", nargs=-1, type=click.Path(readable=False))
@click.option("--package", "packages", multiple=True, metavar="NAME", help="An installed package to check.")
@click.option(
    "--arch",
    "arches",
    multiple=True,
    metavar="ARCH",
    help="An AMD architecture, or native; repeatable. Default: this machine's GPU, or else gfx1200 and gfx942.",
)
@click.option("--format", "output_format", type=click.Choice(_FORMATS), help="Default: by --output's suffix, or text.")
@click.option("-o", "--output", "outputs", multiple=True, metavar="FILE", help="Write a report here; repeatable.")
@click.option("--patch", metavar="FILE", help="Write the safe fixes as a diff for `git apply`; - is standard output.")
@click.option(
    "--fail-on", type=click.Choice(list(_FAILING)), default="error", show_default=True, help="What gives status 1."
)
@click.option("-I", "include_dirs", multiple=True, metavar="DIR", help="Search here for headers too.")
@click.option("-D", "defines", multiple=True, metavar="X[=Y]", help="Define a macro in every CUDA file.")
@click.option("-U", "undefines", multiple=True, metavar="X", help="Undefine one.")
@click.option("--pre-include", "forced_includes", multiple=True, metavar="FILE", help="Include it first (-include).")
@click.option(
    "--frontend",
    type=click.Choice(["auto", "clang", "nvcc"]),
    default="auto",
    show_default=True,
    help="For CUDA source. nvcc brings the headers of your CUDA toolkit.",
)
@click.option("--compile-commands", type=click.Path(exists=True), help="Where compile_commands.json is, if not found.")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Skip what this .gitignore pattern matches.")
@click.option("--all", "everything", is_flag=True, help="Look in ignored and vendored folders too.")
@click.option("--no-compile", is_flag=True, help="Only read the files; try no kernel.")
@click.option("-j", "--jobs", type=click.IntRange(min=1), help="Worker processes. Default: one a core, up to 8.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 10**6, min_open=True),
    default=300,
    show_default=True,
    metavar="SECONDS",
    help="For one file on one architecture.",
)
@click.option(
    "--max-memory",
    type=click.IntRange(256, 2**30),
    default=4096,
    show_default=True,
    metavar="MIB",
    help="For each process.",
)
@click.option("-v", "--verbose", is_flag=True, help="List every kernel and every place.")
def command(
    paths: tuple[str, ...],
    packages: tuple[str, ...],
    arches: tuple[str, ...],
    output_format: str | None,
    outputs: tuple[str, ...],
    patch: str | None,
    fail_on: str,
    include_dirs: tuple[str, ...],
    defines: tuple[str, ...],
    undefines: tuple[str, ...],
    forced_includes: tuple[str, ...],
    frontend: str,
    compile_commands: str | None,
    exclude: tuple[str, ...],
    everything: bool,
    no_compile: bool,
    jobs: int | None,
    timeout: float,
    max_memory: int,
    verbose: bool,
) -> int:
    """Find what keeps a project, wheel or binary from running on an AMD GPU.

    Compiles every kernel in PATHS, and looks for CUDA libraries, CUDA-locked requirements and NVIDIA-only containers
    and scripts. It only reads: nothing in PATHS is run, imported or changed.
    """
    from ptxc.porting.assess import Settings, assess
    from ptxc.porting.formats import REPORT
    from ptxc.porting.patch import PATCH
    from ptxc.porting.units import Flags
    from ptxc.reports.progress import progress_bar
    from ptxc.support.processes import own_memory_limited

    _check_inputs(paths, packages)
    destinations = Outputs([*paths, *filter(None, [compile_commands])])
    suffix = next(suffix for suffix, name in _FORMAT_OF_SUFFIX.items() if name == (output_format or "text"))
    named = [path for path in outputs if not is_standard_output(path)]
    claimed = [_claim(destinations, path, REPORT, f"report{suffix}") for path in named]
    files = {path: _format_of(path, output_format) for path in claimed}
    patch = patch and _claim(destinations, patch, PATCH, "rocm.diff")
    shown_format = "text" if outputs and len(named) == len(outputs) else output_format or "text"
    if patch != STANDARD_STREAM:
        destinations.claim(STANDARD_STREAM, Kind("summary"))
    elif shown_format != "text":
        raise UsageError("the patch and the report cannot both go to standard output; give one a file")
    settings = Settings(
        arches=_architectures(arches),
        flags=Flags(include_dirs, defines, undefines, forced_includes, frontend=frontend),
        compile_commands=compile_commands,
        exclude=exclude,
        everything=everything,
        compile_kernels=not no_compile,
        jobs=jobs or default_jobs(),
        timeout=timeout,
        memory_bytes=max_memory * 2**20,
    )
    try:
        with progress_bar("Checking") as show, own_memory_limited(settings.memory_bytes + settings.jobs * _STACK_BYTES):
            report = assess(paths, packages, settings, show)
    except MemoryError:
        raise Error(f"this needs more than {max_memory} MiB: raise `--max-memory`, or check fewer files") from None
    destinations.protect(report.patchable)
    for path, file_format in files.items():
        write_output(path, click.unstyle(_render(report, file_format, verbose)).encode())
    shown = _render(report, shown_format, verbose)
    click.echo(shown if shown_format == "text" else shown.encode(), nl=False, err=patch == "-")
    if patch:
        _write_patch(report, patch)
    return int(report.worst in _FAILING[fail_on])


def _check_inputs(paths: tuple[str, ...], packages: tuple[str, ...]) -> None:
    if not paths and not packages:
        raise UsageError("name a folder or a file to check, such as `.`, or an installed package with --package")
    for path in paths:
        if not os.path.lexists(path):
            hint = f"; for an installed package, use --package {path}" if path.replace("-", "_").isidentifier() else ""
            raise UsageError(f"there is no file or folder `{path}`{hint}")


def _claim(destinations: Outputs, path: str, kind: Kind, default_name: str) -> str:
    check_writable(file := destinations.claim_file(path, kind, default_name))
    return file


def _format_of(path: str, chosen: str | None) -> str:
    if file_format := chosen or _FORMAT_OF_SUFFIX.get(os.path.splitext(path)[1].lower()):
        return file_format
    raise UsageError(f"`{path}` does not tell the format; give --format, or end it in {', '.join(_FORMAT_OF_SUFFIX)}")


def _architectures(written: tuple[str, ...]) -> tuple[str, ...]:
    if written:
        return tuple(architectures(written))
    try:
        return (architectures([NATIVE])[0],)
    except NoDeviceError:
        return _DEFAULT_ARCHES


def _render(report: Report, output_format: str, verbose: bool) -> str:
    from ptxc.porting.formats import as_html, as_json, as_markdown, as_sarif, terminal

    if output_format == "text":
        return terminal.render(report, verbose=verbose)
    modules = {"json": as_json.render, "markdown": as_markdown.render, "sarif": as_sarif.render, "html": as_html.render}
    return modules[output_format](report)


def _write_patch(report: Report, path: str) -> None:
    from ptxc.porting.patch import make_patch

    patch = make_patch(report)
    write_output(path, patch.diff)
    if not patch.fixes:
        click.echo("No finding has a safe mechanical fix, so the patch is empty.", err=True)
    elif path != "-":
        apply = shlex.join(["git", "-C", os.path.relpath(patch.folder), "apply", os.path.abspath(path)])
        click.echo(f"The patch fixes {patch.fixes} of the findings. Read it, then: {apply}", err=True)
