"""Modules, their kernels, and a launch as work for the executor."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ptxc.errors import DeviceError
from ptxc.native.hip_abi import ADDRESS, hip
from ptxc.native.simhip.allocations import Allocation
from ptxc.native.simhip.executor import Steps
from ptxc.native.simhip.handles import Handled
from ptxc.native.simhip.program import Pointer, Program
from ptxc.native.simhip.properties import SIMDS
from ptxc.native.simhip.status import require
from ptxc.objects.code_object import CodeObject
from ptxc.sim.gpu import Launch
from ptxc.sim.loader import Image
from ptxc.targets import LARGEST_DYNAMIC_STACK, MAX_BLOCK_THREADS, Dim3

if TYPE_CHECKING:
    from ptxc.native.simhip.machine import Device

_EXTRA_MARKS = [hip.HIP_LAUNCH_PARAM_BUFFER_POINTER, hip.HIP_LAUNCH_PARAM_BUFFER_SIZE, hip.HIP_LAUNCH_PARAM_END]


class Module(Handled):
    invalid = hip.hipErrorInvalidHandle

    def __init__(self, device: Device, code: CodeObject) -> None:
        self.image = Image(code.hsaco, device.target, device.gpu.memory)
        super().__init__()
        self.device, self.code = device, code
        self.functions: dict[str, Function] = {}
        self.variables: dict[str, Allocation] = {}


class Occupancy(NamedTuple):
    blocks_per_multiprocessor: int
    best_block: int
    blocks_per_grid: int  # of the best size


class Function(Handled):
    invalid = hip.hipErrorInvalidHandle

    def __init__(self, module: Module, name: str) -> None:
        self.kernel = module.image.kernel(name)
        super().__init__()
        self.module, self.info = module, module.code.kernels[name]
        explicit = [entry for entry in self.kernel.arguments if not entry[".value_kind"].startswith("hidden_")]
        self.parameters: list[tuple[int, int]] = [(entry[".offset"], entry[".size"]) for entry in explicit]
        self._argument_bytes = max(map(sum, self.parameters), default=0)

    def read_arguments(self, program: Program, pointers: int, extra: int) -> bytes:
        """From a pointer to each, or from the one buffer that `extra` describes, whose stated size HIP ignores."""
        require(not (pointers and extra) and (pointers or extra or not self.parameters))
        if extra:
            words = Pointer(program, extra, ADDRESS).items(5)
            require(words[::2] == _EXTRA_MARKS)
            return program.read(words[1], self._argument_bytes)
        packed = bytearray(self._argument_bytes)
        addresses = Pointer(program, pointers, ADDRESS).items(len(self.parameters))
        for address, (offset, size) in zip(addresses, self.parameters, strict=True):
            packed[offset : offset + size] = program.read(address, size)
        return bytes(packed)

    def occupancy(self, block: int, dynamic_shared_bytes: int) -> Occupancy:
        """HIP's own estimate, which leaves out barriers and takes one compute unit's shared memory for a pair's."""
        device, info = self.module.device, self.info
        target, on_rdna = device.target, device.target.generation >= 10
        widths = max(1, info.wave_size // target.wave_size)
        registers = _align(max(1, info.vector_registers), target.register_granule // widths)
        waves = min(16 if on_rdna else 8, target.vector_registers // widths // registers)
        if target.scalar_registers:
            waves = min(waves, target.scalar_registers // _align(max(1, info.scalar_registers), 16))
        halves = 2 if on_rdna and not self.kernel.descriptor.splits_blocks else 1
        threads = SIMDS // halves * waves * info.wave_size
        shared_bytes = info.shared_bytes + dynamic_shared_bytes
        by_shared = target.shared_bytes // shared_bytes if shared_bytes else threads
        block = _align(block, info.wave_size)
        best = min(threads, block)
        units = device.properties.multiProcessorCount * halves
        return Occupancy(min(threads // block, by_shared), best, units * min(threads // best, by_shared))


def _align(amount: int, unit: int) -> int:
    return amount + -amount % unit


@dataclass(frozen=True)
class KernelRun:
    function: Function
    grid: Dim3
    block: Dim3
    shared_bytes: int
    arguments: bytes
    cooperative: bool = False

    def check(self, device: Device) -> None:
        threads = math.prod(self.block)
        require(self.grid[0] * self.block[0] < 2**32, hip.hipErrorInvalidConfiguration)
        require(math.prod(self.grid) and 0 < threads <= MAX_BLOCK_THREADS)
        require(self.shared_bytes <= device.target.shared_bytes)  # the static part is not counted
        require(self.function.module.device is device, hip.hipErrorInvalidDevice)
        require(threads <= self.function.info.max_block, hip.hipErrorLaunchFailure)
        if self.cooperative:
            room = self.function.occupancy(threads, self.shared_bytes).blocks_per_grid
            require(math.prod(self.grid) <= room, hip.hipErrorCooperativeLaunchTooLarge)

    def __call__(self) -> Steps:
        device, kernel = self.function.module.device, self.function.kernel
        if self.function.info.dynamic_stack:
            stack = max(self.function.info.scratch_bytes, device.limits[hip.hipLimitStackSize])
            descriptor = kernel.descriptor._replace(stack_bytes=min(stack, LARGEST_DYNAMIC_STACK))
            kernel = kernel._replace(descriptor=descriptor)
        # A program may count on a block for each multiprocessor being resident.
        all_resident = self.cooperative or math.prod(self.grid) <= device.properties.multiProcessorCount
        self._check_loaded()
        device.allocations.write_back_mirrors()  # a paused kernel's are older than the host's last writes
        launch = Launch(kernel, self.grid, self.block, self.shared_bytes, self.arguments, all_resident)
        with device.gpu.start(launch) as scheduler:
            try:
                for stall in scheduler.rounds():
                    device.allocations.write_back_mirrors(if_due=not stall)
                    yield stall
            finally:
                device.allocations.write_back_mirrors()

    def _check_loaded(self) -> None:
        if not self.function.module.exists:
            raise DeviceError(f"the module of `{self.function.info.source_name}` was unloaded before the kernel ran")
