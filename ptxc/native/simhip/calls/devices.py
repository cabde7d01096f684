"""Versions, errors, devices and peers."""

from __future__ import annotations

import re

from ptxc.native.hip_abi import ENUMS, hip
from ptxc.native.simhip.capture import forbid
from ptxc.native.simhip.machine import Thread
from ptxc.native.simhip.program import Pointer
from ptxc.native.simhip.status import present, require
from ptxc.targets import LARGEST_STACK

_VERSION = 60_300_000
_PCIE_LINK = 2  # HSA's number for that type of link, which HIP gives as a rank


def hipInit(thread: Thread, flags: int) -> None:
    require(not flags)


def hipRuntimeGetVersion(thread: Thread, version: Pointer) -> None:
    version.set(_VERSION)


def hipPeekAtLastError(thread: Thread) -> None:
    require(not thread.last_error, thread.last_error)


hipDriverGetVersion = hipRuntimeGetVersion
hipGetLastError = hipPeekAtLastError  # `dispatch` clears it


def hipGetDeviceCount(thread: Thread, count: Pointer) -> None:
    count.set(len(thread.machine.devices))
    require(thread.machine.devices, hip.hipErrorNoDevice)


def hipGetDevice(thread: Thread, index: Pointer) -> None:
    index.set(thread.device_index)


def hipSetDevice(thread: Thread, index: int) -> None:
    thread.device_index = thread.machine.device(index).index


def hipGetDevicePropertiesR0600(thread: Thread, properties: Pointer, index: int) -> None:
    properties.set(thread.machine.device(index).properties)


def hipDeviceGetAttribute(thread: Thread, value: Pointer, attribute: int, index: int) -> None:
    value.set(present(thread.machine.device(index).attributes.get(attribute)))


def hipDeviceGetPCIBusId(thread: Thread, text: Pointer, length: int, index: int) -> None:
    name = f"0000:{thread.machine.device(index).properties.pciBusID:02x}:00.0".encode()
    require(length > 0)
    thread.program.write(text.address, name[: length - 1] + b"\0")
    require(length > len(name))


def hipDeviceGetByPCIBusId(thread: Thread, index: Pointer, text: Pointer) -> None:
    bus = int(present(re.match(r"0{1,4}:([\da-fA-F]{1,2}):00?\.0", thread.program.text(text.address)))[1], 16)
    index.set(present(next((gpu.index for gpu in thread.machine.devices if gpu.properties.pciBusID == bus), None)))


def hipDeviceSynchronize(thread: Thread) -> None:
    forbid(thread.machine.captures)
    thread.wait_for(thread.device.outstanding(), thread.device.trim_pools)


def hipDeviceReset(thread: Thread) -> None:
    machine, device = thread.machine, thread.device
    machine.executor.fault = hip.hipSuccess
    machine.captures = [capture for capture in machine.captures if capture.origin.device is not device]
    thread.wait_for(device.outstanding(), device.reset)


def hipGetDeviceFlags(thread: Thread, flags: Pointer) -> None:
    flags.set(thread.device.flags)


def hipSetDeviceFlags(thread: Thread, flags: int) -> None:
    schedule = flags & hip.hipDeviceScheduleMask
    require(schedule.bit_count() <= 1 and not flags & ~(schedule | hip.hipDeviceMapHost | hip.hipDeviceLmemResizeToMax))
    thread.device.flags = schedule


def _check_limit(thread: Thread, limit: int) -> None:
    require(limit in ENUMS["hipLimit_t"].values())
    require(limit in thread.device.limits, hip.hipErrorUnsupportedLimit)


def hipDeviceGetLimit(thread: Thread, value: Pointer, limit: int) -> None:
    _check_limit(thread, limit)
    value.set(thread.device.limits[limit])


def hipDeviceSetLimit(thread: Thread, limit: int, value: int) -> None:
    _check_limit(thread, limit)
    require(value <= (LARGEST_STACK if limit == hip.hipLimitStackSize else thread.device.properties.totalGlobalMem))
    thread.device.limits[limit] = value


def hipDeviceGetCacheConfig(thread: Thread, configuration: Pointer) -> None:
    configuration.set(hip.hipFuncCachePreferNone)


def hipDeviceSetCacheConfig(thread: Thread, configuration: int) -> None:
    require(configuration in ENUMS["hipFuncCache_t"].values())


def hipDeviceGetSharedMemConfig(thread: Thread, configuration: Pointer) -> None:
    configuration.set(hip.hipSharedMemBankSizeFourByte)


def hipDeviceSetSharedMemConfig(thread: Thread, configuration: int) -> None:
    require(configuration in ENUMS["hipSharedMemConfig"].values())


def hipDeviceCanAccessPeer(thread: Thread, answer: Pointer, index: int, peer: int) -> None:
    answer.set(index != peer and thread.machine.device(index) is not thread.machine.device(peer))


def _set_peer_access(thread: Thread, peer: int, enabled: bool, unchanged: int) -> None:
    require(thread.machine.device(peer) is not thread.device, hip.hipErrorInvalidDevice)
    allocations, pair = thread.allocations, (thread.device_index, peer)
    require((pair in allocations.peers) != enabled, unchanged)
    allocations.peers ^= {pair}
    for allocation in allocations:
        allocations.remap(allocation)


def hipDeviceEnablePeerAccess(thread: Thread, peer: int, flags: int) -> None:
    require(not flags)
    _set_peer_access(thread, peer, True, hip.hipErrorPeerAccessAlreadyEnabled)


def hipDeviceDisablePeerAccess(thread: Thread, peer: int) -> None:
    _set_peer_access(thread, peer, False, hip.hipErrorPeerAccessNotEnabled)


def hipDeviceGetP2PAttribute(thread: Thread, value: Pointer, attribute: int, first: int, second: int) -> None:
    require(thread.machine.device(first) is not thread.machine.device(second), hip.hipErrorInvalidDevice)
    answers = {
        hip.hipDevP2PAttrPerformanceRank: _PCIE_LINK,
        hip.hipDevP2PAttrAccessSupported: 1,
        hip.hipDevP2PAttrNativeAtomicSupported: 1,
        hip.hipDevP2PAttrHipArrayAccessSupported: 0,
    }
    value.set(present(answers.get(attribute)))
