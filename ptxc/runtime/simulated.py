"""The simulator as a Device."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ptxc.runtime.backend import DeviceInfo, SynchronousBackend
from ptxc.runtime.device import Device
from ptxc.sim.gpu import DEFAULT_INSTRUCTION_LIMIT, Gpu, Launch, Settings
from ptxc.sim.loader import Image, Kernel
from ptxc.sim.memory import GlobalMemory
from ptxc.sim.profile import Profile
from ptxc.support import forks
from ptxc.targets import Dim3, find_target
from ptxc.version import __version__


class SimBackend(SynchronousBackend):
    def __init__(
        self,
        arch: str,
        *,
        check: Iterable[str] = (),
        seed: int = 0,
        profile: bool = False,
        instruction_limit: int = DEFAULT_INSTRUCTION_LIMIT,
    ) -> None:
        settings = Settings(check, seed, instruction_limit)
        self._target = target = find_target(arch)
        self._profiles = profile
        self._memory = GlobalMemory()
        self._gpu = Gpu(self._memory, settings)
        self._lock = forks.new_lock()  # one allocation or launch at a time
        self.profile: Profile | None = None
        self.info = DeviceInfo(
            id=f"sim:{target.name}",
            name=f"simulated {target.family}",
            arch=target.name,
            driver=f"ptxc simulator {__version__}",
            shared_bytes=target.shared_bytes,
            simulated=True,
        )

    def allocate(self, size: int) -> int:
        with self._lock:
            return self._memory.allocate(size)

    def free(self, address: int) -> None:
        with self._lock:
            self._memory.free(address)

    def write(self, address: int, data: memoryview) -> None:
        with self._lock:
            self._memory.view(address, len(data))[:] = np.frombuffer(data, np.uint8)

    def read(self, address: int, into: memoryview) -> None:
        with self._lock:
            np.frombuffer(into, np.uint8)[:] = self._memory.view(address, len(into))

    def load(self, image: bytes) -> Image:
        with self._lock:
            return Image(image, self._target, self._memory)

    def unload(self, module: Image) -> None:
        self.free(module.base)

    def find_kernel(self, module: Image, symbol: str) -> Kernel:
        with self._lock:
            return module.kernel(symbol)

    def find_variable(self, module: Image, symbol: str) -> tuple[int, int]:
        found = module.symbol(symbol)
        return module.base + found.address, found.size

    def launch(self, kernel: Kernel, grid: Dim3, block: Dim3, shared_bytes: int, arguments: bytes, stream: int) -> None:
        with self._lock, np.errstate(all="ignore"):
            self.profile = None
            with self._gpu.start(Launch(kernel, grid, block, shared_bytes, arguments)) as scheduler:
                if stall := next(filter(None, scheduler.rounds()), None):
                    raise stall
            if self._profiles:
                self.profile = Profile(kernel, scheduler.launched_waves, scheduler.runs)


class SimDevice(Device):
    """Runs code objects for `arch` on the CPU, and stops with a `KernelFault` at a kernel's first mistake.

    `check` adds "races" on shared memory and strict "alignment". A `seed` other than 0 runs the waves out of step, in
    an order that it fixes. With `profile`, each launch leaves its instruction counts in `device.profile`. A wave that
    executes more than `instruction_limit` instructions is a runaway loop.
    """

    def __init__(
        self,
        arch: str,
        *,
        check: Iterable[str] = (),
        seed: int = 0,
        profile: bool = False,
        instruction_limit: int = DEFAULT_INSTRUCTION_LIMIT,
    ) -> None:
        self._simulator = SimBackend(arch, check=check, seed=seed, profile=profile, instruction_limit=instruction_limit)
        super().__init__(self._simulator)

    @property
    def profile(self) -> Profile | None:
        """Of the last launch."""
        return self._simulator.profile
