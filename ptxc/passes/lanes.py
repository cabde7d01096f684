"""A 32-thread warp inside an AMD wave. A wave of 64 holds two, and each lane sees only its own half.

Reading a lane that is not active gives 0, as a lane beyond the block, or one that has exited, does on NVIDIA.
"""

from __future__ import annotations

from collections.abc import Sequence

from ptxc.ir import I1, I32, Builder, Const, Value, ops
from ptxc.ir.types import integer
from ptxc.targets import WARP_SIZE, Target

_LANES = range(WARP_SIZE)
_ROW = 16
_DPP_ROW_LEFT, _DPP_ROW_RIGHT, _DPP_ROW_MIRROR, _DPP_HALF_MIRROR = 0x100, 0x110, 0x140, 0x141
_DPP_ROW_SHARE, _DPP_ROW_XOR = 0x150, 0x160


def _i32(number: int) -> Const:
    return Const(I32, number)


class Lanes:
    def __init__(self, b: Builder, target: Target) -> None:
        self.b = b
        self.target = target
        self.mask_type = integer(target.wave_size)

    def across(self, name: str, *args: Value) -> Value:
        """An AMD intrinsic that reads other lanes, and gives an i32."""
        return self.b.intrinsic(f"amdgcn.{name}", I32, *args, op=ops.WAVE_INTRINSIC)

    def in_wave(self) -> Value:
        low = self.b.intrinsic("amdgcn.mbcnt.lo", I32, _i32(-1), _i32(0))
        return low if self.target.warps_per_wave == 1 else self.b.intrinsic("amdgcn.mbcnt.hi", I32, _i32(-1), low)

    def in_warp(self) -> Value:
        return self.b.and_(self.in_wave(), WARP_SIZE - 1)

    def wave_ballot(self, predicate: Value) -> Value:
        return self.b.intrinsic("amdgcn.ballot", self.mask_type, predicate, op=ops.WAVE_INTRINSIC)

    def own_half(self, wave_mask: Value) -> Value:
        b = self.b
        if self.target.warps_per_wave == 1:
            return wave_mask
        return b.resize(b.lshr(wave_mask, b.resize(b.and_(self.in_wave(), WARP_SIZE), self.mask_type)), I32)

    def ballot(self, predicate: Value) -> Value:
        return self.own_half(self.wave_ballot(predicate))

    def read(self, value: Value, source: Value) -> Value:
        """The i32 that lane `source`, 0 to 31, of this warp holds."""
        b = self.b
        if self.target.warps_per_wave > 1:
            source = b.or_(source, b.and_(self.in_wave(), WARP_SIZE))
        return self.across("ds.bpermute", b.shl(source, 2), value)

    def read_along(self, value: Value, moving: Value, distance: Value, *, backward: bool) -> Value:
        """A lane whose bit is set in `moving` gets the i32 of the lane that far off in its warp; any other, its own."""
        b, lane = self.b, self.in_wave()
        # The instruction reads five bits of the position, and its signed form gives -1 for a set bit.
        step = b.intrinsic("amdgcn.sbfe" if backward else "amdgcn.ubfe", I32, moving, lane, _i32(1))
        return self.across("ds.bpermute", b.add(b.mul(step, b.shl(distance, 2)), b.shl(lane, 2)), value)

    def permute(self, value: Value, sources: Sequence[int]) -> Value | None:
        """Lane i gets the i32 of lane `sources[i]`, if one instruction without an index register can do that."""
        sources = list(sources)
        if sources == list(_LANES):
            return value
        if (control := self._dpp_control(sources)) is not None:
            # A shift leaves a lane unwritten both where the row ends and where its source is not active.
            shifts = _DPP_ROW_LEFT < control < _DPP_ROW_MIRROR
            stays = sum(1 << lane for lane in _LANES if sources[lane] == lane)
            kept, everyone = self.b.select(self._among(stays), value, 0) if shifts else _i32(0), _i32(0xF)
            return self.across("update.dpp", kept, value, _i32(control), everyone, everyone, Const(I1, not shifts))
        if self.target.warps_per_wave == 1 and len(set(sources)) == 1:
            is_active = self.b.icmp("ne", self.b.and_(self.wave_ballot(Const(I1, 1)), 1 << sources[0]), 0)
            return self.b.select(is_active, self.across("readlane", value, _i32(sources[0])), 0)
        if self.target.row_permutes and sources == [lane ^ _ROW for lane in _LANES]:
            straight = _i32(0x76543210), _i32(0xFEDCBA98)
            return self.across("permlanex16", value, value, *straight, Const(I1, 0), Const(I1, 1))
        flipped, varying = sources[0], sources[0] ^ sources[-1]
        if sources == [(lane & varying) ^ flipped for lane in _LANES]:
            return self.across("ds.swizzle", value, _i32(varying | flipped << 10))
        return None

    def _among(self, warp_mask: int) -> Value:
        wave_mask = sum(warp_mask << WARP_SIZE * warp for warp in range(self.target.warps_per_wave))
        return self.b.intrinsic("amdgcn.inverse.ballot", I1, Const(self.mask_type, wave_mask), op=ops.WAVE_INTRINSIC)

    def _dpp_control(self, sources: list[int]) -> int | None:
        first = sources[0]
        if max(sources[:4]) < 4 and sources == [lane & ~3 | sources[lane & 3] for lane in _LANES]:
            return sum(source << 2 * lane for lane, source in enumerate(sources[:4]))
        if first in (7, 15) and sources == [lane ^ first for lane in _LANES]:
            return _DPP_HALF_MIRROR if first == 7 else _DPP_ROW_MIRROR
        if first < _ROW and sources == [lane + first if lane % _ROW + first < _ROW else lane for lane in _LANES]:
            return _DPP_ROW_LEFT + first
        back = _ROW - 1 - sources[_ROW - 1]
        if back > 0 and sources == [lane - back if lane % _ROW >= back else lane for lane in _LANES]:
            return _DPP_ROW_RIGHT + back
        if self.target.row_permutes and first < _ROW:
            if sources == [lane ^ first for lane in _LANES]:
                return _DPP_ROW_XOR + first
            if sources == [lane & _ROW | first for lane in _LANES]:
                return _DPP_ROW_SHARE + first
        return None
