"""Finds devices by name. Asking for a GPU never falls back to the simulator."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from ptxc.errors import CompileError, NoDeviceError, UsageError
from ptxc.runtime.backend import DeviceInfo
from ptxc.runtime.cuda.backend import cuda_devices
from ptxc.runtime.hip.backend import HipBackend, hip_devices
from ptxc.support.imports import undone_if_cut_short
from ptxc.targets import NATIVE, TARGETS, find_target

if TYPE_CHECKING:
    from ptxc.runtime.device import Device

_Opened = TypeVar("_Opened")
_FORMS = "`hip:0` for an AMD GPU, `sim:gfx1200` for the simulator, or `cuda:0` for an NVIDIA GPU"


@undone_if_cut_short
def open_device(name: str | DeviceInfo | None = None, **options: Any) -> Device:
    """Open `hip:N`, an AMD GPU; `sim:ARCH`, the simulator; or `cuda:N`, an NVIDIA GPU, which loads PTX text.

    With no name it opens the device that PTXC_DEVICE names, or else `hip`: the first AMD GPU that ptxc supports.
    The simulator takes the options `check`, `seed`, `profile` and `instruction_limit`. HIP takes `binding`, which is
    "hip-python" or "ctypes". Raises `DeviceError` if the GPU or its driver is missing, and says which.
    """
    name = default_device_name() if name is None else name.id if isinstance(name, DeviceInfo) else name
    kind, _, which = name.partition(":") if isinstance(name, str) else ("", "", "")
    if kind == "sim" and which:
        from ptxc.runtime.simulated import SimDevice

        return _open(SimDevice, _architecture(which), name, options)
    if kind not in ("hip", "cuda") or not (which.isdecimal() or name == kind) or len(which) > 9:
        raise UsageError(f"there is no device {name!r}: use {_FORMS}")
    if kind == "hip":
        return _open_hip(int(which) if which else None, name, options)
    from ptxc.runtime.cuda.device import CudaDevice

    return _open(CudaDevice, int(which or 0), name, options)


def default_device_name() -> str:
    return os.environ.get("PTXC_DEVICE") or "hip"


def devices() -> list[DeviceInfo]:
    """The real GPUs that can be opened, AMD's first. With no driver the list is empty; `ptxc doctor` says why."""
    found: list[DeviceInfo] = []
    for search in (hip_devices, cuda_devices):
        try:
            found += search()
        except NoDeviceError:
            continue
    return found


def native_archs() -> list[str]:
    """The architecture of each AMD GPU that ptxc supports, the default device's first. Raises if there is none."""
    try:
        gpus = hip_devices(binding="ctypes")  # importing hip-python takes longer than a compilation
        if archs := [gpu.arch for gpu in gpus if gpu.arch in TARGETS]:
            return archs
        reason = f"ptxc cannot compile for {' or '.join(map(str, gpus))}"
    except NoDeviceError as error:
        reason = str(error)
    raise NoDeviceError(
        f"there is no GPU to take the architecture from, so name one: `--arch gfx1200`, or arch='gfx1200'\n{reason}"
    )


def _architecture(arch: str) -> str:
    try:
        return native_archs()[0] if arch == NATIVE else find_target(arch).name
    except CompileError as error:
        problem = error.diagnostics[0]
        raise UsageError(f"cannot simulate: {problem.message}; {problem.help}") from None


def _open_hip(index: int | None, name: str, options: dict[str, Any]) -> Device:
    # HIP before NumPy: a process keeps the first C++ library that it loads, and conda's ROCm needs its own.
    backend = _open(HipBackend, index, name, options)
    from ptxc.runtime.device import Device

    return Device(backend)


def _open(kind: Callable[..., _Opened], which: object, name: str, options: dict[str, Any]) -> _Opened:
    known = [one.name for one in inspect.signature(kind).parameters.values() if one.kind == one.KEYWORD_ONLY]
    if unknown := sorted(options.keys() - known):
        choices = f"choose from {', '.join(known)}" if known else "it takes none"
        raise UsageError(f"{name} has no option `{unknown[0]}`; {choices}")
    return kind(which, **options)
