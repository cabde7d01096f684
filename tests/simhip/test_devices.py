"""What the provider says about devices and kernels, and how it reports faults."""

import ctypes

import pytest
from support.hip_kernels import Gpus, code_object, pointers_to
from support.simulated_hip import Hip, needs_provider

import ptxc
from ptxc.native.hip_abi import hip
from ptxc.native.simhip.properties import attributes_of, properties_of
from ptxc.targets import TARGETS

pytestmark = needs_provider


@pytest.mark.parametrize("target", TARGETS.values(), ids=list(TARGETS))
def test_each_target_has_properties_that_its_attributes_repeat(target):
    properties = properties_of(target, 0)
    attributes = attributes_of(target, properties)
    assert properties.name.endswith(b"(simulated)")
    assert f"gfx{properties.major}{properties.minor}" == target.name[:-1]
    assert attributes[hip.hipDeviceAttributeWarpSize] == target.wave_size
    assert attributes[hip.hipDeviceAttributeMaxSharedMemoryPerBlock] == target.shared_bytes
    assert attributes[hip.hipDeviceAttributeMultiprocessorCount] == properties.multiProcessorCount > 0
    assert hip.hipDeviceAttributeTccDriver not in attributes


def test_devices_are_told_apart(gpu):
    assert gpu.GetDeviceCount(...) == 2
    assert gpu.GetDevicePropertiesR0600(..., 1).multiProcessorCount == 16  # pairs of compute units
    gpu.DeviceGetPCIBusId(name := ctypes.create_string_buffer(13), 13, 1)
    assert gpu.DeviceGetByPCIBusId(..., name) == 1
    assert gpu.status("DeviceGetPCIBusId", name, 12, 1) == "InvalidValue"
    assert gpu.status("SetDevice", 2) == gpu.status("PeekAtLastError") == gpu.status("GetLastError") == "InvalidDevice"
    assert gpu.status("GetLastError") == "Success"


def test_limits_and_flags(gpu):
    gpu.DeviceSetLimit(hip.hipLimitMallocHeapSize, 1 << 24)
    assert gpu.DeviceGetLimit(..., hip.hipLimitMallocHeapSize) == 1 << 24
    assert gpu.status("DeviceGetLimit", ..., hip.hipLimitPrintfFifoSize) == "UnsupportedLimit"
    gpu.SetDeviceFlags(hip.hipDeviceScheduleYield | hip.hipDeviceMapHost)
    assert gpu.GetDeviceFlags(...) == hip.hipDeviceScheduleYield
    assert gpu.status("SetDeviceFlags", 3) == "InvalidValue"


def test_modules(gpu, tmp_path, monkeypatch):
    bundle = ptxc.make_bundle([code_object("gfx942"), code_object("gfx1200")])
    (tmp_path / "both.hsaco").write_bytes(bundle)
    monkeypatch.chdir(tmp_path)
    for module in (gpu.ModuleLoad(..., b"both.hsaco"), gpu.ModuleLoadData(..., bundle)):
        address, size = gpu.ModuleGetGlobal(..., ..., module, b"table")
        assert (size, gpu.fetch(address, 4)) == (16, [1, 2, 3, 4])
        assert gpu.status("Memset", address, 0, 17) == "InvalidValue"
        assert gpu.status("ModuleGetFunction", ..., module, b"absent") == "NotFound"
        gpu.ModuleUnload(module)
        assert gpu.status("ModuleGetFunction", ..., module, b"add") == "InvalidHandle"
    assert gpu.status("ModuleLoadData", ..., code_object("gfx942")) == "NoBinaryForGpu"
    assert gpu.status("ModuleLoadData", ..., bytes(100)) == "InvalidImage"
    assert gpu.status("ModuleLoad", ..., b"absent") == "FileNotFound"


def test_attributes_and_occupancy(gpu):
    reverse, add = gpu.kernel("reverse"), gpu.kernel("add")
    assert gpu.FuncGetAttribute(..., hip.HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, reverse) == 128
    assert gpu.FuncGetAttribute(..., hip.HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, reverse) == 48 << 10
    assert gpu.ModuleOccupancyMaxActiveBlocksPerMultiprocessor(..., add, 256, 0) == 8
    assert gpu.ModuleOccupancyMaxActiveBlocksPerMultiprocessor(..., add, 1025, 0) == 0
    assert gpu.ModuleOccupancyMaxActiveBlocksPerMultiprocessor(..., reverse, 128, 0) == 4
    assert gpu.ModuleOccupancyMaxActiveBlocksPerMultiprocessor(..., reverse, 128, 16 << 10) == 2
    assert gpu.ModuleOccupancyMaxPotentialBlockSize(..., ..., add, 0, 0) == [32, 1024]


@pytest.mark.parametrize(
    ("kernel", "sizes", "status"),
    [
        ("add", {"block": 1025}, "InvalidValue"),
        ("add", {"grid": 0}, "InvalidValue"),
        ("add", {"grid": 2**22, "block": 1024}, "InvalidConfiguration"),
        ("add", {"shared": 65537}, "InvalidValue"),
        ("reverse", {"block": 129}, "LaunchFailure"),
    ],
)
def test_a_bad_launch_is_refused_and_leaves_no_fault(gpu, kernel, sizes, status):
    assert gpu.try_launch(kernel, 0, 0, **sizes) == status
    gpu.DeviceSynchronize()


def test_all_blocks_of_a_cooperative_launch_are_resident(gpu):
    def launch(blocks):
        sizes = (blocks, 1, 1, 1024, 1, 1, 0)
        return gpu.status("ModuleLaunchCooperativeKernel", gpu.kernel("meet"), *sizes, 0, pointers_to(arrivals))

    arrivals = gpu.on_device(0)
    assert (launch(33), launch(32)) == ("CooperativeLaunchTooLarge", "Success")
    assert gpu.fetch(arrivals) == [32]


def test_faults_are_described_and_last_until_a_reset(capfd):
    gpu = Gpus("gfx942", CHECK="races")
    seen, values = gpu.pinned(0), gpu.on_device(*range(60))
    gpu.launch("add", values, 1, block=64)
    gpu.launch("add", seen, 1)
    assert gpu.status("DeviceSynchronize") == gpu.status("Malloc", ..., 4) == "IllegalAddress"
    notice, *fault = capfd.readouterr().err.splitlines()
    assert notice == "ptxc: running on the simulator (gfx942), not on a GPU"
    assert "out-of-bounds" in fault[0] and "kernel `add`, block (0, 0, 0), thread (60, 0, 0)" in fault[1]
    assert fault[2].endswith("kernels.cu:1")
    gpu.DeviceReset()
    assert seen[0] == 0 and gpu.status("Free", values) == "InvalidValue"
    gpu.launch("trap")
    assert gpu.status("StreamSynchronize", 0) == "LaunchFailure"
    gpu.DeviceReset()
    gpu.launch("reverse", gpu.on_device(*[0] * 128), block=128)
    assert gpu.status("DeviceSynchronize") == "LaunchFailure"
    assert "shared-memory race" in capfd.readouterr().err


def test_a_bad_setting_is_named(capfd):
    assert Hip(GPUS="gfx1200", SEED="x").status("GetDeviceCount", ...) == "NoDevice"
    assert "PTXC_SIM_SEED must be a whole number, not 'x'" in capfd.readouterr().err
