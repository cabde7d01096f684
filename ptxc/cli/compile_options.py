"""The flags that decide how a source is compiled. Each is named as its keyword in `ptxc.compile`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import click

from ptxc.diagnostics import Diagnostic, render_all
from ptxc.driver.inputs import LANGUAGES, Inputs
from ptxc.job import Job
from ptxc.options import FRONT_ENDS, STANDARDS, checked_option
from ptxc.support.source_text import STANDARD_INPUT, read_standard_input

_Command = TypeVar("_Command", bound=Callable[..., Any])


def _checked(context: click.Context, parameter: click.Parameter, value: Any) -> Any:
    """Here, so that an error has the option's name on the command line, and not its name in Python."""
    try:
        return value if value is None else checked_option(str(parameter.name), value)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


_FLAGS = (
    click.option("--lang", type=click.Choice(LANGUAGES), help="By default from the file's name, or else its content."),
    click.option("--frontend", type=click.Choice(FRONT_ENDS), help="For CUDA source.  [default: auto]"),
    click.option("-I", "include_dirs", multiple=True, metavar="DIR", help="Look for included files here."),
    click.option("-D", "defines", multiple=True, metavar="X[=Y]", help="Define a macro."),
    click.option("-U", "undefines", multiple=True, metavar="X", help="Undefine a macro."),
    click.option(
        "--pre-include", "forced_includes", multiple=True, metavar="FILE", help="Include it first (-include)."
    ),
    click.option("-O", "opt_level", type=click.IntRange(0, 3), metavar="N", help="Optimisation level, 0 to 3."),
    click.option("-g", "debug", is_flag=True, help="Keep line tables."),
    click.option("-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Processes for a large module."),
    click.option("--fmad", type=bool, default=True, metavar="true|false", help="Fuse multiplications with additions."),
    click.option("--use-fast-math", "--use_fast_math", "fast_math", is_flag=True, help="As nvcc's."),
    click.option(
        "--ftz", type=bool, default=False, metavar="true|false", help="Flush float subnormals in CUDA source."
    ),
    click.option(
        "--cuda-arch", callback=_checked, metavar="N", help="What CUDA source sees as __CUDA_ARCH__.  [default: 800]"
    ),
    click.option("--std", type=click.Choice(STANDARDS), help="[default: c++17]"),
    click.option(
        "--stack-size", type=int, callback=_checked, metavar="BYTES", help="For each thread of a recursive kernel."
    ),
    click.option(
        "--max-block",
        type=int,
        callback=_checked,
        metavar="N",
        help="Promise at most N threads a block, to free registers.",
    ),
    click.option(
        "--device-memory-atomics", is_flag=True, help="Promise no atomics on host or managed memory, for native ones."
    ),
    click.option("--cache/--no-cache", default=True, help="Use the compilation cache."),
)


def compile_flags(command: _Command) -> _Command:
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command


def read_inputs(files: Sequence[str], lang: str | None, job: Job) -> Inputs:
    """`-` is standard input."""
    inputs = Inputs(lang)
    for name in files:
        if name == "-":
            inputs.add(read_standard_input(job.time_left), STANDARD_INPUT)
        else:
            inputs.add_file(name, job.time_left)
    return inputs


def show_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    if text := render_all(dict.fromkeys(diagnostics)):
        click.echo(text, err=True)
