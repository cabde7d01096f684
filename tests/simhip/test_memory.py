"""Each kind of memory, and the copies and fills between them."""

import ctypes
import itertools

import numpy as np
import pytest
from support.hip_kernels import array_at
from support.simulated_hip import address_of, needs_provider

from ptxc.native.hip_abi import hip

pytestmark = needs_provider
KINDS = ("pageable", "device", "pinned", "managed", "registered")


@pytest.fixture
def allocate(gpu):
    """Gives the address of so many bytes of a kind."""
    arrays, registered = [], []

    def of_kind(kind, size):
        if kind in ("pageable", "registered"):
            arrays.append(np.zeros(size + 4, np.uint8)[4:])  # on no page boundary
            if kind == "registered":
                gpu.HostRegister(arrays[-1], size, 0)
                registered.append(arrays[-1])
            return address_of(arrays[-1])
        call, *flags = {"device": [gpu.Malloc], "pinned": [gpu.HostMalloc, 0], "managed": [gpu.MallocManaged, 1]}[kind]
        return call(..., size, *flags)

    yield of_kind
    gpu.DeviceReset()
    for array in registered:
        gpu.HostUnregister(array)


@pytest.mark.parametrize(("source_kind", "target_kind"), list(itertools.product(KINDS, repeat=2)))
def test_a_box_is_copied_between_any_two_kinds(gpu, allocate, source_kind, target_kind):
    given = np.random.default_rng(1).integers(256, size=(4, 5, 16), dtype=np.uint8)
    wanted, found = np.zeros((3, 6, 24), np.uint8), np.empty((3, 6, 24), np.uint8)
    source, target = allocate(source_kind, given.size), allocate(target_kind, wanted.size)
    gpu.Memcpy(source, given, given.size, hip.hipMemcpyDefault)
    gpu.Memcpy(target, wanted, wanted.size, hip.hipMemcpyDefault)
    box = hip.hipMemcpy3DParms(
        srcPtr=(source, 16, 16, 5), srcPos=(3, 1, 2), dstPtr=(target, 24, 24, 6), dstPos=(9, 2, 1), extent=(7, 3, 2)
    )
    box.kind = hip.hipMemcpyDefault
    gpu.Memcpy3DAsync(box, 0)
    gpu.Memcpy(found, target, found.size, hip.hipMemcpyDefault)
    wanted[1:3, 2:5, 9:16] = given[2:4, 1:4, 3:10]
    assert (found == wanted).all()


@pytest.mark.parametrize("kind", KINDS[1:])
def test_fills(gpu, allocate, kind):
    address = allocate(kind, 32)
    gpu.MemsetD32(address, 0x01020304, 8)
    gpu.MemsetD16Async(address + 4, 0x0506, 2, 0)
    gpu.Memset2D(address + 8, 8, -1, 4, 2)
    gpu.Memset(address + 28, 0x100, 4)
    assert gpu.fetch(address, 8) == [0x01020304, 0x05060506, -1, 0x01020304, -1, 0x01020304, 0x01020304, 0]
    assert gpu.status("Memset", address + 1, 0, 32) == "InvalidValue"


@pytest.mark.parametrize("kind", KINDS[2:])
def test_kernel_and_host_share_an_address(gpu, allocate, kind):
    values = array_at(allocate(kind, 4 * 300), 300)
    for turn in range(2):
        values[:] = np.arange(300) + turn
        gpu.launch("add", gpu.HostGetDevicePointer(..., values[100:], 0), 256, block=100)
        assert values[100] == 100 + turn
        values[0] = -1
        gpu.DeviceSynchronize()
        assert values.tolist() == [-1] + [n + turn + 256 * (100 <= n < 200) for n in range(1, 300)]


def test_a_kernel_reaches_neither_pageable_nor_freed_memory(gpu):
    gpu.HostFree(freed := gpu.HostMalloc(..., 4, 0))
    for address in (np.zeros(1, np.int32), freed):
        gpu.launch("add", address, 1)
        assert gpu.status("DeviceSynchronize") == "IllegalAddress"
        gpu.DeviceReset()


def test_pointers_are_described(gpu, allocate):
    found = {kind: gpu.PointerGetAttributes(..., allocate(kind, 8) + 4) for kind in KINDS}
    assert {kind: (one.type, bool(one.hostPointer), bool(one.devicePointer)) for kind, one in found.items()} == {
        "pageable": (hip.hipMemoryTypeUnregistered, False, False),
        "device": (hip.hipMemoryTypeDevice, False, True),
        "pinned": (hip.hipMemoryTypeHost, True, True),
        "managed": (hip.hipMemoryTypeManaged, True, True),
        "registered": (hip.hipMemoryTypeHost, True, True),
    }
    address, pitch = gpu.MallocPitch(..., ..., 257, 3)
    assert (pitch, gpu.MemGetAddressRange(..., ..., address + 600)) == (512, [address, 1536])


def test_memory_is_counted_and_runs_out(gpu):
    free, total = gpu.MemGetInfo(..., ...)
    address = gpu.Malloc(..., 1000)
    assert (gpu.MemGetInfo(..., ...), total) == ([free - 1000, total], 16 << 30)
    assert gpu.status("Malloc", ..., free) == gpu.status("HostMalloc", ..., 2**64 - 1, 0) == "OutOfMemory"
    gpu.Free(address)
    assert (gpu.status("Free", address), gpu.MemGetInfo(..., 0)) == ("InvalidValue", free)


def test_bad_copies(gpu):
    host, device = np.zeros(8, np.uint8), gpu.Malloc(..., 8)
    assert gpu.status("Memcpy", device, host, 9, hip.hipMemcpyHostToDevice) == "InvalidValue"
    assert gpu.status("Memcpy", device, 4096, 8, hip.hipMemcpyHostToDevice) == "InvalidValue"
    assert gpu.status("Memcpy", host, host, 8, hip.hipMemcpyHostToDevice) == "InvalidValue"
    assert gpu.status("Memcpy", device, host, 8, 17) == "InvalidMemcpyDirection"
    assert gpu.status("Memcpy2D", device, 2, host, 4, 4, 2, hip.hipMemcpyHostToDevice) == "InvalidPitchValue"
    assert gpu.status("Memcpy2D", device, 8, host, 4, 4, 2, hip.hipMemcpyHostToDevice) == "InvalidValue"


@pytest.mark.parametrize(
    ("call", "waits"),
    [
        (lambda gpu, device, other, host: gpu.Memcpy(device, host, 4, 4), True),
        (lambda gpu, device, other, host: gpu.Memcpy(device, other, 4, 4), False),
        (lambda gpu, device, other, host: gpu.MemcpyAsync(device, host, 4, 4, 0), False),
        (lambda gpu, device, other, host: gpu.MemcpyAsync(host, device, 4, 4, 0), True),
        (lambda gpu, device, other, host: gpu.Memset(device, 0, 4), False),
        (lambda gpu, device, other, host: gpu.Memset(device + 1, 0, 3), True),
        (lambda gpu, device, other, host: gpu.Free(device), True),
    ],
)
def test_only_the_calls_that_wait_in_hip_wait(gpu, call, waits):
    arguments, witness = (gpu.on_device(0), gpu.on_device(0), np.zeros(1, np.int32)), gpu.pinned(0)
    gpu.launch("add", witness, 1)
    call(gpu, *arguments)
    assert witness[0] == waits


def test_pageable_memory_is_read_at_the_call_and_pinned_memory_later(gpu):
    device, pageable, pinned = gpu.on_device(0, 0), np.ones(1, np.int32), gpu.pinned(1)
    gpu.MemcpyHtoDAsync(device, pageable, 4, 0)
    gpu.MemcpyHtoDAsync(device + 4, pinned, 4, 0)
    pageable[0] = pinned[0] = 2
    assert gpu.fetch(device, 2) == [1, 2]


def test_a_peers_memory_is_reached_only_while_that_is_enabled(gpu):
    gpu.SetDevice(1)
    theirs = gpu.on_device(5)
    gpu.SetDevice(0)
    gpu.MemcpyPeer(ours := gpu.on_device(0), 0, theirs, 1, 4)
    gpu.DeviceEnablePeerAccess(1, 0)
    assert gpu.status("DeviceEnablePeerAccess", 1, 0) == "PeerAccessAlreadyEnabled"
    gpu.launch("add", theirs, 1)
    assert gpu.fetch(ours) + gpu.fetch(theirs) == [5, 6]
    gpu.DeviceDisablePeerAccess(1)
    gpu.launch("add", theirs, 1)
    assert gpu.status("DeviceSynchronize") == "IllegalAddress"


def test_a_pool_reuses_memory_only_where_that_is_safe(gpu):
    def count(attribute):
        return gpu.MemPoolGetAttribute(gpu.DeviceGetDefaultMemPool(..., 0), attribute, ...)

    first, second = gpu.streams(2)
    address = gpu.MallocAsync(..., 1024, first)
    gpu.launch("add", address, 1, stream=first)
    gpu.FreeAsync(address, first)
    assert gpu.status("FreeAsync", address, first) == "InvalidValue"
    assert gpu.MallocAsync(..., 1024, second) != address == gpu.MallocAsync(..., 1000, first)
    gpu.FreeAsync(address, first)
    assert (count(hip.hipMemPoolAttrUsedMemCurrent), count(hip.hipMemPoolAttrReservedMemCurrent)) == (1024, 2048)
    gpu.StreamSynchronize(first)
    assert (count(hip.hipMemPoolAttrReservedMemCurrent), count(hip.hipMemPoolAttrReservedMemHigh)) == (1024, 2048)


def test_a_pool_has_a_limit_and_admits_other_devices(gpu):
    here, there = (hip.hipMemLocation(hip.hipMemLocationTypeDevice, index) for index in range(2))
    pool = gpu.MemPoolCreate(..., hip.hipMemPoolProps(hip.hipMemAllocationTypePinned, location=there, maxSize=100))
    gpu.Memset(address := gpu.MallocFromPoolAsync(..., 100, pool, 0), 0, 4)
    assert gpu.status("MallocFromPoolAsync", ..., 1, pool, 0) == "OutOfMemory"
    assert gpu.MemPoolGetAccess(..., pool, here) == hip.hipMemAccessFlagsProtNone
    gpu.MemPoolSetAccess(pool, hip.hipMemAccessDesc(here, hip.hipMemAccessFlagsProtReadWrite), 1)
    gpu.MemPoolDestroy(pool)
    gpu.launch("add", address, 3)
    assert gpu.fetch(address) == [3]


def test_advice_is_kept_by_page(gpu):
    def ask(attribute, offset, size, count=1):
        gpu.MemRangeGetAttribute(answer := (ctypes.c_int * count)(), 4 * count, attribute, address + offset, size)
        return list(answer)

    address = gpu.MallocManaged(..., 3 * 4096, hip.hipMemAttachGlobal)
    gpu.MemAdvise(address, 8192, hip.hipMemAdviseSetReadMostly, 0)
    gpu.MemAdvise(address, 1, hip.hipMemAdviseSetAccessedBy, 1)
    gpu.MemPrefetchAsync(address + 4096, 1, hip.hipCpuDeviceId, 0)
    assert [ask(hip.hipMemRangeAttributeReadMostly, 4096, size) for size in (4096, 4097)] == [[1], [0]]
    assert ask(hip.hipMemRangeAttributeAccessedBy, 0, 4096, 2) == [1, hip.hipInvalidDeviceId]
    assert ask(hip.hipMemRangeAttributeLastPrefetchLocation, 5000, 8) == [hip.hipCpuDeviceId]
