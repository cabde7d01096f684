"""The float formats of 16 bits and fewer give what an NVIDIA GPU recorded, on the device and on the host."""

import functools
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support.cuda_sources import program

from ptxc.cuda import INCLUDE_FOLDER

SOURCE = Path(__file__).with_name("recorded") / "narrow_floats.cu"
RECORDED = SOURCE.with_suffix(".txt").read_text().splitlines()
SAMPLES = RECORDED[1::2]
WHOLE = RECORDED[::2]
TORCH_MACROS = ["-D__CUDA_NO_HALF_OPERATORS__", "-D__CUDA_NO_HALF_CONVERSIONS__", "-D__CUDA_NO_BFLOAT16_CONVERSIONS__"]


def group_of(line):
    return line.split()[0]


@functools.cache
def compiled(arch):
    return program(SOURCE.read_text(), arch=arch)


def check_on_device(line, arch):
    group, count, step, *expected = line.split()
    out = np.zeros((int(count), len(expected)), np.uint64)
    (results,) = compiled(arch).run(f"{group}_kernel", out, int(step), grid=int(count) // 256, block=256)
    digests = out[0]
    for row in results:
        mixed = (digests ^ row) * np.uint64(0x9E3779B97F4A7C15)
        digests = mixed ^ mixed >> np.uint64(32)
    assert [f"{digest:x}" for digest in digests.astype(np.uint32)] == expected


@pytest.mark.parametrize("line", SAMPLES, ids=group_of)
def test_a_sample_on_the_device(line):
    check_on_device(line, "gfx1200")


@pytest.mark.sweep
@pytest.mark.parametrize("arch", ["gfx1200", "gfx942"])
@pytest.mark.parametrize("line", WHOLE, ids=group_of)
def test_every_case_on_the_device(line, arch):
    check_on_device(line, arch)


def test_every_case_on_the_host(tmp_path):
    flags = ["-std=c++17", "-O1", "-Wall", "-Wextra", "-Werror", f"-I{INCLUDE_FOLDER}"]
    subprocess.run(["g++", *flags, "-x", "c++", SOURCE, "-o", tmp_path / "program"], check=True)
    assert subprocess.check_output(tmp_path / "program", text=True).splitlines() == RECORDED


@pytest.mark.parametrize("compiler", [["gcc", "-x", "c"], ["g++", "-x", "c++", "-std=c++11", *TORCH_MACROS]])
def test_a_host_compiler_reads_each_header_alone(compiler):
    for header in ("vector_types.h", "cuComplex.h", "cuda_fp16.h", "cuda_fp4.h"):
        flags = ["-Wall", "-Wextra", "-Werror", "-fsyntax-only", f"-I{INCLUDE_FOLDER}", "-"]
        subprocess.run([*compiler, *flags], input=f"#include <{header}>\n", text=True, check=True)
