"""How many waves of a kernel one SIMD holds at a time: what registers, shared memory and barriers leave room for."""

from __future__ import annotations

from ptxc.objects.contents import KernelInfo
from ptxc.targets import Target

_SIMDS_SHARING_LDS = 4  # a compute unit on Vega and CDNA, a work-group processor on RDNA
_BARRIERS_PER_COMPUTE_UNIT = 16


def waves_per_simd(kernel: KernelInfo, target: Target) -> int:
    """With blocks of the largest size, and no dynamic shared memory."""
    limits = [limit(kernel, target) for limit in (_by_registers, _by_shared_memory, _by_barriers)]
    return max(1, min(target.waves_per_simd, *limits))


def _by_registers(kernel: KernelInfo, target: Target) -> int:
    widths = max(1, kernel.wave_size // target.wave_size)  # a wave64 on RDNA takes two registers for each one
    granules = _divide_up(max(1, kernel.vector_registers) * widths, target.register_granule)
    waves = target.vector_registers // (granules * target.register_granule)
    if target.scalar_registers:
        return min(waves, target.scalar_registers // max(1, kernel.scalar_registers))
    return waves


def _by_shared_memory(kernel: KernelInfo, target: Target) -> int:
    if not kernel.shared_bytes:
        return target.waves_per_simd
    pool = target.shared_bytes * target.compute_units_per_block
    waves = pool // kernel.shared_bytes * _divide_up(kernel.max_block, kernel.wave_size)
    return _divide_up(waves, _SIMDS_SHARING_LDS)


def _by_barriers(kernel: KernelInfo, target: Target) -> int:
    waves = _divide_up(kernel.max_block, kernel.wave_size)
    if waves == 1:  # such a block takes no barrier
        return target.waves_per_simd
    return _divide_up(_BARRIERS_PER_COMPUTE_UNIT * target.compute_units_per_block * waves, _SIMDS_SHARING_LDS)


def _divide_up(amount: int, unit: int) -> int:
    return -(-amount // unit)
