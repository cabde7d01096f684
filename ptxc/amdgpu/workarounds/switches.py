"""The workarounds that are settings of LLVM, by name."""

from __future__ import annotations

from collections.abc import Container
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ptxc.targets import Target

_ALL = (9, 10, 11, 12)
FEATURES = {
    # On gfx11, LLVM allocates halves of registers by default, and can crash on a copy between a half and a whole one.
    "true16": "-real-true16",
    # The truth table is wrong where a tree of logic reads one value twice (llvm-project#198556).
    "bitop3": "-bitop3-insts",
    # See `dots`.
    "byte_dots": "-dot7-insts",
    "half_dots": "-dot10-insts",
}
# LLVM's option, and the generations on which it is switched off.
SWITCHED_OFF = {
    # RDNA3 can read a stale register in a dual instruction whose sources share a parity (llvm-project#220348).
    "dual_issue": ("amdgpu-enable-vopd", (11,)),
    # Selections of bytes and halves are extended and combined wrongly (llvm-project#198491, #218512).
    "sdwa": ("amdgpu-sdwa-peephole", (9, 10)),
    # A 64-bit product of 24-bit values loses its operands' masks, then becomes a 32-bit `mad` (llvm-project#198729).
    "mul24": ("amdgpu-codegenprepare-mul24", _ALL),
    # It runs within the optimiser, so before `thread_masks`, and removes lane reads of what only seems uniform.
    "lane_reads": ("amdgpu-enable-uniform-intrinsic-combine", _ALL),
}
SWITCHED_ON = {
    # Beside a call through a pointer, MFMA's sums go to AGPRs, which whole-wave mode copies with an illegal move.
    "vector_sums": "amdgpu-mfma-vgpr-form",
}
# Passes that never run. A process cannot get one back, so no target has them.
SKIPPED_PASSES = {
    # Without the phi at a loop's exit, lanes that left early read a scalar's last value (llvm-project#203256).
    "loop_exits": "opt-phis",
}


def features(without: Container[str]) -> str:
    return ",".join(feature for name, feature in FEATURES.items() if name not in without)


def options(target: Target, without: Container[str]) -> list[str]:
    """They hold for the whole process, so each request sets them all."""
    off = [
        f"-{option}={int(name in without or target.generation not in generations)}"
        for name, (option, generations) in SWITCHED_OFF.items()
    ]
    on = [f"-{option}={int(name not in without)}" for name, option in SWITCHED_ON.items()]
    return off + on + [f"-opt-disable={skipped}" for name, skipped in SKIPPED_PASSES.items() if name not in without]
