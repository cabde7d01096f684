"""Products amid loops, branches, early exits and partial warps: where a change of layout could go wrong."""

import numpy as np
import pytest
from support.matrix_programs import REGISTERS, Program
from support.ptx import examples

import ptxc

BLOCKS = (64, 128, 96, 80, 64, 40, 128)


def check(seed, arch):
    program = Program(seed, BLOCKS[seed % len(BLOCKS)])
    sizes = ({}, {"max_block": 256}, {"block": program.threads})[seed % 3]
    device = ptxc.open_device(f"sim:{arch}")
    kernel = device.load(ptxc.compile(program.text(), arch=arch, lang="ptx", **sizes)).kernel("k")
    records = np.random.default_rng(seed).integers(-(2**31), 2**31, (program.threads, len(REGISTERS)), np.int32)
    for count in (3, seed % 3):
        result = device.to_device(records)
        kernel.launch(1, program.threads, [result, np.uint32(count)])
        np.testing.assert_array_equal(result.numpy(), program.expected(records, count), f"seed {seed}")


@pytest.mark.parametrize("arch", ["gfx1200", "gfx942"])
def test_random_programs(arch):
    for seed in range(examples(12)):
        check(seed, arch)


@pytest.mark.sweep
@pytest.mark.parametrize("arch", ["gfx1200", "gfx1100", "gfx1030", "gfx90a", "gfx942", "gfx950"])
def test_many_random_programs(arch):
    for seed in range(100, 100 + examples(100)):
        check(seed, arch)
