"""What reaches the driver for each kind of argument, and what is stopped before it."""

import ctypes
import struct

import ml_dtypes
import numpy as np
import pytest
from support.runtime_kernels import NoteTaker, described_kernel

import ptxc


class Pair(ctypes.Structure):
    _fields_ = (("first", ctypes.c_int32), ("second", ctypes.c_float))


def packed(kind, size, value):
    kernel = described_kernel((kind, size))
    kernel.launch(1, 1, [value])
    return kernel.module.device.backend.launches[0]["arguments"]


@pytest.mark.parametrize(
    ("kind", "size", "value", "expected"),
    [
        ("u32", 4, 2**32 - 1, b"\xff" * 4),
        ("u32", 4, -1, b"\xff" * 4),  # PTX's spelling of `int`
        ("s32", 4, -(2**31), struct.pack("<i", -(2**31))),
        ("u32", 4, np.int64(5), struct.pack("<I", 5)),
        ("u64", 8, np.int32(-2), struct.pack("<q", -2)),
        ("u8", 1, True, b"\1"),
        ("bool", 1, np.True_, b"\1"),
        ("f32", 4, 2, struct.pack("<f", 2)),
        ("f32", 4, 0.1, struct.pack("<f", 0.1)),
        ("f32", 4, np.float64(0.5), struct.pack("<f", 0.5)),
        ("f32", 4, float("-inf"), struct.pack("<f", float("-inf"))),
        ("f32", 4, np.array(1.5, ">f4"), struct.pack("<f", 1.5)),
        ("f32", 4, np.uint32(0x7FC12345).view(np.float32), struct.pack("<I", 0x7FC12345)),
        ("f64", 8, np.float32(0.5), struct.pack("<d", 0.5)),
        ("f16", 2, 1.0, b"\x00\x3c"),
        ("bf16", 2, 1.0, b"\x80\x3f"),
        ("pointer", 8, None, bytes(8)),
        ("pointer", 8, 0x1234, struct.pack("<Q", 0x1234)),
        ("b32", 4, np.float32(2), struct.pack("<f", 2)),
        ("b32", 4, np.int32(2), struct.pack("<i", 2)),
        ("b32", 4, 0, bytes(4)),
        ("b64", 8, 0.0, bytes(8)),
        ("b8", 1, -3, b"\xfd"),
        ("b16", 2, ml_dtypes.bfloat16(1), b"\x80\x3f"),
        ("bytes", 2, np.float16(1), b"\x00\x3c"),
        ("bytes", 8, np.complex64(1 + 2j), struct.pack("<ff", 1, 2)),
        ("bytes", 8, Pair(1, 2), struct.pack("<if", 1, 2)),
        ("bytes", 8, np.array((1, 2), "i4,f4"), struct.pack("<if", 1, 2)),
        ("bytes", 8, np.array((1, 2), ">i4,>f4"), struct.pack("<if", 1, 2)),
        ("bytes", 3, bytearray(b"abc"), b"abc"),
        ("f32", 4, b"abcd", b"abcd"),
    ],
)
def test_accepted(kind, size, value, expected):
    assert packed(kind, size, value) == expected


@pytest.mark.parametrize(
    ("kind", "size", "value", "message"),
    [
        ("u32", 4, 2**32, "out of range"),
        ("u32", 4, -(2**31) - 1, "out of range"),
        ("s32", 4, 2**31, "out of range"),
        pytest.param("u64", 8, 10**5000, "out of range", id="enormous"),
        ("bool", 1, 2, "out of range"),
        ("pointer", 8, -1, "out of range"),
        ("u32", 4, 2.0, "expected an integer"),
        ("u32", 4, np.float32(2), "expected an integer"),
        ("pointer", 8, 1.5, "expected a device array"),
        ("f32", 4, 1e39, "too large"),
        ("f16", 2, 70000, "too large"),
        pytest.param("f64", 8, 10**400, "too large", id="beyond-double"),
        ("f32", 4, 1j, "expected a real number"),
        ("f32", 4, "2.0", "not str"),
        ("f32", 4, None, "not a pointer"),
        ("b32", 4, 2, r"could be misread: pass np.int32\(...\) or np.float32"),
        ("b32", 4, 2.0, "could be misread"),
        ("b32", 4, -0.0, "could be misread"),
        ("b64", 8, 1, "could be misread"),
        ("b32", 4, np.float64(2), "expected 4 bytes, but a float64 has 8"),
        ("bytes", 12, 0, "is a struct"),
        ("bytes", 12, bytes(16), "expected 12 bytes, not 16"),
        ("u64", 8, np.zeros(3), "host's memory"),
        ("u64", 8, [1, 2], "not list"),
    ],
)
def test_refused(kind, size, value, message):
    with pytest.raises(ptxc.UsageError, match=rf"argument 1 of `k` \(p0: .*{message}"):
        packed(kind, size, value)


def test_padding_is_zero_and_an_array_is_its_address():
    kernel = described_kernel(("u8", 1), ("u64", 8), ("bytes", 8))
    array = kernel.module.device.empty((4, 2), np.float32)
    kernel.launch(1, 1, (9, array, array[3:]))
    expected = struct.pack("<B7xQQ", 9, array.address, array.address + 24)
    assert kernel.module.device.backend.launches[0]["arguments"] == expected


@pytest.mark.parametrize(("kind", "size"), [("u32", 4), ("f64", 8), ("s32", 4), ("bytes", 16)])
def test_an_array_is_not_a_number(kind, size):
    kernel = described_kernel((kind, size))
    with pytest.raises(ptxc.UsageError, match="not a pointer"):
        kernel.launch(1, 1, [kernel.module.device.empty(1, np.uint8)])


def test_wrong_count_shows_the_signature():
    with pytest.raises(ptxc.UsageError, match=r"`k` takes 2 arguments \(u32, 12 bytes\), not 1"):
        described_kernel(("u32", 4), ("bytes", 12)).launch(1, 1, [1])


def test_arguments_must_be_a_list():
    with pytest.raises(ptxc.UsageError, match="a list or a tuple, not bytes"):
        described_kernel(("u8", 1)).launch(1, 1, b"a")


def test_a_freed_array_and_its_slices_are_refused():
    kernel = described_kernel(("u64", 8))
    array = kernel.module.device.empty(8, np.uint8)
    part = array[2:]
    array.free()
    with pytest.raises(ptxc.UsageError, match="has been freed"):
        kernel.launch(1, 1, [part])


def test_an_array_of_another_gpu_is_refused_but_one_gpu_may_be_opened_twice():
    kernel = described_kernel(("u64", 8))
    kernel.launch(1, 1, [ptxc.Device(NoteTaker()).empty(1, np.uint8)])
    with pytest.raises(ptxc.UsageError, match="in hip:1's memory"):
        kernel.launch(1, 1, [ptxc.Device(NoteTaker(id="hip:1")).empty(1, np.uint8)])
