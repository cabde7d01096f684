"""`hip:N`."""

from __future__ import annotations

from ptxc.runtime.device import Device
from ptxc.runtime.hip.backend import HipBackend


class HipDevice(Device):
    """A real AMD GPU, through hip-python where that is installed and through ctypes elsewhere."""

    def __init__(self, index: int, *, binding: str | None = None) -> None:
        super().__init__(HipBackend(index, binding=binding))
