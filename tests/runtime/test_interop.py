"""Other libraries' arrays and streams. NumPy's own DLPack capsules stand in for those of PyTorch and CuPy."""

import ctypes
import gc
import struct
import sys
import types
import weakref

import ml_dtypes
import numpy as np
import pytest
from support.runtime_kernels import NoteTaker, described_kernel

import ptxc
from ptxc.runtime.host_data import host_view

ROCM, CPU = 10, 1
TYPE_CODE_OFFSET = 20  # in DLPack's tensor


class Tensor:
    """Claims to be on any device, and to have any element type."""

    def __init__(self, array, device=(ROCM, 0), type_code=None):
        self.array, self.device, self.type_code, self.streams = array, device, type_code, []

    def __dlpack_device__(self):
        return self.device

    def __dlpack__(self, stream=None):
        self.streams.append(stream)
        capsule = self.array.__dlpack__()
        if self.type_code is not None:
            pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
            address = pointer_of(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
            ctypes.c_uint8.from_address(address + TYPE_CODE_OFFSET).value = self.type_code
        return capsule


def with_interface(**changes):
    interface = {"shape": (2, 3), "typestr": "<f4", "data": (0x7000, False), "version": 3, **changes}
    return types.SimpleNamespace(__cuda_array_interface__=interface)


@pytest.fixture
def kernel():
    return described_kernel(("u64", 8))


def launched(kernel):
    (launch,) = kernel.module.device.backend.launches
    return struct.unpack("<Q", launch["arguments"])[0], launch["stream"]


def test_dlpack_passes_the_address_and_tells_the_producer_the_stream(kernel):
    tensor = Tensor(np.zeros((4, 4), np.float32)[1:])
    kernel.launch(1, 1, [tensor], stream=0x5000)
    assert launched(kernel) == (tensor.array.ctypes.data, 0x5000)
    assert tensor.streams == [0x5000]


def test_a_borrowed_array_keeps_its_memory_alive_and_then_lets_go(kernel):
    array = np.zeros((2, 5), np.int16)
    alive = weakref.ref(array)
    borrowed = kernel.module.device.borrow(Tensor(array))
    del array
    gc.collect()
    assert (borrowed.shape, borrowed.dtype, borrowed.address) == ((2, 5), np.int16, alive().ctypes.data)
    with pytest.raises(ptxc.UsageError, match="belongs to someone else"):
        borrowed.free()
    del borrowed
    gc.collect()
    assert alive() is None


def test_the_array_interface_brings_its_stream(kernel):
    kernel.launch(1, 1, [with_interface(stream=0x5000)])
    assert launched(kernel) == (0x7000, 0x5000)
    assert kernel.module.device.backend.waits == []


def test_another_stream_waits_for_the_producers(kernel):
    kernel.launch(1, 1, [with_interface(stream=0x5000)], stream=0x6000)
    assert kernel.module.device.backend.waits == [(0x6000, 0x5000)]


def test_a_torch_tensor_brings_torchs_current_stream(kernel, monkeypatch):
    streams = types.SimpleNamespace(current_stream=lambda device: types.SimpleNamespace(cuda_stream=0x9000))
    monkeypatch.setitem(sys.modules, "torch", types.SimpleNamespace(Tensor=Tensor, cuda=streams))
    kernel.launch(1, 1, [Tensor(np.zeros(1))])
    assert launched(kernel)[1] == 0x9000


def test_a_cupy_array_brings_cupys_current_stream(kernel, monkeypatch):
    class Array:
        device = types.SimpleNamespace(id=0)
        __dlpack_device__, __dlpack__ = (tensor := Tensor(np.zeros(1))).__dlpack_device__, tensor.__dlpack__

    streams = types.SimpleNamespace(get_current_stream={0: types.SimpleNamespace(ptr=0x8000)}.get)
    monkeypatch.setitem(sys.modules, "cupy", types.SimpleNamespace(ndarray=Array, cuda=streams))
    kernel.launch(1, 1, [Array()])
    assert (launched(kernel)[1], Array.tensor.streams) == (0x8000, [0x8000])


@pytest.mark.parametrize(
    ("stream", "handle"),
    [
        (types.SimpleNamespace(cuda_stream=0x10), 0x10),
        (types.SimpleNamespace(ptr=0x20), 0x20),
        (types.SimpleNamespace(__cuda_stream__=lambda: (0, 0x30)), 0x30),
        (1, 0),
    ],
)
def test_streams_of_other_libraries(kernel, stream, handle):
    kernel.launch(1, 1, [None], stream=stream)
    assert launched(kernel)[1] == handle


@pytest.mark.parametrize("stream", ["default", -1, ptxc.Device(NoteTaker(id="hip:1")).stream()])
def test_a_wrong_stream_is_refused(kernel, stream):
    with pytest.raises(ptxc.UsageError, match="stream"):
        kernel.launch(1, 1, [None], stream=stream)


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (Tensor(np.zeros((3, 3)).T), "not contiguous"),
        (Tensor(np.zeros(8)[::2]), "not contiguous"),
        (with_interface(strides=(4, 8)), "not contiguous"),
        (with_interface(mask=object()), "masked"),
        (with_interface(data=None), "malformed"),
        (Tensor(np.zeros(1), device=(ROCM, 1)), "in hip:1's memory"),
        (Tensor(np.zeros(1), device=(2, 0)), "in cuda:0's memory"),
        (Tensor(np.zeros(1), device=(CPU, 0)), "host's memory"),
        (Tensor(np.zeros(1), type_code=99), "element type"),
    ],
)
def test_refused(kernel, array, message):
    with pytest.raises(ptxc.UsageError, match=message):
        kernel.launch(1, 1, [array])


def test_the_simulator_neither_takes_nor_offers_gpu_memory():
    device = ptxc.Device(NoteTaker(simulated=True))
    with pytest.raises(ptxc.UsageError, match="simulator cannot reach"):
        device.borrow(with_interface())
    assert not hasattr(device.empty(1, np.uint8), "__cuda_array_interface__")


def test_our_arrays_offer_the_array_interface(kernel):
    device = kernel.module.device
    array = device.empty((2, 3), np.float16)
    again = device.borrow(types.SimpleNamespace(__cuda_array_interface__=array.__cuda_array_interface__))
    assert (again.address, again.shape, again.dtype) == (array.address, (2, 3), np.float16)


def test_a_cpu_tensor_is_viewed_in_place_even_as_strided_bfloat16():
    values = np.arange(12).astype(ml_dtypes.bfloat16).reshape(3, 4)
    view = host_view(Tensor(values.view(np.uint16).T, device=(CPU, 0), type_code=4))
    assert view.dtype == ml_dtypes.bfloat16
    np.testing.assert_array_equal(view, values.T)
    view[1, 0] = 50
    assert values[0, 1] == 50
