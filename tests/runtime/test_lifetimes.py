"""Memory and modules go back to the driver when nothing refers to them, and never in the middle of another call."""

import gc

import numpy as np
import pytest
from support.runtime_kernels import NoteTaker, described_kernel

import ptxc


def test_memory_lives_as_long_as_a_slice_and_is_freed_once():
    device = ptxc.Device(NoteTaker())
    array = device.empty(8, np.uint8)
    address, part = array.address, array[4:]
    del array
    assert device.backend.freed == []
    part.free()
    part.free()
    del part
    assert device.backend.freed == [address]


def test_a_module_lives_as_long_as_its_kernel():
    kernel = described_kernel()
    backend = kernel.module.device.backend
    gc.collect()
    assert backend.unloaded == []
    del kernel
    assert backend.unloaded == [b""]


def test_a_release_during_a_call_waits_for_its_end():
    device = ptxc.Device(NoteTaker())
    array = device.empty(8, np.uint8)
    with device.backend_lock:
        del array
        assert device.backend.freed == []
    assert len(device.backend.freed) == 1


def test_a_forked_process_neither_uses_nor_frees_a_gpu(monkeypatch):
    device = ptxc.Device(NoteTaker())
    array = device.empty(8, np.uint8)
    monkeypatch.setattr("os.getpid", lambda: -1)
    with pytest.raises(ptxc.DeviceError, match="before a fork"):
        array.numpy()
    del array
    gc.collect()
    assert device.backend.freed == []
