"""The simulator's speed on one core, and its memory as the grid grows.

Every lane of these kernels is active, so thread-instructions are the profile's instructions (without waits and no-ops)
times the wave size. Time is the CPU time of the launch. Each result is checked against NumPy.

    python benchmarks/simulator.py [--arch gfx1200]... [--threads N]
"""

from __future__ import annotations

import math
import time
import tracemalloc
from collections.abc import Callable
from typing import Any, NamedTuple

import click
import numpy as np
from numpy.typing import NDArray

import ptxc
from ptxc.runtime.simulated import SimDevice

TARGET_RATE = 100e6
MOST_MEMORY_GROWTH = 1.1
BLOCK, DEPTH = 256, 64

SOURCE = """
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define KERNEL extern "C" __global__ void

KERNEL saxpy(float *out, const float *in) { out[INDEX] = 2.0f * in[INDEX] + out[INDEX]; }

KERNEL hash(float *out, const float *in) {
    unsigned state = in[INDEX];
    for (int round = 0; round < 32; round++) state = (state ^ state >> 15) * 0x2c1b3c6du + round;
    out[INDEX] = state >> 8;
}

KERNEL warp_sum(float *out, const float *in) {
    float sum = in[INDEX];
    for (int step = 16; step; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    out[INDEX] = sum;
}

// Each block makes one 16x16 tile of A * B, where A is 16 x DEPTH and B is DEPTH x (16 * gridDim.x).
KERNEL tiled_gemm(float *out, const float *in) {
    __shared__ float a[16][16], b[16][16];
    unsigned row = threadIdx.x / 16, column = threadIdx.x % 16;
    float sum = 0;
    for (int k = 0; k < DEPTH; k += 16) {
        a[row][column] = in[row * DEPTH + k + column];
        b[row][column] = in[(k + row) * 16 * gridDim.x + 16 * blockIdx.x + column];
        __syncthreads();
        for (int n = 0; n < 16; n++) sum += a[row][n] * b[n][column];
        __syncthreads();
    }
    out[row * 16 * gridDim.x + 16 * blockIdx.x + column] = sum;
}
""".replace("DEPTH", str(DEPTH))

Floats = NDArray[np.float32]


def hashed(values: Floats, threads: int) -> NDArray[Any]:
    state = values[:threads].astype(np.uint32)
    for step in range(32):
        state = (state ^ state >> 15) * np.uint32(0x2C1B3C6D) + np.uint32(step)
    return state >> 8


REFERENCES: dict[str, Callable[[Floats, int], NDArray[Any]]] = {
    "saxpy": lambda values, threads: 2 * values[:threads],
    "hash": hashed,
    "warp_sum": lambda values, threads: values[:threads].reshape(-1, 32).sum(axis=1).repeat(32),
    "tiled_gemm": lambda values, threads: (values[: 16 * DEPTH].reshape(16, DEPTH) @ values.reshape(DEPTH, -1)).reshape(
        -1
    ),
}


class Measurement(NamedTuple):
    thread_instructions: int
    seconds: float
    peak_bytes: int  # beyond the kernel's buffers; zero unless traced


def measure(code: ptxc.CodeObject, name: str, threads: int, *, trace_memory: bool = False) -> Measurement:
    device = SimDevice(code.arch, profile=True)
    kernel = device.load(code).kernel(name)
    values = np.random.default_rng(0).integers(16, size=threads * DEPTH // 16).astype(np.float32)
    out, source = device.to_device(np.zeros(threads, np.float32)), device.to_device(values)
    if trace_memory:
        tracemalloc.start()
    start = time.process_time()
    kernel.launch(threads // BLOCK, BLOCK, [out, source])
    seconds = time.process_time() - start
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_array_equal(out.numpy(), REFERENCES[name](values, threads))
    assert device.profile is not None
    return Measurement(device.profile.instructions * device.profile.wave_size, seconds, peak)


@click.command(help="Exits with 1 if the simulator is too slow, or its memory grows with the grid.")
@click.option("--arch", "architectures", multiple=True, default=("gfx1200", "gfx942"), show_default=True)
@click.option("--threads", type=click.IntRange(min=1 << 20), default=1 << 21, show_default=True)
def main(architectures: tuple[str, ...], threads: int) -> None:
    threads -= threads % (16 * BLOCK)
    slowest, most_growth = math.inf, 0.0
    print(f"{'':22}{'M thread-instructions/s':>24}{'4 blocks, ms':>15}{'MiB, grid / 16':>16}{'MiB, whole grid':>17}")
    for arch in architectures:
        code = ptxc.compile(SOURCE, arch=arch, lang="cuda", frontend="clang")
        for name in REFERENCES:
            timed, single = measure(code, name, threads), measure(code, name, 4 * BLOCK)
            small, large = (measure(code, name, n, trace_memory=True).peak_bytes for n in (threads // 16, threads))
            rate = timed.thread_instructions / timed.seconds
            slowest, most_growth = min(slowest, rate), max(most_growth, large / small)
            print(
                f"{arch:10}{name:12}{rate / 1e6:24.0f}{single.seconds * 1e3:15.1f}"
                f"{small / 2**20:16.1f}{large / 2**20:17.1f}"
            )
    if slowest < TARGET_RATE or most_growth > MOST_MEMORY_GROWTH:
        raise click.ClickException(f"slowest: {slowest / 1e6:.0f} M/s; memory grew {most_growth:.2f} times")


if __name__ == "__main__":
    main()
