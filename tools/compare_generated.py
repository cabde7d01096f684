"""Compiles and simulates the generated programs, and compares their outputs with NVIDIA's in `digests.txt`.

A file of programs takes one route, a front end and a GPU, in each round. Six rounds give it all six.
"""

from __future__ import annotations

import itertools
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

import ptxc
from ptxc.conformance.idioms import seeded_input

sys.path.append(str(Path(__file__).parent.parent / "conformance" / "generated"))
from _digests import digest, program_digest, read_digests
from _generator import PROGRAMS_PER_FILE, Program, generate

# Any two neighbours differ in both.
ROUTES = list(zip(("builtin", "clang", "nvcc") * 2, ("gfx1200", "gfx942") * 3, strict=True))


def simulate(program: Program, code: ptxc.CodeObject) -> bytes:
    device = ptxc.open_device(f"sim:{code.arch}")
    arguments = [device.to_device(seeded_input()), out := device.zeros(program.words, np.uint32)]
    kernel = device.load(code).kernel(program.kernel)
    kernel.launch(program.grid, program.block, arguments, shared_bytes=program.shared_bytes)
    return out.numpy().tobytes()


def outputs(programs: list[Program], frontend: str, arch: str, ptx: Path | None) -> Iterator[bytes | ptxc.Error]:
    if frontend == "nvcc" and ptx:
        source, options = ptx.read_text(), {"lang": "ptx", "kernels": [program.kernel for program in programs]}
    else:
        source, options = "".join(program.text for program in programs), {"lang": "cuda", "frontend": frontend}
    try:
        code = ptxc.compile(source, arch=arch, cache=False, jobs=1, timeout=60 + 10 * len(programs), **options)
    except ptxc.Error as error:
        if len(programs) == 1:
            yield error
        else:
            for half in (programs[: len(programs) // 2], programs[len(programs) // 2 :]):
                yield from outputs(half, frontend, arch, ptx)
        return
    for program in programs:
        try:
            yield simulate(program, code)
        except ptxc.DeviceError as error:
            yield error


def outcome(output: bytes | ptxc.Error, expected: str) -> str:
    if isinstance(output, bytes):
        return "passed" if digest(output) == expected else "wrong"
    first_line = str(output).partition("\n")[0]
    return f"{'refused' if isinstance(output, ptxc.CompileError) else 'crashed'}: {first_line}"


@click.command(help=__doc__)
@click.option("--seeds", type=(int, int), default=(0, sys.maxsize), metavar="FIRST LAST", help="All by default.")
@click.option("--round", "rounds", type=click.IntRange(0, 5), multiple=True, default=[0], help="Repeatable.")
@click.option("--ptx", type=click.Path(exists=True, file_okay=False, path_type=Path), help="The unpacked recording.")
def main(seeds: tuple[int, int], rounds: tuple[int, ...], ptx: Path | None) -> None:
    recorded, counts = read_digests(), Counter()
    chosen = [generate(seed) for seed in recorded if seeds[0] <= seed <= seeds[1]]
    if not chosen:
        raise click.UsageError("none of these seeds is recorded")
    if changed := [program.seed for program in chosen if program_digest(program) != recorded[program.seed][0]]:
        raise click.ClickException(f"program {changed[0]} has changed since it was recorded: record them again")
    files = {n: list(group) for n, group in itertools.groupby(chosen, lambda one: one.seed // PROGRAMS_PER_FILE)}
    for turn, (number, programs) in itertools.product(rounds, files.items()):
        frontend, arch = ROUTES[(number + turn) % len(ROUTES)]
        results = outputs(programs, frontend, arch, ptx and ptx / f"{number * PROGRAMS_PER_FILE}.ptx")
        for program, output in zip(programs, results, strict=True):
            result = outcome(output, recorded[program.seed][1])
            counts[result.partition(":")[0]] += 1
            if result != "passed":
                click.echo(f"{program.seed} {frontend} {arch} {result}")
    click.echo(", ".join(f"{count} {name}" for name, count in counts.items()))
    sys.exit(set(counts) != {"passed"})


if __name__ == "__main__":
    main()
