"""The words that `ptxc run` takes as arguments."""

import ml_dtypes
import numpy as np
import pytest

import ptxc
from ptxc.cli.run_arguments import parse_argument


def value_of(word, position=1):
    return parse_argument(word, position).value


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("12", 12),
        ("010", 10),
        ("-0x10", -16),
        ("2.5e1", 25.0),
        ("-inf", float("-inf")),
        ("true", True),
        ("null", None),
        ("f32:2", np.float32(2)),
        ("uint8:255", np.uint8(255)),
        ("bf16:1.5", ml_dtypes.bfloat16(1.5)),
        ("hex:01ff", b"\x01\xff"),
        ("n=3", 3),
    ],
)
def test_values(word, expected):
    assert (type(value_of(word)), value_of(word)) == (type(expected), expected)


@pytest.mark.parametrize(
    ("word", "dtype", "expected"),
    [
        ("zeros:f32:2", "float32", [0, 0]),
        ("ones:i8:2x1", "int8", [[1], [1]]),
        ("full:f16:2:0.5", "float16", [0.5, 0.5]),
        ("range:u8:2,2", "uint8", [[0, 1], [2, 3]]),
        ("range:s32:3:1:-2", "int32", [1, -1, -3]),
        ("range:u64:2:0xfffffffffffffffe", "uint64", [2**64 - 2, 2**64 - 1]),
        ("range:f64:3:1:0.25", "float64", [1, 1.25, 1.5]),
        ("list:i16:3,-4", "int16", [3, -4]),
        ("list:bool:true,0", "bool", [True, False]),
        ("zeros:f32:0", "float32", []),
    ],
)
def test_buffers(word, dtype, expected):
    assert (value_of(word).dtype.name, value_of(word).tolist()) == (dtype, expected)


def test_random_buffers_repeat_but_differ_by_position_or_seed():
    first = value_of("random:f32:64", 1)
    assert 0 <= first.min() < first.max() <= 1
    assert first.tolist() == value_of("random:f32:64", 1).tolist() == value_of("random:f32:64:1", 2).tolist()
    assert first.tolist() != value_of("random:f32:64", 2).tolist()
    assert set(value_of("random:i8:2000").tolist()) == set(range(100))


def test_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("x.npy", np.arange(3))
    np.save("record.npy", np.array((1, 2.0), "i4,f4"))
    np.save("objects.npy", np.array([None]))
    (tmp_path / "short.npy").write_bytes((tmp_path / "x.npy").read_bytes()[:-1])
    (tmp_path / "empty.npy").touch()
    assert parse_argument("y=x.npy", 1).label == "y"
    assert parse_argument("x.npy", 1).is_buffer
    assert not parse_argument("record.npy", 1).is_buffer
    for name in ("objects.npy", "short.npy", "empty.npy"):
        with pytest.raises(ptxc.Error, match=f"`{name}`: this is not a .npy file"):
            value_of(name)


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("banana", "expected a number"),
        ("", "expected a number"),
        ("missing.npy", "No such file"),
        ("zeros:1024", "expected zeros:TYPE:SHAPE"),
        ("full:f32:4", "expected full:TYPE:SHAPE:VALUE"),
        ("zeros:float:4", "`float` is not a type"),
        ("zeros:f32:-4", "not a size"),
        ("zeros:f32:99999999999999999x99999999", "not enough memory"),
        ("noise:f32:4", "or one of zeros"),
        ("u8:256", "from 0 to 255"),
        ("i32:1.5", "holds the integers"),
        ("f16:1e9", "too large"),
        ("range:u8:300", "not 299"),
        ("range:i32:3:0:0.5", "holds the integers"),
        ("range:f16:3:0:1e9", "too large"),
        ("random:f32:4:-1", "a seed is"),
        ("hex:1", "two hexadecimal digits"),
    ],
)
def test_refused(word, message):
    with pytest.raises(ptxc.UsageError, match=message):
        value_of(word)
