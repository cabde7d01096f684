"""Data-parallel primitives: a modifier by which an instruction takes its first source from another lane."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ptxc.sim import operands
from ptxc.sim.arrays import Array
from ptxc.sim.faults import unsupported
from ptxc.sim.operands import Kind, Reader
from ptxc.sim.syntax import Instruction
from ptxc.sim.waves import Group

_NONE = -1

# For each control: the source of `lane`, given its place in its row of 16 and the control's number.
_SOURCES: dict[str, Callable[[Array, Array, int], Array]] = {
    "row_shl": lambda lane, place, n: np.where(place + n < 16, lane + n, _NONE),
    "row_shr": lambda lane, place, n: np.where(place >= n, lane - n, _NONE),
    "row_ror": lambda lane, place, n: lane - place + (place - n) % 16,
    "row_mirror": lambda lane, place, n: lane ^ 15,
    "row_half_mirror": lambda lane, place, n: lane ^ 7,
    "row_share": lambda lane, place, n: lane - place + n,
    "row_newbcast": lambda lane, place, n: lane - place + n,
    "row_xmask": lambda lane, place, n: lane ^ n,
    "row_bcast": lambda lane, place, n: (lane & ~n) - 1,
    "wave_shl": lambda lane, place, n: np.where(lane < 63, lane + 1, _NONE),
    "wave_shr": lambda lane, place, n: lane - 1,
    "wave_rol": lambda lane, place, n: (lane + 1) % 64,
    "wave_ror": lambda lane, place, n: (lane - 1) % 64,
}


@dataclass(frozen=True, eq=False)
class Permutation:
    sources: Array  # the lane that each lane reads, or _NONE
    enabled: Array  # by the row and bank masks
    fetch_inactive: bool
    zero_if_missing: bool  # otherwise a lane without a source is not written

    def fetch(self, text: str, kind: Kind) -> Reader:
        read = operands.bits_reader(text, kind)
        return lambda group: np.where(self._has_source(group), read(group).take(self.sources, axis=1), 0)

    def written_lanes(self, group: Group) -> Array:
        written: Array = group.active_lanes() & self.enabled
        return written if self.zero_if_missing else written & self._has_source(group)

    def _has_source(self, group: Group) -> Array:
        exists: Array = self.sources != _NONE
        return exists if self.fetch_inactive or group.mask is None else exists & group.mask.take(self.sources, axis=1)


def take_permutation(instruction: Instruction) -> Permutation | None:
    if not instruction.mnemonic.endswith("_dpp"):
        return None
    lane = np.arange(instruction.lanes)
    fetch_inactive = bool(instruction.number("fi"))
    if "dpp8" in instruction.modifiers:
        sources = (lane & ~7) + np.array(instruction.numbers("dpp8"))[lane & 7]
        return Permutation(sources, lane >= 0, fetch_inactive, zero_if_missing=True)
    rows, banks = instruction.number("row_mask", 15), instruction.number("bank_mask", 15)
    enabled = (rows >> lane // 16) & (banks >> lane // 4 % 4) & 1 == 1
    return Permutation(_take_sources(instruction, lane), enabled, fetch_inactive, instruction.flag("bound_ctrl"))


def _take_sources(instruction: Instruction, lane: Array) -> Array:
    if "quad_perm" in instruction.modifiers:
        sources: Array = (lane & ~3) + np.array(instruction.numbers("quad_perm"))[lane & 3]
        return sources
    for control, source_of in _SOURCES.items():
        if (number := instruction.take(control)) is not None:
            return source_of(lane, lane & 15, int(number or "0", 0))
    raise unsupported(f"the lane pattern of `{instruction.text}`")
