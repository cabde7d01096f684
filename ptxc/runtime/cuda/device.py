"""`cuda:N`."""

from __future__ import annotations

from typing import Any

from ptxc.driver.inputs import Inputs
from ptxc.errors import DeviceError, UsageError
from ptxc.objects.bundle import is_bundle
from ptxc.objects.contents import Contents
from ptxc.objects.elf import MAGIC
from ptxc.runtime.cuda.backend import CudaBackend
from ptxc.runtime.cuda.declarations import read_declarations
from ptxc.runtime.device import Device


class CudaDevice(Device):
    """An NVIDIA GPU. Its `load` takes PTX text, which NVIDIA's driver compiles: ptxc's compiler plays no part."""

    def __init__(self, index: int) -> None:
        super().__init__(CudaBackend(index))

    def _prepare(self, code: Any) -> tuple[bytes, Contents]:
        is_binary = isinstance(code, bytes) and (code.startswith(MAGIC) or is_bundle(code))
        if is_binary or not isinstance(code, (str, bytes)):
            raise DeviceError(f"{self.id} is an NVIDIA GPU: it loads PTX text, not a code object")
        inputs = Inputs()
        inputs.add(code, "<PTX>")
        if len(inputs.ptx) != 1:
            raise UsageError(f"{self.id} is an NVIDIA GPU: it loads the text of one PTX file, which `nvcc -ptx` makes")
        text = inputs.ptx[0].text
        return text.encode("ascii", "replace"), read_declarations(text)  # the driver refuses accents even in comments
