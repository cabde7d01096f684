import pytest
from support.hip_kernels import Gpus


@pytest.fixture(scope="session")
def two_gpus():
    return Gpus("gfx1200", "gfx1200")


@pytest.fixture
def gpu(two_gpus):
    """It runs work only when a call needs it, and is reset after each test."""
    yield two_gpus
    for device in (1, 0):
        two_gpus.SetDevice(device)
        two_gpus.DeviceReset()
