"""`ptxc compile`."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import Any

import click

from ptxc import api
from ptxc.cli.common import format_option, print_json
from ptxc.cli.compile_options import compile_flags, read_inputs, show_diagnostics
from ptxc.cli.nvcc_spellings import TakesNvccFlags
from ptxc.cli.stage_line import StageLine
from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.render import printable
from ptxc.driver.depfile import depfile_kind, make_rule
from ptxc.driver.inputs import Inputs
from ptxc.errors import CompileError, UsageError
from ptxc.job import Job
from ptxc.objects.code_object import CodeObject
from ptxc.support.outputs import STANDARD_STREAM, Kind, Outputs, write_output

_SUFFIXES = {"hsaco": ".hsaco", "ir": ".ir", "llvm": ".ll", "asm": ".s"}
_SOURCE_SUFFIXES = (".cu", ".cuh", ".ptx", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".py")


@click.command("compile", cls=TakesNvccFlags)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--arch", "archs", multiple=True, metavar="A", help="Such as gfx1200, or native; several make a bundle.")
@click.option("-o", "--output", metavar="OUT", help="A file, a folder/ or `-`. Default: NAME.hsaco, or `-` for text.")
@click.option("--emit", type=click.Choice(list(_SUFFIXES)), default="hsaco", show_default=True)
@click.option("--kernel", "kernels", multiple=True, metavar="NAME", help="Only this kernel, or template instance.")
@click.option("--keep-going", is_flag=True, help="Leave out the kernels that cannot be compiled, and list them.")
@compile_flags
@click.option("--timeout", type=click.FloatRange(0, min_open=True), metavar="SECONDS", help="Give up after this long.")
@click.option("--depfile", "-MF", metavar="FILE", help="Write a make rule that lists every file read.")
@click.option("--time", "show_time", is_flag=True, help="Show where the time went.")
@click.option("-v", "--verbose", is_flag=True, help="Say which front end served, and why.")
@format_option
def command(
    files: Sequence[str],
    archs: Sequence[str],
    output: str | None,
    emit: str,
    depfile: str | None,
    show_time: bool,
    verbose: bool,
    output_format: str,
    **options: Any,
) -> int:
    """Compile PTX, CUDA source or binaries that embed PTX, and link them into one code object.

    `-` reads standard input. Without --arch, the target is the AMD GPU present. nvcc's flags are taken too.
    """
    outputs = Outputs(files)
    stem = "stdin" if files[0] == STANDARD_STREAM else os.path.splitext(os.path.basename(files[0]))[0]
    default = stem + ".hsaco" if emit == "hsaco" and files[0] != STANDARD_STREAM else STANDARD_STREAM
    output = outputs.claim_file(output or default, Kind("output"), stem + _SUFFIXES[emit])
    depfile = depfile and outputs.claim_file(depfile, depfile_kind(depfile), f"{stem}.d")
    _check_output(output, depfile, emit, output_format)
    if output_format == "json":
        outputs.claim(STANDARD_STREAM, Kind("JSON report"))
    stage_line = StageLine()
    jobs: list[Job] = []
    try:
        named = [name for names in archs for name in names.split(",")]
        jobs = api.new_jobs(named, options, stage_line.show) or [api.new_job(None, options, stage_line.show)]
        if emit != "hsaco" and len(jobs) > 1:
            raise UsageError(f"`--emit {emit}` takes one architecture, not {', '.join(j.options.arch for j in jobs)}")
        inputs = read_inputs(files, options["lang"], jobs[0])
        with stage_line:
            results = [_build(inputs, job, emit) for job in jobs]
    except CompileError as error:
        if output_format == "text":
            raise
        _print_report(None, jobs, error.diagnostics)
        return error.exit_status
    finally:
        _show_log(jobs, verbose, show_time)
    dependencies = [path for result in results for path in result.dependencies]
    outputs.protect(dependencies)
    write_output(output, _contents(results))
    if depfile:
        write_output(depfile, make_rule(output, dependencies))
    diagnostics = [found for result in results for found in result.diagnostics]
    if output_format == "json":
        _print_report(output, jobs, diagnostics)
    else:
        show_diagnostics(diagnostics)
    return 0


def _check_output(output: str, depfile: str | None, emit: str, output_format: str) -> None:
    is_source = any(name.lower().endswith(_SOURCE_SUFFIXES) for name in (output, os.path.realpath(output)))
    if is_source and os.path.isfile(output):  # the name after -o was left out
        raise UsageError(f"the output would overwrite the source file `{output}`: name another with -o")
    if output_format == "json" and STANDARD_STREAM in (output, depfile):
        raise UsageError("the JSON report takes standard output: give each output a file")
    if output == STANDARD_STREAM and emit == "hsaco" and sys.stdout.isatty():
        raise UsageError("a code object is not for the terminal: name a file with -o, or redirect the output")


def _build(inputs: Inputs, job: Job, emit: str) -> CodeObject | api.Listing:
    return api.build(inputs, job) if emit == "hsaco" else api.translate(inputs, job, emit)


def _contents(results: Sequence[CodeObject | api.Listing]) -> bytes:
    if isinstance(first := results[0], api.Listing):
        return first.text
    if len(results) == 1:
        return first.hsaco
    from ptxc.objects.bundle import make_bundle

    return make_bundle(result for result in results if isinstance(result, CodeObject))


def _show_log(jobs: Sequence[Job], verbose: bool, show_time: bool) -> None:
    for job in jobs:
        lines = list(job.log) if verbose else []
        if show_time:
            lines += [f"{stage:>8} {1000 * seconds:9.1f} ms" for stage, seconds in job.seconds.items()]
            lines.append(f"{'total':>8} {1000 * sum(job.seconds.values()):9.1f} ms")
        for line in lines:
            click.echo(printable(f"{job.options.arch}: {line}" if len(jobs) > 1 else line), err=True)


def _print_report(output: str | None, jobs: Sequence[Job], diagnostics: Sequence[Diagnostic]) -> None:
    print_json(
        {
            "output": output,
            "archs": [job.options.arch for job in jobs],
            "diagnostics": [found.to_json() for found in dict.fromkeys(diagnostics)],
            "seconds": {job.options.arch: job.seconds for job in jobs},
        }
    )
