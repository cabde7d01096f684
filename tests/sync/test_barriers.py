"""Barriers and warp operations that threads reach by different paths."""

import numpy as np
import pytest
from support.ptx import ARCHS, emitted, kernel, refusals
from support.synchronisation import SEEDS, compiled, is_scheduled, words_after

CELLS = ".shared .b32 cells[160];"
PUT = "mov.u32 %r1, cells; mad.lo.u32 %r2, %t, 4, %r1; st.shared.u32 [%r2], %x;"
GET_MIRRORED = """mov.u32 %r3, %ntid.x; sub.u32 %r3, %r3, %t; mad.lo.u32 %r3, %r3, 4, %r1;
    ld.shared.u32 %x, [%r3+-4];"""


def either(condition, first, second):
    return f"{{ {condition} @!%p1 bra other; {first} bra join; other: {second} join: }}"


def bit_is_set(bit):
    return f"and.b32 %r0, %t, {bit}; setp.ne.u32 %p1, %r0, 0;"


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize(("barrier", "bit"), [("barrier.sync 0", 1), ("barrier.sync 5", 32), ("bar.sync 0", 32)])
def test_one_barrier_from_two_branches(barrier, bit, arch):
    sides = (f"add.u32 %x, %x, {more}; {PUT} {barrier}; {GET_MIRRORED}" for more in (1000, 0))
    code = compiled(kernel(either(bit_is_set(bit), *sides), CELLS), arch)
    for threads, seed in ((64, 0), (96, 1), (150, 2)):
        assert words_after(code, threads, seed=seed) == [t + 1000 * bool(t & bit) for t in range(threads)][::-1]


@pytest.mark.parametrize("arch", ARCHS)
def test_reductions_from_two_branches(arch):
    vote = """setp.lt.u32 %p2, %t, 50; barrier.red.popc.u32 %x, 1, %p2; barrier.red.and.pred %p3, 1, %p2;
        barrier.red.or.pred %p4, 1, !%p2; @%p3 add.u32 %x, %x, 100; @%p4 add.u32 %x, %x, 1000;"""
    code = compiled(kernel(either(bit_is_set(2), vote, vote)), arch)
    assert words_after(code, 40) == [140] * 40
    assert words_after(code, 100, seed=1) == [1050] * 100


@pytest.mark.parametrize("arch", ARCHS)
def test_a_producer_and_consumers_on_named_barriers(arch):
    """Warp 0 hands four rounds of words to warp 1 or 2 in turn. Warp 3 has no part in it."""
    produce = """fill: mad.lo.u32 %r5, %r4, 100, %t; st.shared.u32 [%r2], %r5; and.b32 %r6, %r4, 1; add.u32 %r6, %r6, 1;
        bar.arrive %r6, 64; bar.sync 3, 64; add.u32 %r4, %r4, 1; setp.lt.u32 %p0, %r4, 4; @%p0 bra fill;"""
    consume = """setp.eq.u32 %p0, %r7, 3; @%p0 bra done; mov.u32 %x, 0;
        take: bar.sync %r7, 64; ld.shared.u32 %r5, [%r2]; add.u32 %x, %x, %r5; bar.arrive 3, 64;
        add.u32 %r4, %r4, 2; setp.lt.u32 %p0, %r4, 4; @%p0 bra take; done:"""
    start = "mov.u32 %r1, cells; and.b32 %r2, %t, 31; mad.lo.u32 %r2, %r2, 4, %r1; mov.u32 %r4, 0; shr.u32 %r7, %t, 5;"
    code = compiled(kernel(start + either("setp.eq.u32 %p1, %r7, 0;", produce, consume), CELLS), arch)
    lane = np.arange(32)
    for seed in SEEDS:
        assert words_after(code, 128, seed=seed) == [*lane, *(2 * lane + 200), *(2 * lane + 400), *(lane + 96)]


@pytest.mark.parametrize("arch", ARCHS)
def test_groups_count_their_own_votes(arch):
    """The first group is one and a half waves of 64, and the second the other half."""
    vote = "and.b32 %r1, %t, 3; setp.eq.u32 %p2, %r1, 0; bar.red.popc.u32 %x, {}, %p2;"
    body = either("setp.lt.u32 %p1, %t, 96;", vote.format("1, 96"), vote.format("2, 64"))
    assert words_after(compiled(kernel(body), arch), 160, seed=1) == [24] * 96 + [16] * 64


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("barrier", ["bar.sync 0", "barrier.sync 0", "bar.sync 1, 96"])
def test_a_barrier_waits_for_what_exiting_threads_wrote(barrier, arch):
    body = f"""setp.lt.u32 %p0, %t, 32; @%p0 bra stay; {PUT} exit;
        stay: mov.u32 %r1, cells; {barrier}; {GET_MIRRORED}"""
    code = compiled(kernel(body, CELLS), arch)
    for seed in SEEDS:
        assert words_after(code, 96, seed=seed) == [*range(95, 63, -1), *range(32, 96)]


@pytest.mark.parametrize("arch", ARCHS)
def test_a_shuffle_from_two_branches(arch):
    sides = (f"add.u32 %r1, %x, {more}; shfl.sync.bfly.b32 %x, %r1, 1, 31, -1;" for more in (1000, 0))
    code = compiled(kernel(either(bit_is_set(1), *sides)), arch)
    assert words_after(code, 96) == [(t ^ 1) + 1000 * (t % 2 == 0) for t in range(96)]


@pytest.mark.parametrize("arch", ARCHS)
def test_rows_of_a_block_that_take_their_own_paths(arch):
    """Only in a narrow block does a warp hold several rows, and only that block pays for scheduling."""
    start = """mov.u32 %r4, %tid.y; mov.u32 %r5, %ntid.x; mad.lo.u32 %x, %r4, %r5, %t; mad.wide.u32 %own, %x, 4, %base;
        .local .b32 kept[8]; mov.u32 %r6, kept; mad.lo.u32 %r6, %r4, 4, %r6; st.local.u32 [%r6], %x;"""
    sides = (
        f"ld.local.u32 %r1, [%r6]; add.u32 %r1, %r1, {n}; shfl.sync.bfly.b32 %x, %r1, 16, 31, -1;" for n in (0, 99)
    )
    text = kernel(start + either("setp.eq.u32 %p1, %r4, 0;", *sides))
    code = compiled(text, arch)
    assert "unless a block has one row, or rows of a multiple of 32" in code.diagnostics[0].message
    for width in (16, 32, 48):
        expected = [(t ^ 16) + 99 * (t ^ 16 >= width) for t in range(2 * width)]
        assert words_after(code, 2 * width, block=(width, 2)) == expected
    assert not is_scheduled(compiled(text, arch, block=(32, 2)))


SUM = "shfl.sync.bfly.b32 %r9, %x, 1, 31, -1; add.u32 %x, %x, %r9;"
ORDINARY = {
    "an early return": f"setp.gt.u32 %p0, %x, 50; @%p0 ret; {PUT} bar.sync 0; {GET_MIRRORED} {SUM}",
    "a barrier in a strided loop": f"""again: {PUT} bar.sync 0; add.u32 %x, %x, 64;
        setp.lt.u32 %p0, %x, 999; @%p0 bra again;""",
    "a barrier under a block's condition": either(
        "mov.u32 %r0, %ctaid.x; setp.eq.u32 %p1, %r0, 0;", *["bar.sync 0;"] * 2
    ),
    "a barrier for a required block": "bar.sync 1, 64;",
    "the first warp's sum": f"{SUM} {PUT} bar.sync 0; {either('setp.lt.u32 %p1, %t, 32;', SUM, '')}",
    "a loop over signed warp numbers": f"""shr.s32 %r0, %t, 31; shr.u32 %r0, %r0, 27; add.s32 %r0, %t, %r0;
        shr.s32 %r0, %r0, 5; again: {SUM} add.s32 %r0, %r0, 2; setp.lt.s32 %p0, %r0, 9; @%p0 bra again; {SUM}""",
    "one lane's errand before the next turn": f"""mov.u32 %r0, 0; again: {SUM} setp.gt.u32 %p0, %r0, 20; @%p0 bra done;
        and.b32 %r1, %r0, 1; setp.eq.u32 %p0, %r1, 0; add.u32 %r0, %r0, 1; @%p0 bra again; add.u32 %r0, %r0, 2;
        setp.ne.u32 %p0, %x, 5; @%p0 bra again; st.u32 [%base], %x; bra again; done: {SUM}""",
}


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("case", ORDINARY)
def test_ordinary_kernels_are_left_alone(case, arch):
    options = {"block": 64} if "required" in case else {}
    assert not is_scheduled(compiled(kernel(ORDINARY[case], CELLS), arch, **options))


def test_many_places_to_yield_keep_every_join_narrow():
    """LLVM's structuriser needs minutes for a join of fifty edges and thirty values."""
    values = [f"%v{number}" for number in range(30)]
    start = ".reg .b32 %v<30>;" + "".join(f"mul.lo.u32 {v}, %x, {n + 2};" for n, v in enumerate(values))
    steps = "".join(f"shfl.sync.bfly.b32 {v}, {v}, 1, 31, -1;" for v in values[:25])
    end = "mov.u32 %x, 0;" + "".join(f"add.u32 %x, %x, {v};" for v in values)
    text = kernel(start + either(bit_is_set(1), steps, steps) + end)
    phis = [line for line in emitted(text, "llvm", "gfx90a").splitlines() if " = phi " in line]
    assert max(phi.count("[") for phi in phis) < 10
    expected = [(t ^ 1) * sum(range(2, 27)) + t * sum(range(27, 32)) for t in range(64)]
    assert words_after(compiled(text, "gfx90a"), 64) == expected


@pytest.mark.parametrize("arch", ARCHS)
def test_the_shared_memory_that_cooperative_groups_reserve_is_apart_from_the_kernels(arch):
    body = f"""{PUT} mov.u32 %r4, %reserved_smem_offset_1; mad.lo.u32 %r5, %t, 8, %r4; cvt.u64.u32 %d0, %r5;
        cvta.shared.u64 %d0, %d0; st.v2.u32 [%d0], {{1000, %t}}; bar.sync 0; {GET_MIRRORED}
        ld.shared.v2.u32 {{%r6, %r7}}, [%r4+1016]; add.u32 %x, %x, %r6; add.u32 %x, %x, %r7;"""
    assert words_after(compiled(kernel(body, CELLS), arch), 128) == [1127 + t for t in range(128)][::-1]


def recursive(body):
    return f""".global .u32 flag; .func f(.reg .b32 %n) {{ .reg .pred %p0; .reg .b32 %r0;
        setp.eq.u32 %p0, %n, 0; @%p0 ret; sub.u32 %r0, %n, 1; call f, (%r0);\n{body}\nret; }}"""


@pytest.mark.parametrize("arch", ARCHS)
def test_recursion_to_the_same_depth_may_synchronise(arch):
    text = kernel(f"{PUT} call f, (3); {GET_MIRRORED}", CELLS + recursive("barrier.sync 0;"))
    assert words_after(compiled(text, arch), 96, seed=1) == list(range(96))[::-1]


@pytest.mark.parametrize(
    ("statement", "cause"),
    [("bar.sync 16;", "numbered 0 to 15"), ("bar.sync 0, 48;", "multiple of 32"), ("bar.arrive 0, 0;", "positive")],
)
def test_invalid_barriers(statement, cause):
    assert cause in refusals(kernel(statement))[0].message


@pytest.mark.parametrize("arch", ARCHS)
def test_matrix_operations_in_scheduled_code(arch):
    """Twice, so that their results meet in the scheduler's variables. All factors are 1, in bytes."""
    swap = "shfl.sync.bfly.b32 %x, %x, 1, 31, -1;"
    product = """ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r5}, [%r1];
        mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%x, %r6}, {%r5}, {%r5}, {%x, %x};"""
    start = "mov.u32 %r1, cells; mad.lo.u32 %r2, %t, 4, %r1; st.shared.u32 [%r2], 0x01010101; bar.sync 0;"
    body = start + (either(bit_is_set(1), swap, swap) + product) * 2 + either(bit_is_set(1), swap, swap)
    code = compiled(kernel(body, ".shared .align 16 .b32 cells[64];"), arch)
    assert is_scheduled(code)
    assert words_after(code, 64) == [(t ^ 1) + 32 for t in range(64)]
