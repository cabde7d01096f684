"""One simulated GPU, which runs launches on its memory."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ptxc.errors import DeviceError, UsageError
from ptxc.sim import races
from ptxc.sim.caches.levels import hierarchy
from ptxc.sim.caches.stale_reads import Caches
from ptxc.sim.dispatch import Dispatch
from ptxc.sim.loader import Kernel
from ptxc.sim.memory import GlobalMemory
from ptxc.sim.scheduler import Scheduler
from ptxc.sim.waves import Clock, Waves
from ptxc.targets import Dim3

CHECKS = ("races", "alignment")
DEFAULT_INSTRUCTION_LIMIT = 4_000_000

# Enough threads to spread Python's cost for each instruction, and few enough for a register to stay in the cache.
_RESIDENT_THREADS = 16384
_RESIDENT_BYTES = 64 << 20
_MOST_STACK_BYTES = 256 << 10  # for one thread; no AMD GPU offers more


class Settings:
    def __init__(self, check: Iterable[str], seed: int, instruction_limit: int) -> None:
        self.checks = frozenset([check] if isinstance(check, str) else check)
        if unknown := self.checks.difference(CHECKS):
            raise UsageError(f"the simulator has no check `{min(unknown)}`; choose from {', '.join(CHECKS)}")
        for name, value, least in (("seed", seed, 0), ("instruction_limit", instruction_limit, 1)):
            if not isinstance(value, int | np.integer) or value < least:
                raise UsageError(f"`{name}` must be a whole number of at least {least}, not {value!r}")
        self.seed, self.instruction_limit = seed, instruction_limit


class Launch(NamedTuple):
    kernel: Kernel
    grid: Dim3
    block: Dim3
    shared_bytes: int
    arguments: bytes
    all_resident: bool = False  # so that any block may wait for any other


class Gpu:
    def __init__(self, memory: GlobalMemory, settings: Settings) -> None:
        self.memory = memory
        self._settings = settings
        self._clock = Clock()

    @contextlib.contextmanager
    def start(self, launch: Launch) -> Iterator[Scheduler]:
        """The caller takes the scheduler through its rounds, with NumPy's warnings off."""
        kernel, settings = launch.kernel, self._settings
        if (stack := kernel.descriptor.stack_bytes) > _MOST_STACK_BYTES:
            raise DeviceError(f"`{kernel.name}` needs a stack of {stack} bytes; the most is {_MOST_STACK_BYTES}")
        dispatch = Dispatch(kernel, launch.grid, launch.block, launch.shared_bytes, launch.arguments, self.memory)
        try:
            waves = self._resident_waves(dispatch, launch.all_resident)
            yield Scheduler(dispatch, waves, seed=settings.seed, instruction_limit=settings.instruction_limit)
        finally:
            self.memory.free(dispatch.address)

    def _resident_waves(self, dispatch: Dispatch, all_resident: bool) -> Waves:
        descriptor, per_block = dispatch.kernel.descriptor, dispatch.waves_per_block
        target, checks = dispatch.kernel.image.target, self._settings.checks
        threads = per_block * descriptor.lanes
        block_bytes = threads * (4 * descriptor.vector_registers + descriptor.stack_bytes) + dispatch.shared_bytes
        if "races" in checks:
            block_bytes += races.shadow_bytes(dispatch.shared_bytes, per_block)
        room = max(2, min(_RESIDENT_THREADS // threads, _RESIDENT_BYTES // block_bytes))
        slots = dispatch.blocks if all_resident else min(dispatch.blocks, room)
        waves = Waves(descriptor, slots, per_block, dispatch.shared_bytes, self.memory, self._clock)
        waves.caches = Caches(waves, hierarchy(target), splits_blocks=descriptor.splits_blocks)
        waves.strict_alignment = "alignment" in checks
        waves.aligns_shared = target.misaligned_shared_bug and descriptor.splits_blocks
        if "races" in checks:
            waves.races = races.RaceDetector(waves)
        return waves
