"""The time to build whole programs with their own Makefiles, against nvcc's.

Each time is the least of several runs, the compilers take turns, and ptxc's compilation cache is off.

    python -m benchmarks build HeCBench/src/accuracy-cuda HeCBench/src/bfs-cuda ...
"""

from __future__ import annotations

import os
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.peers import PeerMissing

_SETTINGS = {"PTXC_CACHE": "off", "PTXC_ARCH": "gfx1200"}


class Seconds(NamedTuple):
    wall: float
    processor: float


def _processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _build(program: Path, compiler: str) -> Seconds:
    """In a copy, beside links to its neighbours, from which a Makefile may take files."""
    with tempfile.TemporaryDirectory() as scratch:
        for neighbour in program.parent.iterdir():
            if neighbour != program:
                Path(scratch, neighbour.name).symlink_to(neighbour)
        copy = shutil.copytree(program, Path(scratch, program.name))
        command = ["make", "-C", str(copy), f"CC={compiler}", f"NVCC={compiler}", "ARCH=sm_80"]
        wall, processor = time.perf_counter(), _processor_seconds()
        finished = subprocess.run(command, env=os.environ | _SETTINGS, capture_output=True, text=True, errors="replace")
        if finished.returncode:
            raise click.ClickException(f"{compiler} did not build {program.name}:\n{finished.stderr[-1000:]}")
        return Seconds(time.perf_counter() - wall, _processor_seconds() - processor)


def _measure(program: Path, runs: int) -> list[Seconds]:
    rounds = [[_build(program, compiler) for compiler in ("ptxc-nvcc", "nvcc")] for _ in range(runs)]
    return [Seconds(*map(min, zip(*times, strict=True))) for times in zip(*rounds, strict=True)]


@click.command()
@click.argument("programs", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--runs", default=3, show_default=True, type=click.IntRange(1))
def main(programs: tuple[Path, ...], runs: int) -> None:
    """PROGRAMS are folders with a Makefile that calls $(CC) or $(NVCC), as HeCBench's do."""
    if missing := [name for name in ("nvcc", "ptxc-nvcc", "make") if not shutil.which(name)]:
        raise PeerMissing(f"`{missing[0]}` is not on PATH")
    click.echo("| Program | ptxc-nvcc | nvcc | Ratio | Ratio of processor time |\n|---|---|---|---|---|")
    ratios = []
    for program in programs:
        ours, theirs = _measure(program.resolve(), runs)
        ratios.append(ratio := Seconds(ours.wall / theirs.wall, ours.processor / theirs.processor))
        click.echo(
            f"| {program.name} | {ours.wall:.1f} s | {theirs.wall:.1f} s | {ratio.wall:.2f} | {ratio.processor:.2f} |"
        )
    wall, processor = map(statistics.median, zip(*ratios, strict=True))
    click.echo(f"| Median | | | {wall:.2f} | {processor:.2f} |")
