"""`ptxc run`: launch one kernel, and show what it left in its buffers."""

from __future__ import annotations

import contextlib
import io
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ptxc.cli.common import format_option, print_json
from ptxc.cli.compile_options import compile_flags
from ptxc.cli.nvcc_spellings import TakesNvccFlags
from ptxc.cli.run_program import Program
from ptxc.diagnostics.render import printable
from ptxc.errors import NoDeviceError, UsageError
from ptxc.runtime.discovery import default_device_name, open_device
from ptxc.support.outputs import Outputs

if TYPE_CHECKING:
    from ptxc.runtime.device import Device

_NEGATIVE_NUMBER = re.compile(r"-(\.?\d|inf|nan)", re.IGNORECASE)
_SIMULATOR_FLAGS = ("check", "seed", "instruction_limit", "profile")


class _TakesNegativeNumbers(TakesNvccFlags):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """After a space, `-2.5` is no option, and is still a number."""
        return super().parse_args(ctx, [f" {word}" if _NEGATIVE_NUMBER.match(word) else word for word in args])


@click.command("run", cls=_TakesNegativeNumbers)
@click.argument("file")
@click.argument("words", metavar="ARG...", nargs=-1)
@click.option("--kernel", metavar="NAME", help="A symbol or a source name. A file's only kernel needs none.")
@click.option("--grid", required=True, metavar="G", help="Blocks: 256, 16x16 or 16,16.")
@click.option("--block", required=True, metavar="B", help="Threads in each block.")
@click.option("--shared-bytes", type=int, default=0, metavar="N", help="Dynamic shared memory.")
@click.option("--device", "device_name", metavar="D", help="hip:N, sim:ARCH or cuda:N.  [default: PTXC_DEVICE, hip]")
@click.option("--set", "settings", multiple=True, metavar="VARIABLE=ARG", help="Write a module's variable first.")
@click.option("--get", "readings", multiple=True, metavar="VARIABLE:TYPE", help="Show a module's variable afterwards.")
@click.option("--save", type=click.Path(file_okay=False, path_type=Path), help="Write the results here, as NAME.npy.")
@click.option("--all", "in_full", is_flag=True, help="Print every element, of unchanged buffers too.")
@click.option("--check", multiple=True, metavar="races|alignment", help="Simulator: look for these mistakes too.")
@click.option("--seed", type=int, help="Simulator: run the waves in the order that this number fixes.")
@click.option("--instruction-limit", type=int, metavar="N", help="Simulator: stop a wave after this many.")
@click.option("--profile", is_flag=True, help="Simulator: count executed instructions by class and source line.")
@compile_flags
@format_option
def command(
    file: str,
    words: Sequence[str],
    kernel: str | None,
    grid: str,
    block: str,
    shared_bytes: int,
    device_name: str | None,
    settings: Sequence[str],
    readings: Sequence[str],
    save: Path | None,
    in_full: bool,
    output_format: str,
    **options: Any,
) -> None:
    """Run a kernel from PTX, CUDA source, a .hsaco or a bundle, and show its buffers. Each ARG is one of:

    \b
      12  -0.5  true  null      a number, for the parameter's type
      f32:0.5  hex:01ff         a number of a stated type; a struct's bytes
      x.npy                     a buffer from a file
      zeros:f32:1024            a generated buffer, as TYPE:SHAPE; also ones
      full:f16:8x8:0.25         one value throughout
      range:i32:64[:START[:STEP]]
      random:f32:64[:SEED]
      list:u8:3,1,2
      y=zeros:f32:8             any of these, with a name for the results
    """
    simulator_options = _simulator_options(options)
    program = Program(file)
    device = _open(device_name or default_device_name(), program, simulator_options)
    # Only now NumPy: a process keeps the first C++ library that it loads, and conda's ROCm needs its own.
    from ptxc.cli.run_launch import Launch
    from ptxc.cli.run_results import claim_results, result_json, result_text, save_results

    launch = Launch(grid, block, shared_bytes, [word.lstrip(" ") for word in words], settings, readings)
    with program.named_in_errors():
        loaded = program.load(device, kernel, options, line_tables=device.simulated)
        if save:
            claim_results(Outputs([*program.files, *launch.files]), launch.result_names(loaded.info), save)
        with _kernel_output(captured=output_format == "json") as output:
            results = launch.run(loaded)
    results = save_results(results, save) if save else results
    profile = getattr(device, "profile", None)
    if output_format == "json":
        report = {"device": device.info._asdict(), "kernel": loaded.info.symbol, "grid": launch.grid}
        report |= {"block": launch.block, "buffers": list(map(result_json, results)), "output": output.getvalue()}
        print_json({**report, "profile": profile and profile.to_json()})
        return
    grid, block = ("x".join(map(str, shape)) for shape in (launch.grid, launch.block))
    lines = [f"{loaded.info.source_name} ran on {device.info}, grid {grid}, block {block}"]
    lines += [result_text(result, in_full=in_full) for result in results]
    click.echo(printable("\n".join([*lines, *(["", profile.render()] if profile else [])])))


def _simulator_options(options: dict[str, Any]) -> dict[str, Any]:
    """Takes them out of `options`, and returns those that were given."""
    options["check"] = [name for names in options["check"] for name in names.split(",")] or None
    options["profile"] = options["profile"] or None
    return {name: value for name in _SIMULATOR_FLAGS if (value := options.pop(name)) is not None}


def _open(name: str, program: Program, simulator_options: dict[str, Any]) -> Device:
    simulator = f"sim:{program.likely_arch}"
    name = simulator if name == "sim" else name
    if simulator_options and name.partition(":")[0] in ("hip", "cuda"):
        flag = next(iter(simulator_options)).replace("_", "-")
        raise UsageError(f"--{flag} is for the simulator, but the device is {name}: add `--device {simulator}`")
    try:
        return open_device(name, **simulator_options)
    except NoDeviceError as error:
        raise NoDeviceError(f"{error}\nWithout a GPU, `--device {simulator}` runs it on the simulator.") from None


@contextlib.contextmanager
def _kernel_output(*, captured: bool) -> Iterator[io.StringIO]:
    output = io.StringIO()
    try:
        with contextlib.redirect_stdout(output if captured else sys.stdout):
            yield output
    except BaseException:
        click.echo(output.getvalue(), err=True, nl=False)  # there will be no report to carry it
        raise
