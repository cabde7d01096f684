"""Each AMD GPU as data. Code asks about these capabilities, not about chip names."""

from typing import Literal, NamedTuple

from ptxc.diagnostics.catalog import inputs
from ptxc.errors import refuse

NATIVE = "native"  # in place of an architecture: the GPUs present
WARP_SIZE = 32
MAX_BLOCK_THREADS = 1024
BARRIERS_PER_BLOCK = 16  # in PTX; the hardware has one
LARGEST_STACK = 127 * 1024  # bytes for a thread, within every target's limit on scratch
LARGEST_DYNAMIC_STACK = 16 * 1024  # HIP releases of 2024 cut a larger one to this, in silence

Dim3 = tuple[int, int, int]  # the extents of a grid or a block, or a place in one


class Target(NamedTuple):
    name: str
    family: str  # for people to read
    generation: int  # of the instruction set: 9 (Vega and CDNA), 10, 11 or 12
    wave_size: int
    vector_registers: int  # per lane of one SIMD, shared by its resident waves
    register_granule: int
    waves_per_simd: int
    scalar_registers: int | None = None  # of one SIMD, where its waves share them
    shared_bytes: int = 64 * 1024  # of one compute unit, and the most for a block
    compute_units_per_block: int = 1  # a block's waves spread over so many, which pool their shared memory
    tick_nanoseconds: int = 10  # of the steady clock
    matrix: Literal["wmma11", "wmma12", "mfma908", "mfma90a", "mfma942", "mfma950"] | None = None
    accumulators: Literal["separate", "unified"] | None = None  # MFMA's registers, beside the vector registers
    dot_products: bool = True  # of packed f16 and bytes
    row_permutes: bool = False  # `v_permlanex16`, and DPP's `row_share` and `row_xmask`
    wide_cycle_counter: bool = True  # or else one of 20 bits
    packed_thread_ids: bool = False  # in one register
    architected_scratch: bool = False  # the hardware finds a wave's stack, with no buffer descriptor
    has_ecc: bool = False  # a 16-bit load then clears the register's other half
    fnuz_fp8: bool = False  # AMD's own 8-bit floats, and not the OCP ones
    half_products_flush: bool = False  # matrix and dot products take subnormal f16 and bf16 for zero
    atomic_add_flushes: bool = False  # f32 in global memory, whatever the mode
    misaligned_shared_bug: bool = False  # accesses of several words go wrong unless aligned to their size

    @property
    def warps_per_wave(self) -> int:
        return self.wave_size // WARP_SIZE


# Each family, by what it changed.
_VEGA20 = Target("", "GCN5.1", 9, 64, 256, 4, 10, scalar_registers=800, tick_nanoseconds=40, has_ecc=True)
_CDNA1 = _VEGA20._replace(family="CDNA1", matrix="mfma908", accumulators="separate", atomic_add_flushes=True)
_CDNA2 = _CDNA1._replace(
    family="CDNA2",
    vector_registers=512,
    register_granule=8,
    waves_per_simd=8,
    matrix="mfma90a",
    accumulators="unified",
    packed_thread_ids=True,
    half_products_flush=True,
)
_CDNA3 = _CDNA2._replace(
    family="CDNA3",
    tick_nanoseconds=10,
    matrix="mfma942",
    architected_scratch=True,
    fnuz_fp8=True,
    half_products_flush=False,
    atomic_add_flushes=False,
)
_CDNA4 = _CDNA3._replace(family="CDNA4", shared_bytes=160 * 1024, matrix="mfma950", fnuz_fp8=False)

_RDNA1 = Target(
    "", "RDNA1", 10, 32, 1024, 8, 20, compute_units_per_block=2, row_permutes=True, misaligned_shared_bug=True
)
_RDNA2 = _RDNA1._replace(family="RDNA2", register_granule=16, waves_per_simd=16, misaligned_shared_bug=False)
_RDNA3 = _RDNA2._replace(
    family="RDNA3",
    generation=11,
    matrix="wmma11",
    wide_cycle_counter=False,
    packed_thread_ids=True,
    architected_scratch=True,
    atomic_add_flushes=True,
)
_RDNA3_5 = _RDNA3._replace(family="RDNA3.5")
_RDNA4 = _RDNA3._replace(
    family="RDNA4", generation=12, matrix="wmma12", wide_cycle_counter=True, atomic_add_flushes=False
)


def _with_more_registers(family: Target) -> Target:
    return family._replace(vector_registers=1536, register_granule=24)


TARGETS = {
    name: family._replace(name=name)
    for names, family in (
        ("gfx1200 gfx1201", _with_more_registers(_RDNA4)),
        ("gfx1100 gfx1101", _with_more_registers(_RDNA3)),
        ("gfx1102 gfx1103", _RDNA3),
        ("gfx1150", _RDNA3_5),
        ("gfx1151", _with_more_registers(_RDNA3_5)),
        ("gfx1152 gfx1153", _RDNA3_5),
        ("gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036", _RDNA2),
        ("gfx1010", _RDNA1._replace(dot_products=False)),
        ("gfx1011 gfx1012", _RDNA1),
        ("gfx906", _VEGA20),
        ("gfx908", _CDNA1),
        ("gfx90a", _CDNA2),
        ("gfx942", _CDNA3),
        ("gfx950", _CDNA4),
    )
    for name in names.split()
}


def find_target(arch: str) -> Target:
    """The target of this name. HIP's feature suffixes, as in `gfx90a:sramecc+:xnack-`, are ignored."""
    if target := TARGETS.get(arch.partition(":")[0].strip().lower()):
        return target
    nvidia = arch.startswith(("sm_", "compute_"))
    message = f"`{arch}` is an NVIDIA architecture; name the AMD GPU" if nvidia else f"unknown architecture `{arch}`"
    raise refuse(inputs.UNKNOWN_ARCH, message, help=f"choose from {', '.join(TARGETS)}")
