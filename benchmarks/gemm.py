"""A tiled f16 GEMM for NVIDIA's tensor cores, through ptxc, against the same GEMM for AMD's matrix instructions.

The figure is the ratio of executed instructions, without waits and no-ops, in the simulator. AMD's version is built by
the bundled clang. Each result is checked against NumPy.

    python benchmarks/gemm.py [--arch gfx1200]... [--frontend clang|nvcc] [--depth K]
"""

from __future__ import annotations

import itertools
import subprocess
import tempfile
from pathlib import Path

import click
import numpy as np

import ptxc
from ptxc.runtime.simulated import SimDevice
from ptxc.sim.profile import Profile
from ptxc.support import toolchain

KERNELS = Path(__file__).with_name("gemm_kernels")
SIZE, TILE, THREADS = 256, 128, 256
TARGET_ARCH, TARGET_RATIO = "gfx1200", 2.0


def build_for_amd(arch: str, by_rows: bool) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        relocatable, linked = Path(folder, "gemm.o"), Path(folder, "gemm.hsaco")
        flags = ["--target=amdgcn-amd-amdhsa", f"-mcpu={arch}", "-nogpulib", "-nostdinc", "-O3", "-std=c++20", "-c"]
        source = [f"-DB_BY_ROWS={int(by_rows)}", str(KERNELS / "amd.cpp")]
        subprocess.run([*toolchain.clang_command(), *flags, *source, "-o", str(relocatable)], check=True)
        subprocess.run([*toolchain.linker_command(), "-shared", str(relocatable), "-o", str(linked)], check=True)
        return linked.read_bytes()


def build_with_ptxc(arch: str, by_rows: bool, api: str, frontend: str) -> bytes:
    defines = [f"B_BY_ROWS={int(by_rows)}", f"WMMA={int(api == 'wmma')}"]
    return ptxc.compile_file(KERNELS / "nvidia.cu", arch=arch, frontend=frontend, defines=defines).hsaco


def measure(hsaco: bytes, arch: str, by_rows: bool, depth: int) -> Profile:
    random = np.random.default_rng(0)
    a, b = (random.integers(-4, 5, shape).astype(np.float16) for shape in ((SIZE, depth), (depth, SIZE)))
    device = SimDevice(arch, profile=True)
    c = device.to_device(np.zeros((SIZE, SIZE), np.float32))
    factors = device.to_device(a), device.to_device(b if by_rows else b.T.copy())
    grid = SIZE // TILE, SIZE // TILE
    device.load(hsaco).kernel("gemm").launch(grid, THREADS, [*factors, c, np.uint32(SIZE), np.uint32(depth)])
    if not np.array_equal(c.numpy(), a.astype(np.float32) @ b.astype(np.float32)):
        raise click.ClickException(f"a GEMM gave a wrong result on {arch}")
    assert device.profile is not None
    return device.profile


@click.command(help=__doc__)
@click.option("--arch", "archs", multiple=True, default=("gfx1200", "gfx1100", "gfx942"))
@click.option("--frontend", type=click.Choice(["clang", "nvcc"]), default="clang", help="What makes the PTX.")
@click.option("--depth", type=click.IntRange(32), default=1024, help="K, a multiple of 32.")
def main(archs: tuple[str, ...], frontend: str, depth: int) -> None:
    if depth % 32:
        raise click.BadParameter("it must be a multiple of 32", param_hint="--depth")
    click.echo("| Target | B | Source | ptxc | Written for AMD | Ratio | Matrix instructions |\n" + "|---" * 7 + "|")
    worst = 0.0
    for arch, by_rows in itertools.product(archs, (False, True)):
        peer = measure(build_for_amd(arch, by_rows), arch, by_rows, depth)
        for api in ("mma", "wmma"):
            ours = measure(build_with_ptxc(arch, by_rows, api, frontend), arch, by_rows, depth)
            ratio = ours.instructions / peer.instructions
            worst = max(worst, ratio if arch == TARGET_ARCH else 0)
            counts = f"{ours.instructions:,} | {peer.instructions:,} | {ratio:.2f}"
            products = f"{ours.by_class['matrix']:,} and {peer.by_class['matrix']:,}"
            click.echo(f"| {arch} | {'row' if by_rows else 'column'}-major | `{api}` | {counts} | {products} |")
    if worst > TARGET_RATIO:
        raise click.ClickException(
            f"{worst:.2f} times AMD's instructions on {TARGET_ARCH}; the limit is {TARGET_RATIO}"
        )


if __name__ == "__main__":
    main()
