"""Threads that wait for memory: locks, flags and mbarriers. And loops that only look like waits."""

import numpy as np
import pytest
from support.ptx import ARCHS, kernel
from support.synchronisation import SEEDS, compiled, is_scheduled, words_after

import ptxc

LOCK = ".global .u32 lock; .global .u32 total;"
# A thread's new word is the number of threads that came before it.
SECTION = "ld.global.u32 %x, [total]; add.u32 %r1, %x, 1; st.global.u32 [total], %r1;"
TAKE = "wait: atom.global.cas.b32 %r0, [lock], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra wait; membar.gl;"
GIVE = "membar.gl; atom.global.exch.b32 %r0, [lock], 0;"
LOCKS = {
    "compare and swap": f"{TAKE} {SECTION} {GIVE}",
    "released by a plain store": f"{TAKE} {SECTION} membar.gl; st.global.u32 [lock], 0;",
    "section inside the loop": f"""wait: atom.global.exch.b32 %r0, [lock], 1; setp.ne.u32 %p1, %r0, 0; @%p1 bra again;
        membar.gl; {SECTION} {GIVE} again: @%p1 bra wait;""",
    "test, then test and set": f"""wait: ld.volatile.global.u32 %r0, [lock]; setp.ne.u32 %p0, %r0, 0; @%p0 bra wait;
        atom.acquire.gpu.global.or.b32 %r0, [lock], 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra wait; {SECTION} {GIVE}""",
    "tickets": f"""atom.global.add.u32 %r2, [tickets], 1;
        wait: ld.acquire.gpu.global.u32 %r0, [lock]; setp.lt.u32 %p0, %r0, %r2; @%p0 bra wait;
        {SECTION} red.release.gpu.global.add.u32 [lock], 1;""",
    "counting its tries": f"""mov.u32 %r3, 0; wait: add.u32 %r3, %r3, 1; atom.global.cas.b32 %r0, [lock], 0, 1;
        setp.lt.u32 %p0, 0, %r0; @%p0 bra wait; membar.gl; {SECTION} st.global.u32 [tickets], %r3; {GIVE}""",
    "expecting the last value seen, unless it is held": f"""mov.u32 %r2, 0;
        wait: atom.global.cas.b32 %r0, [lock], %r2, 1; setp.eq.u32 %p0, %r0, %r2; @%p0 bra held;
        mov.u32 %r2, %r0; setp.ne.u32 %p0, %r0, 1; @%p0 bra wait; mov.u32 %r2, 0; bra wait;
        held: membar.gl; {SECTION} {GIVE}""",
    "with its outcome in local memory": f""".local .b32 outcome; cvta.local.u64 %d0, outcome;
        wait: atom.global.exch.b32 %r0, [lock], 1; st.local.u32 [outcome], %r0; membar.gl;
        ld.volatile.u32 %r1, [%d0]; setp.ne.u32 %p0, %r1, 0; @%p0 bra wait; {SECTION} {GIVE}""",
    "taken and given in functions": f"call take; {SECTION} call give;",
}
HALVES = f"""{LOCK} .global .u32 tickets;
    .func take {{ .reg .pred %p0; .reg .b32 %r0; {TAKE} ret; }} .func give {{ .reg .b32 %r0; {GIVE} ret; }}"""


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("lock", LOCKS)
def test_a_lock_that_a_warp_contends_for(lock, arch):
    code = compiled(kernel(LOCKS[lock], HALVES), arch)
    assert sorted(words_after(code, 70, seed=1)) == list(range(70))


@pytest.mark.parametrize("arch", ARCHS)
def test_each_thread_waits_for_the_next(arch):
    body = """setp.eq.u32 %p0, %t, 69; mov.u32 %r0, 0; @%p0 bra go;
        wait: ld.volatile.u32 %r0, [%own+4]; setp.eq.u32 %p0, %r0, 0; @%p0 bra wait;
        go: add.u32 %x, %r0, 1; st.volatile.u32 [%own], %x;"""
    assert words_after(compiled(kernel(body), arch), [0] * 70) == list(range(70, 0, -1))


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("waiter", ["lt", "ge"])
def test_one_warp_waits_for_its_neighbour(waiter, arch):
    body = f"""setp.{waiter}.u32 %p0, %t, 32; @%p0 bra wait; st.release.gpu.global.u32 [lock], 7; bra done;
        wait: ld.acquire.gpu.global.u32 %x, [lock]; setp.eq.u32 %p0, %x, 0; @%p0 bra wait; done:"""
    code = compiled(kernel(body, LOCK), arch)
    assert words_after(code, [1] * 64) == ([7] * 32 + [1] * 32)[:: 1 if waiter == "lt" else -1]
    assert is_scheduled(code) == (arch == "gfx942")  # only there do the two share a wave


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize(
    "test", ["test_wait.shared.b64 %p0, [gate], %d0", "try_wait.parity.shared.b64 %p0, [gate], %r5"]
)
def test_an_mbarrier_over_several_phases(test, arch):
    def meet(label):
        return f"""mbarrier.arrive.shared.b64 %d0, [gate];
            {label}: mbarrier.{test}; @!%p0 bra {label}; xor.b32 %r5, %r5, 1;"""

    body = f"""setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [gate], 80; bar.sync 0;
        mov.u32 %r1, cells; mad.lo.u32 %r2, %t, 4, %r1; add.u32 %r3, %t, 33; rem.u32 %r3, %r3, 80;
        mad.lo.u32 %r3, %r3, 4, %r1; mov.u32 %r4, 0; mov.u32 %r5, 0;
        turn: st.shared.u32 [%r2], %x; and.b32 %r6, %x, 1; setp.eq.u32 %p1, %r6, 0; @%p1 bra even;
        {meet("odd")} bra met; even: {meet("too")}
        met: ld.shared.u32 %x, [%r3]; {meet("read")}
        add.u32 %r4, %r4, 1; setp.lt.u32 %p1, %r4, 3; @%p1 bra turn;"""
    code = compiled(kernel(body, ".shared .b64 gate; .shared .b32 cells[80];"), arch)
    for seed in SEEDS:
        assert words_after(code, 80, seed=seed) == np.roll(np.arange(80), -99).tolist()


@pytest.mark.parametrize("arch", ARCHS)
def test_waiting_for_another_block_is_left_alone(arch):
    """A chained scan: each block's first thread waits for the sum of the blocks before it."""
    body = """mov.u32 %r0, %ctaid.x; mov.u64 %d0, sums; mad.wide.u32 %d0, %r0, 4, %d0;
        setp.ne.u32 %p1, %t, 0; @%p1 bra known;
        wait: ld.acquire.gpu.global.u32 %r1, [%d0]; setp.eq.u32 %p0, %r1, 0; @%p0 bra wait; st.shared.u32 [sum], %r1;
        known: bar.sync 0; ld.shared.u32 %r1, [sum]; add.u32 %r1, %r1, %x;
        setp.eq.u32 %p1, %t, 63; @%p1 st.release.gpu.global.u32 [%d0+4], %r1;"""
    code = compiled(kernel(body, ".global .u32 sums[5] = {1}; .shared .u32 sum;"), arch)
    assert not is_scheduled(code)
    device = ptxc.open_device(f"sim:{arch}")
    module = device.load(code)
    module.kernel("k").launch(4, 64, [device.to_device(np.arange(64, dtype=np.uint32))])
    assert module.variable("sums").read(np.uint32).tolist() == [1, 64, 127, 190, 253]


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize(
    ("test", "threads"), [("ne.u32 %p1, %t, 0", 1), ("gt.u32 %p1, %t, 1", 2), ("eq.u32 %p1, %t, 0", 63)]
)
def test_a_lock_for_one_thread_of_each_block_is_left_alone(test, threads, arch):
    code = compiled(kernel(f"setp.{test}; @%p1 ret; {TAKE} {SECTION} add.u32 %x, %x, 100; {GIVE}", LOCK), arch)
    assert is_scheduled(code) == (threads > 1)
    assert sorted(words_after(code, 64))[-threads:] == list(range(100, 100 + threads))


@pytest.mark.parametrize(("warps", "limit"), [(1, "ne.u32 %p1, %r4, 0"), (2, "gt.u32 %p1, %r4, 1")])
def test_a_lock_for_one_warp_of_a_wave_is_left_alone(warps, limit):
    body = f"""shr.u32 %r4, %t, 5; and.b32 %r5, %t, 31; setp.eq.u32 %p2, %r5, 0; setp.{limit}; @%p1 ret;
        wait: mov.u32 %r0, 1; @%p2 atom.global.exch.b32 %r0, [lock], 1; setp.eq.u32 %p0, %r0, 0;
        vote.sync.any.pred %p0, %p0, -1; @!%p0 bra wait; membar.gl; {SECTION} add.u32 %x, %x, 100; membar.gl;
        @%p2 atom.global.exch.b32 %r0, [lock], 0;"""
    code = compiled(kernel(body, LOCK), "gfx942")
    assert is_scheduled(code) == (warps > 1)
    assert sorted(words_after(code, 96))[-32 * warps :: 32] == list(range(100, 100 + warps))


def test_rows_that_only_a_callee_knows_of_still_contend():
    row = ".func (.reg .b32 %y) row { mov.u32 %y, %tid.y; ret; }"
    body = f"""call (%r4), row; mad.wide.u32 %own, %r4, 4, %base; setp.ne.u32 %p1, %t, 0; @%p1 ret;
        {TAKE} {SECTION} {GIVE}"""
    assert sorted(words_after(compiled(kernel(body, LOCK + row), "gfx1200"), 8, block=(2, 8))) == list(range(8))


def test_an_assertion_in_a_loop_is_no_wait():
    source = """__global__ void k(int *next) {
        int at = threadIdx.x;
        while (next[at]) { assert(at < 64); at = next[at]; }
        next[threadIdx.x] = at;
    }"""
    assert not is_scheduled(ptxc.compile(source, arch="gfx1200", lang="cuda", frontend="builtin"))


def test_a_loop_over_a_row_of_a_graph_is_no_wait():
    source = """__global__ void k(const int *row, const int *column, int *distance, int *changed) {
        for (int i = threadIdx.x, j = row[i]; j < row[i + 1]; j++)
            if (atomicMin(distance + column[j], i) > i) changed[column[j]] = 1;
    }"""
    assert not ptxc.compile(source, arch="gfx1200", lang="cuda").diagnostics


# Each thread's `mine` is the number that came before it, although all read it from one address.
AFTER_A_LOCK = {
    "a shuffle": """if (mine & 1) { atomicAdd(s + 2, 1); words[t] = __shfl_xor_sync(~0u, t, 1); atomicAdd(s + 3, 3); }
        else { atomicOr(s + 4, 1); words[t] = __shfl_xor_sync(~0u, t, 1); atomicMax(s + 5, 3); }""",
    "an exit": """if (mine & 1) { s[mine] = mine - 1; words[mine - 1] = mine; return; }
        __syncthreads(); words[mine + 1] = s[mine + 1];""",
}


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("use", AFTER_A_LOCK)
def test_what_is_read_under_a_lock_parts_threads_later(use, arch):
    source = f"""extern "C" __global__ void k(unsigned *words) {{
        __shared__ unsigned s[64], lock, count; unsigned t = threadIdx.x; lock = count = 0; __syncthreads();
        while (atomicCAS(&lock, 0, 1)) {{}}
        __threadfence_block(); unsigned mine = count++; __threadfence_block(); atomicExch(&lock, 0);
        __syncthreads(); {AFTER_A_LOCK[use]} }}"""
    assert words_after(ptxc.compile(source, arch=arch, lang="cuda"), 64) == [t ^ 1 for t in range(64)]


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("step", ["1", "words[t] - t"])
def test_a_count_waits_for_its_limit_to_fall(step, arch):
    source = f"""extern "C" __global__ void k(unsigned *words) {{
        __shared__ volatile unsigned limit; unsigned t = threadIdx.x, step = {step}; limit = ~0u; __syncthreads();
        if (t == 9) limit = 0; else for (unsigned i = 0; i < limit; i += step) {{}}
        words[t] = limit; }}"""
    assert words_after(ptxc.compile(source, arch=arch, lang="cuda"), list(range(32)), block=32) == [0] * 32


NOT_WAITS = {
    "a retried swap": """ld.global.u32 %r0, [total];
        again: mov.u32 %r1, %r0; mad.lo.u32 %r2, %r1, 3, %x; atom.global.cas.b32 %r0, [total], %r1, %r2;
        setp.ne.u32 %p0, %r0, %r1; @%p0 bra again; st.volatile.global.u32 [lock], 1;""",
    "counting to a limit in memory": """mov.u32 %r0, %t; again: st.volatile.global.u32 [lock], %r0;
        add.u32 %r0, %r0, 64; membar.gl; ld.global.u32 %r1, [total];
        setp.lt.u32 %p0, %r0, %r1; @%p0 bra again;""",
    "work from a counter": """again: atom.global.add.u32 %r0, [total], 1; st.volatile.global.u32 [lock], %r0;
        setp.lt.u32 %p0, %r0, 1000; @%p0 bra again; ret;""",
    "adding to the elements of a list": """again: red.global.add.u32 [total], %x;
        mad.wide.u32 %d0, %x, 4, %base; ld.global.u32 %x, [%d0]; setp.ne.u32 %p0, %x, 0; @%p0 bra again;
        st.volatile.global.u32 [lock], 1;""",
    "a search that records what it finds": """again: setp.lt.u32 %p0, %x, 100; @%p0 bra deeper;
        sub.u32 %x, %x, 7; atom.global.exch.b32 %r0, [total], %x; setp.eq.u32 %p0, %r0, 0; @%p0 bra next;
        st.global.u32 [lock], %r0; bra next; deeper: shr.u32 %x, %x, 1;
        next: setp.ne.u32 %p0, %x, 0; @%p0 bra again;""",
}


@pytest.mark.parametrize("loop", NOT_WAITS)
def test_a_loop_that_ends_by_itself_is_left_alone(loop):
    assert not is_scheduled(compiled(kernel(NOT_WAITS[loop], LOCK), "gfx942"))
