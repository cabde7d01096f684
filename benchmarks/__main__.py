"""`python -m benchmarks`: ptxc against AMD's compilers, in generated code and in compile time."""

from __future__ import annotations

import sys
from typing import Any

import click

import ptxc
from benchmarks import (
    build_time,
    call_cost,
    code_quality,
    compile_time,
    embedding,
    gemm,
    plot,
    simulator,
    synchronisation,
)
from benchmarks.kernels import benchmark_kernels
from benchmarks.peers import PeerMissing
from ptxc.support.files import write_atomically


class _Benchmarks(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (PeerMissing, ptxc.Error) as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_Benchmarks,
    invoke_without_command=True,
    epilog="ROCM_PATH locates hipRTC and the device libraries, and PEER_CLANG names the clang.",
)
@click.pass_context
def main(ctx: click.Context) -> None:
    """Print ratios as Markdown. With no command, those of `code` and of `time`."""
    if ctx.invoked_subcommand is None:
        try:
            ctx.invoke(generated_code)
        except click.ClickException:  # the kernels that failed are listed, and the times are still wanted
            ctx.invoke(compilation)
            raise
        ctx.invoke(compilation)


@main.command("code", short_help="Generated code, against clang's.")
@click.option("--arch", "architectures", multiple=True, default=code_quality.ARCHITECTURES, show_default=True)
@click.option("-k", "patterns", multiple=True, help="Only the kernels whose names contain this.")
@click.option("--plot", "plot_file", type=click.Path(dir_okay=False), help="Write each kernel's ratio as an SVG.")
def generated_code(architectures: tuple[str, ...], patterns: tuple[str, ...], plot_file: str | None) -> None:
    """Instructions executed in the simulator, over clang's. Exits with 1 if ptxc fails where clang is right."""
    results = code_quality.measure(benchmark_kernels(patterns), architectures, _show_progress)
    _show_progress("")
    click.echo(code_quality.report(results) + "\n")
    if plot_file and results.comparisons:
        write_atomically(plot_file, plot.draw(results).encode())
    if results.failures:
        raise click.ClickException("ptxc failed on a kernel that clang gets right")


@main.command("time")
def compilation() -> None:
    """Compile time, against hipRTC's and clang's."""
    click.echo(compile_time.report(compile_time.measure()))


def _show_progress(kernel: str) -> None:
    if sys.stderr.isatty():
        click.echo(f"\r\x1b[K{kernel}", nl=False, err=True)


for name, command, summary in (
    ("build", build_time.main, "The time to build whole programs, against nvcc's."),
    ("calls", call_cost.main, "What a launch and a copy cost beyond HIP's own."),
    ("gemm", gemm.main, "A tensor-core GEMM, against one written for AMD."),
    ("synchronisation", synchronisation.main, "What barriers, locks and shuffles cost."),
    ("embedding", embedding.main, "The import, a cache hit, and memory over many compilations."),
    ("simulator", simulator.main, "The simulator's speed and memory."),
):
    command.short_help = summary
    main.add_command(command, name)

if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
