"""The state that HIP keeps for a process, for each GPU and for each thread."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ptxc.native.hip_abi import hip
from ptxc.native.simhip.advice import Advice
from ptxc.native.simhip.allocations import Allocation, Allocations, Kind
from ptxc.native.simhip.capture import Capture, forbid
from ptxc.native.simhip.configuration import Configuration
from ptxc.native.simhip.executor import Command, Executor
from ptxc.native.simhip.graphs import GraphMemory
from ptxc.native.simhip.pools import Pool
from ptxc.native.simhip.program import Program
from ptxc.native.simhip.properties import attributes_of, properties_of
from ptxc.native.simhip.status import require
from ptxc.native.simhip.streams import Stream, unfinished
from ptxc.native.simhip.transfers import Transfers
from ptxc.sim.gpu import Gpu


class Machine:
    def __init__(self, program: Program, executor: Executor, configuration: Configuration) -> None:
        self.program, self.executor = program, executor
        sizes = [properties_of(target, 0).totalGlobalMem for target in configuration.targets]
        self.allocations = Allocations(program, sizes)
        self.transfers = Transfers(program, self.allocations)
        self.advice = Advice()
        self.captures: list[Capture] = []
        self.devices = [Device(self, index, configuration) for index in range(len(sizes))]

    def device(self, index: int, status: int = hip.hipErrorInvalidDevice) -> Device:
        require(0 <= index < len(self.devices), status)
        return self.devices[index]


class Device:
    def __init__(self, machine: Machine, index: int, configuration: Configuration) -> None:
        self.index, self.target = index, configuration.targets[index]
        self.executor, self.allocations = machine.executor, machine.allocations
        self.properties = properties_of(self.target, index)
        self.attributes = attributes_of(self.target, self.properties)
        self.gpu = Gpu(self.allocations.views[index], configuration.settings)
        self.limits: dict[int, int] = {hip.hipLimitStackSize: 1024, hip.hipLimitMallocHeapSize: 8 << 20}
        self.streams: list[Stream] = []
        self.pools: list[Pool] = []
        self.reset()

    def reset(self) -> None:
        """Modules, events and the host's memory stay."""
        for owned in (*self.streams, *self.pools):
            owned.destroy()
        for allocation in self.allocations:
            if allocation.kind is Kind.DEVICE and allocation.device == self.index:
                self.allocations.release(allocation)
        self.flags: int = hip.hipDeviceScheduleSpin
        self.null_stream = Stream(self)
        self.default_pool = self.current_pool = Pool(self.allocations, self.index)
        self.pools = [self.default_pool]
        self.graph_pool = Pool(self.allocations, self.index)
        self.graph_memory: dict[Allocation, GraphMemory] = {}

    def outstanding(self) -> list[Command]:
        return unfinished(self.streams)

    def trim_pools(self) -> None:
        """As HIP does after each wait."""
        for pool in self.pools:
            pool.trim(pool.attributes[hip.hipMemPoolAttrReleaseThreshold] if pool.exists else 0)


class Thread:
    """One of the program's, which makes a call at a time."""

    def __init__(self, machine: Machine) -> None:
        self.machine, self.program, self.allocations = machine, machine.program, machine.allocations
        self.device_index = 0
        self.last_error: int = hip.hipSuccess
        self.capture_mode: int = hip.hipStreamCaptureModeGlobal
        self.awaited: Command | None = None  # the call returns when this is done
        self.own_streams: dict[int, Stream] = {}  # by device

    @property
    def device(self) -> Device:
        return self.machine.devices[self.device_index]

    def stream(self, handle: int) -> Stream:
        if handle in (0, hip.hipStreamLegacy):
            return self.device.null_stream
        if handle != hip.hipStreamPerThread:
            return Stream.find(handle)
        if not (own := self.own_streams.get(self.device_index)) or not own.exists:
            own = self.own_streams[self.device_index] = Stream(self.device)
        return own

    def wait_for(self, commands: Iterable[Command], then: Callable[[], None] | None = None) -> None:
        """The last thing that a call does."""
        if waited := [command for command in commands if not command.done]:
            self.awaited = self.machine.executor.submit(then, waited)
        elif then:
            then()

    def poll(self, commands: Iterable[Command]) -> None:
        """Work that a program asks about is started, so that a later query succeeds."""
        waited = [command for command in commands if not command.done]
        self.machine.executor.demand(waited)
        require(not waited, hip.hipErrorNotReady)

    def forbid_in_capture(self) -> None:
        """For a call that is unsafe while streams are captured, unless the modes allow it."""
        if self.capture_mode != hip.hipStreamCaptureModeRelaxed:
            strict = [found for found in self.machine.captures if found.mode != hip.hipStreamCaptureModeRelaxed]
            forbid([found for found in strict if found.thread is self])
            if self.capture_mode == hip.hipStreamCaptureModeGlobal:
                forbid([found for found in strict if found.mode == hip.hipStreamCaptureModeGlobal])

    def exit(self) -> None:
        for stream in self.own_streams.values():
            self.machine.executor.submit(stream.destroy, [stream.last])  # until then, waits for the device cover it
