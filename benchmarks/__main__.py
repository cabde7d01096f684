"""`python -m benchmarks`: ptxc against AMD's compilers, in generated code and in compile time."""

from __future__ import annotations

import sys

import click

import ptxc
from benchmarks import code_quality, compile_time, plot
from benchmarks.kernels import benchmark_kernels
from benchmarks.peers import PeerMissing
from ptxc.files import write_atomically


@click.command(epilog="ROCM_PATH locates hipRTC and the device libraries, and PEER_CLANG names the clang.")
@click.option("--only", type=click.Choice(["code", "time"]), help="One of the two parts.")
@click.option("--arch", "architectures", multiple=True, default=code_quality.ARCHITECTURES, help="For generated code.")
@click.option("-k", "patterns", multiple=True, help="Generated code of only the kernels whose names contain this.")
@click.option("--plot", "plot_file", type=click.Path(dir_okay=False), help="Write an SVG of the generated code.")
def main(only: str | None, architectures: tuple[str, ...], patterns: tuple[str, ...], plot_file: str | None) -> None:
    """Print every ratio as Markdown. Exits with 1 if ptxc fails on a kernel that clang gets right."""
    failed = False
    try:
        if only != "time":
            results = code_quality.measure(benchmark_kernels(patterns), architectures, _show_progress)
            _show_progress("")
            click.echo(code_quality.report(results) + "\n")
            failed = bool(results.failures)
            if plot_file and results.comparisons:
                write_atomically(plot_file, plot.draw(results).encode())
        if only != "code":
            click.echo(compile_time.report(compile_time.measure()))
    except (PeerMissing, ptxc.Error) as error:
        raise click.ClickException(str(error)) from None
    sys.exit(failed)


def _show_progress(kernel: str) -> None:
    if sys.stderr.isatty():
        click.echo(f"\r\x1b[K{kernel}", nl=False, err=True)


if __name__ == "__main__":
    main()
