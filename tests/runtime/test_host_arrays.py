"""What a kernel finds in an array from the host, and what it leaves there."""

import numpy as np
import pytest

import ptxc

COPY = "__global__ void copy(const float *x, float *y) { y[threadIdx.x] = x[threadIdx.x]; }"


@pytest.fixture(scope="module")
def copy():
    return ptxc.RawKernel(COPY, device="sim:gfx1200")


@pytest.mark.parametrize(
    "dtype",
    [
        ">f4",
        [("x", ">f4"), ("y", "<f4")],
        [("position", ">f4", 4)],
        [("rows", [("pair", ">f4", (1, 2))], 2)],
        [("outer", [("inner", [("v", ">f4", 2)])]), ("rest", "<f4", 2)],
    ],
    ids=str,
)
def test_any_byte_order_and_nesting_goes_in_and_comes_back(copy, dtype):
    given = np.float32([1, 2, 3, 4]).view(np.dtype(dtype).newbyteorder("=")).astype(dtype)
    plain, returned = np.zeros(4, "f4"), np.zeros_like(given)
    copy[1, 4](ptxc.In(given), ptxc.Out(plain))
    copy[1, 4](ptxc.In(plain), ptxc.Out(returned))
    assert (plain.tolist(), returned.tobytes()) == ([1, 2, 3, 4], given.tobytes())


def test_a_record_by_value():
    source = "struct Pair { float v[2]; }; __global__ void k(Pair p, float *y) { *y = p.v[0] - p.v[1]; }"
    y = np.zeros(1, "f4")
    ptxc.RawKernel(source, device="sim:gfx1200")[1, 1](np.array([([5, 2],)], [("v", ">f4", 2)])[0], ptxc.Out(y))
    assert y[0] == 3


def test_out_keeps_what_the_kernel_did_not_write(copy):
    y = np.float32([5, 6, 7, 8])
    copy[1, 2](ptxc.In(np.float32([1, 2])), ptxc.Out(y))
    assert y.tolist() == [1, 2, 7, 8]


def test_a_list_takes_the_type_of_its_parameter(copy):
    y = np.zeros(4, "f4")
    copy[1, 4](ptxc.In([[1, 2.5], [3, 4]]), ptxc.Out(y))
    assert y.tolist() == [1, 2.5, 3, 4]
    copy[1, 4](ptxc.In(range(4)), ptxc.Out(y))
    assert y.tolist() == [0, 1, 2, 3]
    with pytest.raises(ptxc.UsageError, match="float32 cannot hold"):
        copy[1, 1](ptxc.In([1e300]), ptxc.Out(y))
    with pytest.raises(ptxc.UsageError, match=r"argument 1 of `copy`.*pass a NumPy array"):
        ptxc.RawKernel(f'extern "C" {COPY}', device="sim:gfx1200")[1, 1](ptxc.In([1.0]), ptxc.Out(y))
