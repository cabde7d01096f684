"""The simulator as a Device."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ptxc.errors import DeviceError, UsageError
from ptxc.runtime.backend import DeviceInfo, SynchronousBackend
from ptxc.runtime.device import Device
from ptxc.sim import races
from ptxc.sim.caches.levels import hierarchy
from ptxc.sim.caches.stale_reads import Caches
from ptxc.sim.dispatch import Dispatch
from ptxc.sim.loader import Image, Kernel
from ptxc.sim.memory import GlobalMemory
from ptxc.sim.profile import Profile
from ptxc.sim.scheduler import Scheduler
from ptxc.sim.waves import Clock, Waves
from ptxc.support import forks
from ptxc.targets import Dim3, find_target
from ptxc.version import __version__

CHECKS = ("races", "alignment")
DEFAULT_INSTRUCTION_LIMIT = 4_000_000

# Enough threads to spread Python's cost for each instruction, and few enough for a register to stay in the cache.
_RESIDENT_THREADS = 16384
_RESIDENT_BYTES = 64 << 20
_MOST_STACK_BYTES = 256 << 10  # for one thread; no AMD GPU offers more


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
        self._checks = frozenset([check] if isinstance(check, str) else check)
        if unknown := self._checks.difference(CHECKS):
            raise UsageError(f"the simulator has no check `{min(unknown)}`; choose from {', '.join(CHECKS)}")
        for name, value, least in (("seed", seed, 0), ("instruction_limit", instruction_limit, 1)):
            if not isinstance(value, int | np.integer) or value < least:
                raise UsageError(f"`{name}` must be a whole number of at least {least}, not {value!r}")
        self._target = target = find_target(arch)
        self._seed, self._profiles, self._instruction_limit = seed, profile, instruction_limit
        self._memory = GlobalMemory()
        self._clock = Clock()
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
        if (stack := kernel.descriptor.stack_bytes) > _MOST_STACK_BYTES:
            raise DeviceError(f"`{kernel.name}` needs a stack of {stack} bytes; the most is {_MOST_STACK_BYTES}")
        with self._lock, np.errstate(all="ignore"):
            self.profile = None
            dispatch = Dispatch(kernel, grid, block, shared_bytes, arguments, self._memory)
            try:
                waves = self._resident_waves(dispatch)
                scheduler = Scheduler(dispatch, waves, seed=self._seed, instruction_limit=self._instruction_limit)
                scheduler.run()
            finally:
                self._memory.free(dispatch.address)
            if self._profiles:
                self.profile = Profile(kernel, dispatch.blocks * dispatch.waves_per_block, scheduler.runs)

    def _resident_waves(self, dispatch: Dispatch) -> Waves:
        descriptor, per_block = dispatch.kernel.descriptor, dispatch.waves_per_block
        threads = per_block * descriptor.lanes
        block_bytes = threads * (4 * descriptor.vector_registers + descriptor.stack_bytes) + dispatch.shared_bytes
        if "races" in self._checks:
            block_bytes += races.shadow_bytes(dispatch.shared_bytes, per_block)
        slots = min(dispatch.blocks, max(2, min(_RESIDENT_THREADS // threads, _RESIDENT_BYTES // block_bytes)))
        waves = Waves(descriptor, slots, per_block, dispatch.shared_bytes, self._memory, self._clock)
        waves.caches = Caches(waves, hierarchy(self._target), splits_blocks=descriptor.splits_blocks)
        waves.strict_alignment = "alignment" in self._checks
        waves.aligns_shared = self._target.misaligned_shared_bug and descriptor.splits_blocks
        if "races" in self._checks:
            waves.races = races.RaceDetector(waves)
        return waves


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
