"""Compares the expressions of tests/sim/kernels/expressions.cpp on a simulator with the same on this CPU."""

import ctypes
import functools
import re
import sys

import numpy as np
import pytest
from support.clang_kernels import KERNELS, build_for_host
from support.float_samples import differences, samples

needs_elf_host = pytest.mark.skipif(sys.platform != "linux", reason="the host's results come from an ELF library")

SOURCE = "expressions.cpp"
_CASE = re.compile(r"^CASE\((\w+), (\w+), (\w+),", re.MULTILINE)
CASES = {name: types for name, *types in _CASE.findall((KERNELS / SOURCE).read_text())}


def layout(name):
    """The NumPy type and the length of a type such as `f16x2`."""
    kind, width, length = re.fullmatch(r"([uif])(\d+)(?:x(\d+))?", name).groups()
    return np.dtype(f"{kind}{int(width) // 8}"), int(length or 1)


@functools.cache
def host_case(name, count):
    result, operand = CASES[name]
    (in_type, in_length), (out_type, out_length) = layout(operand), layout(result)
    inputs, expected = samples(in_type, (3, count, in_length)), np.zeros((count, out_length), out_type)
    build_for_host(SOURCE)[name](ctypes.c_void_p(expected.ctypes.data), ctypes.c_void_p(inputs.ctypes.data), count)
    return inputs, expected


def wrong_cases(loaded, names=CASES, *, uniform=False, count=1000):
    wrong = []
    for name in names:
        inputs, expected = host_case(name, count)
        actual = np.zeros_like(expected)
        grid, block = (count, 1) if uniform else (-(-count // 96), 96)
        loaded.run(f"{name}_uniform" if uniform else name, grid, block, actual, inputs.copy(), count)
        for row in np.flatnonzero(differences(actual, expected).any(axis=1))[:1]:
            wrong.append(f"{name}{inputs[:, row].tolist()} gave {actual[row]}, not {expected[row]}")
    return wrong
