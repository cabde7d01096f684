"""Launch shapes are checked before a driver sees them."""

import numpy as np
import pytest
from support.runtime_kernels import NoteTaker, described_kernel

import ptxc


def launches(kernel):
    return kernel.module.device.backend.launches


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (7, (7, 1, 1)),
        ((2, 3), (2, 3, 1)),
        ([2, 3, 4], (2, 3, 4)),
        (np.int64(5), (5, 1, 1)),
        (np.array([2, 2]), (2, 2, 1)),
    ],
)
def test_shapes_are_padded_to_three_dimensions(given, expected):
    kernel = described_kernel()
    kernel.launch(given, given)
    assert launches(kernel)[0]["grid"] == launches(kernel)[0]["block"] == expected


@pytest.mark.parametrize(
    ("grid", "block", "facts", "shared_bytes", "message"),
    [
        (0, 1, {}, 0, "grid must be at least 1"),
        (1, (4, -1), {}, 0, "block must be at least 1"),
        (4.0, 1, {}, 0, "grid is an int or a tuple"),
        (True, 1, {}, 0, "grid is an int or a tuple"),
        ((), 1, {}, 0, "grid is an int or a tuple"),
        (1, (1, 1, 1, 1), {}, 0, "block is an int or a tuple"),
        (1, (32, 33), {}, 0, "at most 1024 threads"),
        (1, 257, {"max_block": 256}, 0, "compiled for blocks of at most 256"),
        (1, (8, 8), {"required_block": (64, 1, 1)}, 0, r"exactly \(64, 1, 1\)"),
        (2**31, 1, {}, 0, "2,147,483,647 blocks in x"),
        ((1, 65536), 1, {}, 0, "65,535 blocks in y"),
        ((1, 1, 65536), 1, {}, 0, "65,535 blocks in z"),
        (2**22, 1024, {}, 0, "at most 4,294,967,295 threads in x"),
        (
            1,
            1,
            {"shared_bytes": 60000},
            5537,
            r"65537 bytes .*\(60000 static and 5537 dynamic\), but gfx1200 has 65536",
        ),
        (1, 1, {}, -1, "shared_bytes is a number of bytes"),
        (1, 1, {}, 1.5, "shared_bytes is a number of bytes"),
    ],
)
def test_refused(grid, block, facts, shared_bytes, message):
    kernel = described_kernel(**facts)
    with pytest.raises(ptxc.UsageError, match=message):
        kernel.launch(grid, block, shared_bytes=shared_bytes)
    assert launches(kernel) == []


def test_the_limits_themselves_are_allowed():
    kernel = described_kernel(shared_bytes=60000)
    kernel.launch((2**22 - 1, 65535, 65535), 1024, shared_bytes=5536)
    assert launches(kernel)[0]["shared"] == 5536


def test_nvidia_has_no_limit_on_a_grids_threads():
    kernel = described_kernel(device=ptxc.Device(NoteTaker(max_grid_threads=None)))
    kernel.launch(2**31 - 1, 1024)
    assert len(launches(kernel)) == 1


def test_the_notations_of_numba_and_cupy():
    kernel = described_kernel(("u8", 1))
    stream = kernel.module.device.stream()
    kernel[2, 3](7)
    kernel[2, 3, stream, 16](7)
    kernel((2,), (3,), (7,), shared_bytes=16, stream=stream)
    plain = {"grid": (2, 1, 1), "block": (3, 1, 1), "arguments": b"\7", "shared": 0, "stream": 0}
    assert launches(kernel) == [plain, *[{**plain, "shared": 16, "stream": stream.handle}] * 2]


@pytest.mark.parametrize(("configuration", "message"), [(4, r"kernel\[grid, block\]"), ((1, 1, 4096), "is the stream")])
def test_a_wrong_bracket_is_explained(configuration, message):
    with pytest.raises(ptxc.UsageError, match=message):
        described_kernel()[configuration]
