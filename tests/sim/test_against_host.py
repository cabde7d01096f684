"""The same C++ expressions, built by clang for each GPU generation and for this CPU, give the same bits."""

import ctypes
import functools
import re
import sys

import numpy as np
import pytest
from support.clang_kernels import GENERATIONS, KERNELS, Loaded, build_for_host
from support.float_samples import differences, samples

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the host's results come from an ELF library")

SOURCE = "expressions.cpp"
CASES = re.findall(r"^CASE\((\w+), (\w+), (\w+),", (KERNELS / SOURCE).read_text(), re.MULTILINE)


def layout(name):
    """The NumPy type and the length of a type such as `f16x2`."""
    kind, width, length = re.fullmatch(r"([uif])(\d+)(?:x(\d+))?", name).groups()
    return np.dtype(f"{kind}{int(width) // 8}"), int(length or 1)


@functools.cache
def host_case(name, result, operand, count):
    (in_type, in_length), (out_type, out_length) = layout(operand), layout(result)
    inputs, expected = samples(in_type, (3, count, in_length)), np.zeros((count, out_length), out_type)
    build_for_host(SOURCE)[name](ctypes.c_void_p(expected.ctypes.data), ctypes.c_void_p(inputs.ctypes.data), count)
    return inputs, expected


def wrong_cases(loaded, *, uniform, count):
    wrong = []
    for name, result, operand in CASES:
        inputs, expected = host_case(name, result, operand, count)
        actual = np.zeros_like(expected)
        grid, block = (count, 1) if uniform else (-(-count // 96), 96)
        loaded.run(name, grid, block, actual, inputs.copy(), count, int(uniform))
        for row in np.flatnonzero(differences(actual, expected).any(axis=1))[:1]:
            wrong.append(f"{name}{inputs[:, row].tolist()} gave {actual[row]}, not {expected[row]}")
    return wrong


@pytest.mark.parametrize("arch", GENERATIONS)
@pytest.mark.parametrize("uniform", [False, True], ids=["vector", "scalar"])
def test_expressions(arch, uniform):
    assert len(CASES) > 70
    assert wrong_cases(Loaded(SOURCE, arch), uniform=uniform, count=200 if uniform else 1000) == []


@pytest.mark.sweep
@pytest.mark.parametrize("arch", GENERATIONS)
@pytest.mark.parametrize("flags", ["-O0", "-O1", "-Os", "-mwavefrontsize64", "-mcode-object-version=4"])
def test_expressions_built_otherwise(arch, flags):
    loaded = Loaded(SOURCE, arch, flags)
    assert wrong_cases(loaded, uniform=False, count=20_000) + wrong_cases(loaded, uniform=True, count=2000) == []
