"""What ptxc costs a program that embeds it: the import, a cache hit, and memory over many compilations.

Times are CPU time, as the median of fresh processes that have their bytecode, as after `pip install`. Memory is read
from /proc, so that part needs Linux.

    python benchmarks/embedding.py [--compiles 10000]
"""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import click

import ptxc

SAXPY = Path(__file__).parents[1] / "examples" / "saxpy.ptx"
IMPORT_BUDGET_MS, HIT_BUDGET_MS = 50, 5
MOST_MEMORY_GROWTH = 1.1
PROCESSES, PERIODS = 15, 10

TIMED = """
import sys, time
start = time.process_time()
import ptxc
imported = time.process_time()
ptxc.compile_file(sys.argv[1], arch="gfx1200")
first = time.process_time()
ptxc.compile_file(sys.argv[1], arch="gfx1200")
print(imported - start, first - imported, time.process_time() - first, int("lark" in sys.modules))
"""
# Every name and constant is new, so that whatever remembers them would grow.
DISTINCT = """.version 7.0
.target sm_80
.address_size 64
.visible .entry kernel_N(.param .u64 out_N)
{ .reg .u64 %at_N; ld.param.u64 %at_N, [out_N]; st.u32 [%at_N], N; ret; }
"""


class Times(NamedTuple):
    importing: float
    first_hit: float
    later_hit: float


def time_hits(source: Path) -> Times:
    """In milliseconds."""
    command = [sys.executable, "-c", TIMED, str(source)]
    subprocess.check_output(command)  # it fills the cache, and writes the bytecode
    runs = [[float(word) for word in subprocess.check_output(command).split()] for _ in range(PROCESSES)]
    hits = [run[:3] for run in runs if not run[3]]
    if len(hits) < PROCESSES // 2:
        raise click.ClickException("the cache did not answer")
    return Times(*(1000 * statistics.median(column) for column in zip(*hits, strict=True)))


def resident_mebibytes(process: int | str) -> float:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def memory_growth(compiles: int) -> float:
    """The most memory in the last period, over the most in the first half, when bounded caches may still fill."""
    print(
        f"\n{'compilations':>12}{'caller, MiB':>14}{'workers, MiB':>14}{'open files':>12}   (the most in each period)"
    )
    step = compiles // PERIODS
    peaks: list[tuple[float, float]] = []
    for first in range(0, step * PERIODS, step):
        own = workers = 0.0
        for number in range(first, first + step):
            ptxc.compile(DISTINCT.replace("N", str(number)), arch="gfx1200")
            children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
            own, workers = max(own, resident_mebibytes("self")), max(workers, sum(map(resident_mebibytes, children)))
        print(f"{first + step:12,}{own:14.1f}{workers:14.1f}{len(os.listdir('/proc/self/fd')):12}", flush=True)
        peaks.append((own, workers))
    return max(peaks[-1][which] / max(peak[which] for peak in peaks[: PERIODS // 2]) for which in range(2))


@click.command(help="Exits with 1 if the import or a hit is over its budget, or memory grows.")
@click.option("--compiles", type=click.IntRange(min=0), default=10_000, show_default=True, help="0 skips that part.")
def main(compiles: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(PTXC_CACHE="on", PTXC_CACHE_DIR=folder, PTXC_CACHE_SIZE="8M")
        os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=os.path.join(folder, "bytecode"))
        print(f"{'':12}{'import, ms':>12}{'first hit, ms':>16}{'later hit, ms':>16}")
        measured = {source.name: time_hits(source) for source in (SAXPY, SAXPY.with_suffix(".cu"))}
        for name, times in measured.items():
            print(f"{name:12}{times.importing:12.1f}{times.first_hit:16.2f}{times.later_hit:16.2f}")
        growth = memory_growth(compiles) if compiles >= PERIODS else 1
    if any(times.importing > IMPORT_BUDGET_MS or times.first_hit > HIT_BUDGET_MS for times in measured.values()):
        raise click.ClickException(f"the budgets are {IMPORT_BUDGET_MS} ms and {HIT_BUDGET_MS} ms")
    if growth > MOST_MEMORY_GROWTH:
        raise click.ClickException(f"memory grew {growth:.2f} times")


if __name__ == "__main__":
    main()
