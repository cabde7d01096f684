"""Loops that work ahead: with fragments in registers, and with copies in flight."""

import numpy as np
import pytest
from support.fragments import UNITS, decode, places
from support.ptx import ARCHS, HEADER, kernel, run

import ptxc

TILES = ["%a0", "%a1", "%a2", "%a3", "%b0", "%b1"]
WAYS_TO_CARRY = {  # a register: how it is taken apart, put together, and where that leaves its bytes
    "whole": ("mov.b32 {0}_0, {0};", "mov.b32 {0}, {0}_0;", [0, 1, 2, 3]),
    "halves": ("mov.b32 {{{0}h0, {0}h1}}, {0};", "mov.b32 {0}, {{{0}h0, {0}h1}};", [0, 1, 2, 3]),
    "exchanged halves": ("mov.b32 {{{0}h0, {0}h1}}, {0};", "mov.b32 {0}, {{{0}h1, {0}h0}};", [2, 3, 0, 1]),
    "one half twice": ("mov.b32 {{{0}h0, {0}h1}}, {0};", "mov.b32 {0}, {{{0}h0, {0}h0}};", [0, 1, 0, 1]),
    "bytes": (
        "and.b32 {0}_0, {0}, 255; shr.u32 {0}_1, {0}, 8; shr.u32 {0}_2, {0}, 16; shr.u32 {0}_3, {0}, 24;",
        "prmt.b32 %r0, {0}_0, {0}_1, 0x3340; prmt.b32 %r1, {0}_2, {0}_3, 0x3340; prmt.b32 {0}, %r0, %r1, 0x5410;",
        [0, 1, 2, 3],
    ),
    "a copied sign": (
        "shr.s32 {0}_1, {0}, 24; and.b32 {0}_0, {0}, 0xffffff;",
        "shl.b32 %r0, {0}_1, 16; and.b32 %r0, %r0, 0xff000000; or.b32 {0}, %r0, {0}_0;",
        [0, 1, 2, 4],
    ),
}
STEPS = 3


def loading_ahead(apart, together):
    """Each turn multiplies what the turn before it loaded from 48 rows of 16 bytes: A's 32, and then B's 16."""
    load = f"""ldmatrix.sync.aligned.m8n8.x4.shared.b16 {{%a0, %a1, %a2, %a3}}, [%row];
        ldmatrix.sync.aligned.m8n8.x2.shared.b16 {{%b0, %b1}}, [%row+512]; add.u32 %row, %row, 16;
        {" ".join(map(apart.format, TILES))}"""
    return f"""{HEADER}.visible .entry k(.param .u64 rows, .param .u64 sums, .param .u32 steps) {{
        .shared .align 16 .b32 memory[288]; .reg .pred %p; .reg .b64 %d; .reg .b32 %t, %row, %left, %r<2>, %c<4>;
        {" ".join(f".reg .b32 {tile}, {tile}_<4>; .reg .b16 {tile}h<2>;" for tile in TILES)}
        mov.u32 %t, %tid.x; and.b32 %r0, %t, 31; mov.u32 %r1, memory; mad.lo.u32 %row, %r0, 16, %r1;
        ld.param.u64 %d, [rows]; mad.wide.u32 %d, %r0, 16, %d; ld.param.u32 %left, [steps];
        cp.async.cg.shared.global [%row], [%d], 16; cp.async.cg.shared.global [%row+512], [%d+512], 16;
        cp.async.wait_all; bar.sync 0; mov.u32 %c0, 0; mov.u32 %c1, 0; mov.u32 %c2, 0; mov.u32 %c3, 0;
        {load}
        turn: {" ".join(map(together.format, TILES))}
        mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32
            {{%c0, %c1, %c2, %c3}}, {{%a0, %a1, %a2, %a3}}, {{%b0, %b1}}, {{%c0, %c1, %c2, %c3}};
        {load}
        sub.u32 %left, %left, 1; setp.ne.u32 %p, %left, 0; @%p bra turn;
        ld.param.u64 %d, [sums]; mad.wide.u32 %d, %t, 16, %d; st.global.v4.b32 [%d], {{%c0, %c1, %c2, %c3}}; }}"""


def run_loop(way, arch, threads):
    """Gives how many instructions moved data between lanes."""
    apart, together, order = WAYS_TO_CARRY[way]
    rows = np.random.default_rng(0).integers(-128, 128, (64, 16), np.int8)
    code = ptxc.compile(loading_ahead(apart, together), arch=arch, lang="ptx", block=threads)
    device = ptxc.open_device(f"sim:{arch}", profile=True)
    sums = device.to_device(np.zeros((threads // 32, 32, 4), np.int32))
    device.load(code).kernel("k").launch(1, threads, [device.to_device(rows), sums, np.uint32(STEPS)])
    in_a, in_b, in_c = places(16, 8, 32, "s8")
    a, b, total = np.zeros((16, 32), int), np.zeros((32, 8), int), 0
    for step in range(STEPS):
        words = rows[step : step + 48].reshape(6, 32, 4).swapaxes(0, 1)
        held = decode(np.concatenate([words, words[..., 3:] >> 7], axis=2)[..., order].reshape(32, 24), "s8")
        a[in_a], b[in_b] = held[:, :16], held[:, 16:]
        total = total + a @ b
    assert (sums.numpy() == total[in_c]).all()
    return device.profile.by_class.get("cross-lane", 0)


@pytest.mark.parametrize(("arch", "threads"), UNITS)
def test_fragments_carried_in_pieces_cost_no_more_exchanges(arch, threads):
    exchanges = {way: run_loop(way, arch, threads) for way in ("whole", "halves", "bytes")}
    assert exchanges == dict.fromkeys(exchanges, exchanges["whole"])


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("way", ["exchanged halves", "one half twice", "a copied sign"])
def test_pieces_that_make_another_register_are_not_rejoined(way, arch):
    run_loop(way, arch, 64)


@pytest.mark.parametrize("arch", ARCHS)
def test_copies_that_only_some_turns_make(arch):
    """A turn with its bit set in the thread's word copies 0 to 4 bytes of the next word. The others keep the cell."""
    body = """mov.u32 %r1, cells; mad.lo.u32 %r1, %t, 4, %r1; st.shared.u32 [%r1], 1; mov.u32 %r2, 0; mov.u32 %r3, 0;
        cvta.to.global.u64 %d0, %own; add.u64 %d0, %d0, 4; setp.eq.u32 %p0, %t, 69; @%p0 mov.u64 %d0, 0;
        turn: bfe.u32 %r4, %x, %r2, 1; setp.eq.u32 %p1, %r4, 0; @%p1 bra skipped;
        selp.u32 %r5, 0, %r2, %p0; cp.async.ca.shared.global [%r1], [%d0], 4, %r5; cp.async.commit_group;
        skipped: and.b32 %r6, %x, 256; inner: shr.u32 %r6, %r6, 1; setp.ne.u32 %p1, %r6, 0; @%p1 bra inner;
        add.u32 %r2, %r2, 1; setp.eq.u32 %p1, %r2, 3; @%p1 bra unseen;
        cp.async.wait_group 0; ld.shared.u32 %r4, [%r1]; mad.lo.u32 %r3, %r3, 3, %r4;
        unseen: cp.async.wait_all; setp.lt.u32 %p1, %r2, 5; @%p1 bra turn; bar.sync 0; mov.u32 %x, %r3;"""
    words, expected = np.random.default_rng(1).integers(0, 2**32, 70).tolist(), []
    for word, following in zip(words, [*words[1:], 0], strict=True):
        cell, total = 1, 0
        for turn in range(5):
            cell = following % 256**turn if word >> turn & 1 else cell
            total = total if turn == 2 else (3 * total + cell) % 2**32
        expected.append(total)
    assert run(kernel(body, ".shared .b32 cells[70];"), words, arch) == expected
