"""Each AMD GPU as data. Code asks about these capabilities, not about chip names."""

from typing import Literal, NamedTuple

from ptxc.diagnostics.catalog import inputs
from ptxc.errors import refuse

WARP_SIZE = 32
MAX_BLOCK_THREADS = 1024
BARRIERS_PER_BLOCK = 16  # in PTX; the hardware has one
LARGEST_STACK = 127 * 1024  # bytes for a thread, within every target's limit on scratch
LARGEST_DYNAMIC_STACK = 16 * 1024  # HIP releases of 2024 cut a larger one to this, in silence


class Target(NamedTuple):
    name: str
    family: str
    generation: int  # of the instruction set: 9 (CDNA), 10, 11 or 12
    wave_size: int
    matrix: Literal["wmma11", "wmma12", "mfma90a", "mfma942"] | None
    vector_registers: int  # per lane of one SIMD, shared by its resident waves
    register_granule: int
    waves_per_simd: int
    shared_bytes: int = 64 * 1024
    tick_nanoseconds: int = 10  # of the steady clock
    architected_scratch: bool = False  # the hardware finds a wave's stack, with no buffer descriptor

    @property
    def warps_per_wave(self) -> int:
        return self.wave_size // WARP_SIZE


def _rdna(family: str, generation: int, registers: int, *names: str) -> list[Target]:
    matrix: Literal["wmma11", "wmma12"] | None = None if generation < 11 else "wmma11" if generation == 11 else "wmma12"
    model = Target("", family, generation, 32, matrix, registers, registers // 64, 16)
    return [model._replace(name=name, architected_scratch=generation > 10) for name in names]


TARGETS = {
    target.name: target
    for target in (
        *_rdna("RDNA4", 12, 1536, "gfx1200", "gfx1201"),
        *_rdna("RDNA3", 11, 1536, "gfx1100", "gfx1101"),
        *_rdna("RDNA3", 11, 1024, "gfx1102", "gfx1103"),
        *_rdna("RDNA3.5", 11, 1024, "gfx1150"),
        *_rdna("RDNA3.5", 11, 1536, "gfx1151"),
        *_rdna("RDNA2", 10, 1024, "gfx1030", "gfx1031", "gfx1032"),
        Target("gfx90a", "CDNA2", 9, 64, "mfma90a", 512, 8, 8, tick_nanoseconds=40),
        Target("gfx942", "CDNA3", 9, 64, "mfma942", 512, 8, 8, architected_scratch=True),
        Target("gfx950", "CDNA4", 9, 64, "mfma942", 512, 8, 8, architected_scratch=True, shared_bytes=160 * 1024),
    )
}


def find_target(arch: str) -> Target:
    """The target of this name. HIP's feature suffixes, as in `gfx90a:sramecc+:xnack-`, are ignored."""
    if target := TARGETS.get(arch.partition(":")[0].strip().lower()):
        return target
    nvidia = arch.startswith(("sm_", "compute_"))
    message = f"`{arch}` is an NVIDIA architecture; name the AMD GPU" if nvidia else f"unknown architecture `{arch}`"
    raise refuse(inputs.UNKNOWN_ARCH, message, help=f"choose from {', '.join(TARGETS)}")
