"""WMMA and MFMA, in code that clang built."""

import ml_dtypes
import numpy as np
import pytest
from support.clang_kernels import Loaded

from ptxc.targets import find_target

_BOTH = "f16_16x16 bf16_16x16"
_CDNA = f"{_BOTH} f32_16x4 f64_16x4 f16_32x8"
TILES = {
    "gfx1100": f"{_BOTH} i8_16x16 half_16x16",
    "gfx1200": f"{_BOTH} i8_16x16 half_16x16 fp8_16x16",
    "gfx908": "f16_16x16 bf16_16x8 f32_16x4 f16_32x8 i8_16x16",
    "gfx90a": f"{_CDNA} i8_16x16",
    "gfx942": f"{_CDNA} i8_16x32 fp8_16x32 f32_16x8",
    "gfx950": f"{_CDNA} i8_16x32 fp8_16x32 f16_16x32",
}
TYPES = {
    "f16": (np.float16, np.float32),
    "half": (np.float16, np.float16),
    "bf16": (ml_dtypes.bfloat16, np.float32),
    "f32": (np.float32, np.float32),
    "f64": (np.float64, np.float64),
    "i8": (np.int8, np.int32),
    "fp8": (ml_dtypes.float8_e4m3fn, np.float32),
}


@pytest.mark.parametrize(("arch", "name"), [(arch, name) for arch, names in TILES.items() for name in names.split()])
def test_tile(arch, name):
    kind, shape = name.split("_")
    size, depth = map(int, shape.split("x"))
    input_type, result_type = TYPES[kind]
    if (arch, kind) == ("gfx942", "fp8"):
        input_type = ml_dtypes.float8_e4m3fnuz
    random = np.random.default_rng(0)
    a, b = random.integers(-7, 8, (2, size, depth))  # small integers, so that every format is exact
    c = random.integers(-99, 99, (3, size, size))
    d = c.astype(result_type)
    threads = 3 * find_target(arch).wave_size
    Loaded("matrix.cpp", arch).run(name, 1, threads, d, a.astype(input_type), b.astype(input_type))
    np.testing.assert_array_equal(d, a @ b.T + c)


def test_rdna3_gives_nan_where_the_halves_of_a_wave_disagree():
    a, d = np.ones((2, 16, 16), np.float16), np.zeros((16, 16), np.float32)
    a[1, 5, 0] = 2
    Loaded("matrix.cpp", "gfx1100").run("unequal_halves", 1, 32, d, a, a[0])
    np.testing.assert_array_equal(d[:, 0], np.where(np.arange(16) == 5, np.nan, 16))
