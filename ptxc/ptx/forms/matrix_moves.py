"""`ldmatrix`, `stmatrix` and `movmatrix`, on tiles of 16-bit elements."""

from __future__ import annotations

from ptxc.ir import I16, I32, VOID, Builder, Const, Space, Value, ops
from ptxc.ir.ops import Tiles
from ptxc.ir.types import array, vector
from ptxc.ptx.forms.mma import read_lane
from ptxc.ptx.forms.table import Modifiers, form
from ptxc.ptx.operands import PtxBuilder

_SHARED = "shared shared::cta"


def order_across_lanes(b: Builder) -> None:
    """The warp accesses a matrix as one, and LLVM must not move a lane's other accesses past that."""
    b.emit(ops.WARP_SYNC, VOID, [Const(I32, -1)])


@form("ldmatrix.sync.aligned.m8n8.N{.trans}{.SPACE}.b16 d:b32*N = [a]", N="x1 x2 x4", SPACE=_SHARED)
def lower_ldmatrix(b: PtxBuilder, m: Modifiers, address: Value) -> list[Value]:
    type, tiles = array(I32, int(m["N"][1:])), Tiles(16, "trans" in m, align=16)
    return b.unpack(b.emit(ops.LOAD_TILES, type, [b.cast_space(address, Space.SHARED)], tiles))


@form("stmatrix.sync.aligned.m8n8.N{.trans}{.SPACE}.b16 [a], r:b32*N", N="x1 x2 x4", SPACE=_SHARED)
def lower_stmatrix(b: PtxBuilder, m: Modifiers, address: Value, tiles: list[Value]) -> None:
    address = b.cast_space(address, Space.SHARED)
    own_row = b.cast(ops.PTRTOINT, address, I32)
    group, member = _group_and_member(b)

    def store(row: Value, offset: Value, value: Value) -> None:
        b.store(b.ptradd(b.cast(ops.INTTOPTR, read_lane(b, own_row, row), address.type), offset), value)

    order_across_lanes(b)
    for index, tile in enumerate(tiles):
        if "trans" in m:
            for odd, half in enumerate(b.unpack(b.bitcast(tile, vector(I16, 2)))):
                store(b.add(b.shl(member, 1), 8 * index + odd), b.shl(group, 1), half)
        else:
            store(b.add(group, 8 * index), b.shl(member, 2), tile)
    order_across_lanes(b)


@form("movmatrix.sync.aligned.m8n8.trans.b16 d:b32 = a:b32")
def lower_movmatrix(b: PtxBuilder, m: Modifiers, tile: Value) -> Value:
    group, member = _group_and_member(b)
    first = b.or_(b.shl(member, 3), b.lshr(group, 1))
    even_row, odd_row = read_lane(b, tile, first), read_lane(b, tile, b.add(first, 4))
    selector = b.select(b.icmp("eq", b.and_(group, 1), 0), Const(I32, 0x05040100), 0x07060302)
    return b.intrinsic("amdgcn.perm", I32, odd_row, even_row, selector)


def _group_and_member(b: Builder) -> tuple[Value, Value]:
    lane = b.special("laneid")
    return b.lshr(lane, 2), b.and_(lane, 3)
