"""What HIP reports about a device."""

from __future__ import annotations

import re

from ptxc.native.hip_abi import ENUMS, Struct, hip
from ptxc.native.simhip.cards import CARDS
from ptxc.targets import MAX_BLOCK_THREADS, Target

INT_MAX = 2**31 - 1
MAX_GRID = (INT_MAX, 65536, 65536)
PITCH_ALIGNMENT = 256
SIMDS = 4  # of a compute unit on Vega and CDNA, and of the pair that HIP counts as one multiprocessor on RDNA
_ARCH_FEATURES = 0b0_1001_0111_1111_1111  # all but funnel shifts, extended barriers, surfaces and nested launches
_SUPPORTED = (
    "deviceOverlap canMapHostMemory concurrentKernels streamPrioritiesSupported globalL1CacheSupported "
    "localL1CacheSupported managedMemory concurrentManagedAccess hostNativeAtomicSupported cooperativeLaunch "
    "hostRegisterSupported memoryPoolsSupported"
)
# Most attributes have the name of their property, but for case.
_PROPERTY_OF = {
    "KernelExecTimeout": "kernelExecTimeoutEnabled",
    "ComputeCapabilityMajor": "major",
    "ComputeCapabilityMinor": "minor",
    "MaxPitch": "memPitch",
    "MaxRegistersPerBlock": "regsPerBlock",
    "MaxRegistersPerMultiprocessor": "regsPerMultiprocessor",
    "MaxSharedMemoryPerBlock": "sharedMemPerBlock",
    "MaxTexture1DWidth": "maxTexture1D",
    "TotalConstantMemory": "totalConstMem",
}
_UNANSWERED = re.compile("Luid|Hdp.*|TccDriver|SingleToDouble.*|MaxSurfaceCubemap|ClockInstructionRate")


def properties_of(target: Target, index: int) -> Struct:
    card = CARDS[target.name]
    multiprocessors = card.compute_units // target.compute_units_per_block
    threads = SIMDS * target.waves_per_simd * target.wave_size
    return hip.hipDeviceProp_t(
        name=f"AMD {card.name} (simulated)".encode(),
        gcnArchName=(target.name + (":sramecc+:xnack-" if target.has_ecc else "")).encode(),
        uuid=hip.hipUUID(f"simulated{index:07}".encode()),
        major=target.generation,
        minor=int(target.name[-2]),
        pciBusID=index + 1,
        integrated=card.integrated,
        ECCEnabled=target.has_ecc,
        multiProcessorCount=multiprocessors,
        clockRate=card.megahertz * 1000,
        clockInstructionRate=1_000_000,
        totalGlobalMem=card.memory_gibibytes << 30,
        memoryClockRate=card.memory_megahertz * 1000,
        memoryBusWidth=card.bus_bits,
        l2CacheSize=card.l2_kibibytes << 10,
        persistingL2CacheMaxSize=card.l2_kibibytes << 10,
        totalConstMem=INT_MAX,
        memPitch=INT_MAX,
        warpSize=target.wave_size,
        maxThreadsPerBlock=MAX_BLOCK_THREADS,
        maxThreadsDim=(MAX_BLOCK_THREADS,) * 3,
        maxGridSize=MAX_GRID,
        maxThreadsPerMultiProcessor=threads,
        maxBlocksPerMultiProcessor=threads // MAX_BLOCK_THREADS,  # as HIP has it, though more small blocks fit
        regsPerBlock=65536,
        regsPerMultiprocessor=65536,
        sharedMemPerBlock=target.shared_bytes,
        sharedMemPerBlockOptin=target.shared_bytes,
        sharedMemPerMultiprocessor=target.shared_bytes * multiprocessors,  # HIP gives that of the whole device
        maxSharedMemoryPerMultiProcessor=target.shared_bytes,
        textureAlignment=PITCH_ALIGNMENT,
        texturePitchAlignment=PITCH_ALIGNMENT,
        surfaceAlignment=PITCH_ALIGNMENT,
        asyncEngineCount=8,
        arch=_ARCH_FEATURES,
        **dict.fromkeys(_SUPPORTED.split(), 1),
    )


def attributes_of(target: Target, properties: Struct) -> dict[int, int]:
    """Those that HIP answers. The simulator has no images, stream memory operations or virtual memory."""
    fields = {name.lower(): getattr(properties, name) for name, _ in properties._fields_}
    others = {
        **{f"MaxBlockDim{axis}": size for axis, size in zip("XYZ", properties.maxThreadsDim, strict=True)},
        **{f"MaxGridDim{axis}": size for axis, size in zip("XYZ", MAX_GRID, strict=True)},
        **{f"MaxTexture{extent}": 0 for extent in ("2DWidth", "2DHeight", "3DWidth", "3DHeight", "3DDepth")},
        **dict.fromkeys(("ImageSupport", "CanUseStreamWaitValue", "VirtualMemoryManagementSupported"), 0),
        **dict.fromkeys(("UnifiedAddressing", "FineGrainSupport"), 1),
        "WallClockRate": 10**6 // target.tick_nanoseconds,
        "PhysicalMultiProcessorCount": properties.multiProcessorCount,
    }
    answers = {}
    for enumerator, number in ENUMS["hipDeviceAttribute_t"].items():
        name = enumerator.removeprefix("hipDeviceAttribute")
        value = others.get(name, fields.get(_PROPERTY_OF.get(name, name).lower()))
        if isinstance(value, int) and not _UNANSWERED.fullmatch(name):
            answers[number] = min(value, INT_MAX)
    return answers
