"""What a launch and a copy cost in the CUDA runtime, beyond the HIP call beneath them.

Both are timed in one process, in turns, against a HIP that does nothing. Each time is the least of 15 rounds. Since
that HIP is nearly free, the difference is what carries over to a GPU, and the ratio is an upper bound.

    python -m benchmarks calls
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from ptxc.native.build import NATIVE
from ptxc.support.toolchain import zig_command

BUDGET_NANOSECONDS = 1000
_SOURCES = Path(__file__).parent / "call_costs"


def _run(*command: str | Path, **settings: str) -> str:
    finished = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    if finished.returncode:
        raise click.ClickException(f"`{command[0]}` failed:\n{finished.stderr}")
    return finished.stdout


def _measure(folder: Path, runtime: str) -> list[list[str]]:
    flags = ("-O2", "--offload-arch=gfx1200", "-cudart", runtime, "-ldl")
    _run(sys.executable, "-m", "ptxc.cc", _SOURCES / "timing.cu", *flags, "-o", folder / "timing")
    printed = _run(folder / "timing", PTXC_DEVICE="hip", PTXC_HIP_LIBRARY=str(folder / "idle.so"))
    return [line.split("\t") for line in printed.splitlines()]


@click.command(help="Exits with 1 if a call costs 1 microsecond more than HIP's.")
def main() -> None:
    click.echo("| Call | Runtime | CUDA, ns | HIP, ns | Difference, ns | Ratio | Calls of HIP |\n" + "|---" * 7 + "|")
    worst = 0.0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _run(*zig_command("cc"), "-O2", "-shared", f"-I{NATIVE}", _SOURCES / "idle_hip.c", "-o", folder / "idle.so")
        for runtime in ("static", "shared"):
            for call, *times, count in _measure(folder, runtime):
                ours, theirs = map(float, times)
                worst = max(worst, ours - theirs)
                figures = f"{ours:.0f} | {theirs:.1f} | {ours - theirs:.0f} | {ours / theirs:.0f}"
                click.echo(f"| `{call}` | {runtime} | {figures} | {count} |")
    if worst >= BUDGET_NANOSECONDS:
        raise click.ClickException(f"the budget is {BUDGET_NANOSECONDS} ns")
