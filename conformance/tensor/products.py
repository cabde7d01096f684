"""Whole matrix products on tensor cores: one through `wmma`, and one with `mma`, `ldmatrix` and `cp.async`."""

import numpy as np

from ptxc.conformance.kernels import close, kernel, sum_error, wide
from ptxc.conformance.operands import Dice


def cases():
    dice = Dice("products")
    a, b = dice.uniform((90, 136), -1, 1, np.float16), dice.uniform((136, 72), -1, 1, np.float16)
    yield kernel("hgemm_pipelined", (2, 2), 128, a, b, product(a, b, 0), 90, 72, 136)
    (a, b), c = dice.uniform((2, 48, 48), -1, 1, np.float16), dice.uniform((48, 48), -1, 1)
    yield kernel("wmma_f16_f32_row_col", 3, 128, a, b.T, c, product(a, b, c), 48, 48, 48)


def product(a, b, c):
    a, b = wide(a, b)
    return close(a @ b + c, 0, sum_error(abs(a) @ abs(b) + abs(c)))
