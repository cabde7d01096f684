"""Vectors, dense and sparse matrices, stencils and the Fourier transform."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ptxc import Output
from ptxc.conformance.kernels import close, exact, kernel, sum_error, wide
from ptxc.conformance.operands import Dice
from ptxc.conformance.probes import unwritten


def cases():
    for case in (saxpy, sgemm_tiled, sgemm_register_blocked, gemv_int4, spmv_csr, transpose, rotate_in_place):
        yield case(Dice(case.__name__))
    for case in (stencil_1d, stencil_3d, conv2d_constant, fft_radix2):
        yield case(Dice(case.__name__))


def saxpy(dice):
    x, y = dice.uniform((2, 3001), -2, 2)
    product = 1.75 * x.astype(float)
    updated = Output(y, reference=product + y, atol=2e-7 * (abs(product) + abs(y)))
    return kernel("saxpy", 4, 256, x.size, 1.75, x, updated)


def sgemm_tiled(dice):
    a, b = dice.uniform((37, 53), -1, 1), dice.uniform((53, 45), -1, 1)
    c = close(np.matmul(*wide(a, b)), 0, sum_error(abs(a) @ abs(b)))
    return kernel("sgemm_tiled", (3, 3), (16, 16), a, b, c, 37, 45, 53)


def sgemm_register_blocked(dice):
    a, b, c = (dice.uniform(shape, -1, 1) for shape in ((75, 44), (44, 84), (75, 84)))
    reference = 0.75 * np.matmul(*wide(a, b)) - 1.5 * c.astype(float)
    updated = Output(c, reference=reference, atol=sum_error(abs(a) @ abs(b) + abs(c)))
    return kernel("sgemm_register_blocked", (2, 2), 128, 75, 84, 44, 0.75, a, b, -1.5, updated)


def gemv_int4(dice):
    rows, groups = 22, 41
    scale, offset = (dice.uniform((rows, groups, 1), low, low + 0.1, np.float16) for low in (0.01, -0.5))
    packed, x = dice.array((rows, groups, 16), np.uint8), dice.uniform((groups, 32), -1, 1)
    nibbles = np.stack([packed & 15, packed >> 4], axis=-1).reshape(rows, groups, 32)
    scaled = scale.astype(float) * nibbles
    reference, magnitude = ((scaled + offset) * x).sum((1, 2)), ((scaled - offset) * abs(x)).sum((1, 2))
    stored = np.concatenate([scale.view(np.uint8), offset.view(np.uint8), packed], axis=-1)
    return kernel("gemv_int4", 6, (32, 4), stored, x, close(reference, 0, sum_error(magnitude) / 8), rows, groups)


def spmv_csr(dice):
    lengths = dice.integers(123, 0, 48)
    starts = np.concatenate([[0], lengths.cumsum()]).astype(np.int32)
    count = int(starts[-1])
    columns, values, x = dice.integers(count, 0, 199), dice.uniform(count, -1, 1), dice.uniform(200, -1, 1)
    terms, row_of = values.astype(float) * x[columns], np.repeat(np.arange(123), lengths)
    y = close(np.bincount(row_of, terms, 123), 0, sum_error(np.bincount(row_of, abs(terms), 123)))
    return kernel("spmv_csr", 8, 128, 123, starts, columns, values, x, y)


def transpose(dice):
    matrix = dice.uniform((45, 70), -9, 9)
    return kernel("transpose", (3, 2), (32, 8), exact(matrix.T), matrix, 70, 45)


def rotate_in_place(dice):
    matrix = dice.uniform((51, 51), -9, 9)
    return kernel("rotate_in_place", (2, 4), (16, 8), Output(matrix, reference=np.rot90(matrix, -1)), 51)


def stencil_1d(dice):
    x = dice.integers(1500, -(10**8), 10**8)
    return kernel("stencil_1d", 8, 192, x, exact(sliding_window_view(np.pad(x, 7), 15).sum(1), np.int32), x.size)


def stencil_3d(dice):
    field = dice.uniform((11, 19, 27), -1, 1)
    inner, precise = (slice(1, -1),) * 3, field.astype(float)
    neighbours = sum(np.roll(precise, step, axis) for step in (-1, 1) for axis in range(3))
    initial = unwritten(field.shape, np.float32)
    reference = initial.astype(float)
    reference[inner] = (0.25 * precise + 0.125 * neighbours)[inner]
    result = Output(initial, reference=reference, atol=5e-7)
    return kernel("stencil_3d", (2, 3), (16, 8), field, result, 27, 19, 11, 0.25, 0.125)


def conv2d_constant(dice):
    image, weights = dice.uniform((39, 45), -1, 1), dice.uniform((5, 5), -1, 1)
    terms = sliding_window_view(np.pad(image.astype(float), 2), (5, 5)) * weights
    result = close(terms.sum((2, 3)), 0, sum_error(abs(terms).sum((2, 3))))
    return kernel("conv2d_constant", (3, 3), (16, 16), image, result, 45, 39, variables={"c_weights": weights})


def fft_radix2(dice):
    signals = dice.uniform((5, 256, 2), -1, 1)
    spectrum = np.fft.fft(signals.astype(float).view(complex)[..., 0])
    typical = np.sqrt(np.mean(abs(spectrum) ** 2))
    return kernel("fft_radix2", 5, 128, Output(signals, reference=spectrum.view(float), atol=1e-6 * typical))
