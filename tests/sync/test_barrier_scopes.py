"""A barrier pays for global memory only where threads may pass something through it."""

import re

import numpy as np
import pytest
from support.cuda_sources import program
from support.ptx import emitted, kernel

from ptxc.sim.hazards import static

SYNC = "bar.sync 0;"
READ, WRITE = "ld.global.u32 %r1, [%own+4]; add.u32 %x, %x, %r1;", "st.global.u32 [%own+512], %x;"
LOOP = "again: {} add.u32 %r2, %r2, 1; setp.lt.u32 %p0, %r2, %r3; @%p0 bra again;"
TURNS = "mov.u32 %r2, 0; mov.u32 %r3, %nctaid.x;"
# For each barrier, what its release and its acquire order. `kernel` reads a word first, and writes it last.
CASES = {
    "a read, then a write": (SYNC, ["global shared"]),
    "a tiled loop": (TURNS + LOOP.format(f"{READ} {SYNC} {SYNC}"), ["shared shared", "global shared"]),
    "a write first": (f"{WRITE} {SYNC} {SYNC} {SYNC}", ["global global", "shared shared", "global shared"]),
    "a write that comes round a loop": (
        TURNS + LOOP.format(f"{SYNC} {SYNC} {WRITE}"),
        ["global global", "global shared"],
    ),
    "a write in a function": (f"call put, (%own); {SYNC} {SYNC}", ["global global", "global shared"]),
    "a flag read before": (f"ld.acquire.gpu.u32 %r1, [%base]; {SYNC} {SYNC}", ["global global", "global shared"]),
    "warps that write and exit": (
        f"mov.u32 %r0, %warpid; setp.eq.u32 %p0, %r0, 0; @%p0 bra done; {SYNC} {SYNC} done:",
        ["global global"] * 2,
    ),
    "a write in the other arm": (
        f"mov.u32 %r0, %ctaid.x; setp.eq.u32 %p0, %r0, 0; @%p0 bra other; {WRITE} bra join; other: {SYNC} {SYNC} join:",
        ["global shared"] * 2,
    ),
    "warps at different instructions": (
        f"mov.u32 %r0, %warpid; setp.eq.u32 %p0, %r0, 0; @%p0 bra other; {WRITE} {SYNC} bra join; other: {SYNC} join:",
        ["global global"] * 2,
    ),
}
PUT = ".func put(.reg .b64 %to) { st.global.u32 [%to+512], 1; ret; }"


@pytest.mark.parametrize("case", CASES)
def test_what_each_barrier_orders(case):
    body, expected = CASES[case]
    fences = [line for line in emitted(kernel(body, PUT), "ir").splitlines() if " fence" in line and "cta" in line]
    kinds = ["shared" if "orders_global=False" in fence else "global" for fence in fences]
    assert [" ".join(kinds[index : index + 2]) for index in range(0, len(kinds), 2)] == expected


PREFETCH = """extern "C" __global__ void k(const float *in, const float *weights, float *out, int tiles) {
    __shared__ float tile[64];
    int t = threadIdx.x;
    float next = in[t], sum = 0;
    for (int i = 0; i < tiles; i++) {
        tile[t] = next;
        next = in[64 * (i + 1) + t];
        __syncthreads();
        sum += tile[63 - t] * weights[i];
        __syncthreads();
    }
    out[t] = sum;
}"""


@pytest.mark.parametrize("arch", ["gfx1030", "gfx1100", "gfx1200", "gfx942"])
def test_a_prefetch_stays_in_flight_and_uniform_loads_stay_scalar(arch):
    text = emitted(PREFETCH, "asm", arch, lang="cuda")
    to_barrier = text[text.rindex("global_load", 0, text.index("s_barrier")) : text.index("s_barrier")]
    assert not re.search(r"vmcnt\(0\)|loadcnt\w* 0x0\b", to_barrier)
    assert "s_load" in text[text.index("s_barrier") :] or "s_load" in to_barrier
    assert len(re.findall("global_load", text)) == 2 and not re.search(r"_inv\b", text)
    built, data = program(PREFETCH, arch=arch), np.arange(256, dtype=np.float32)
    assert static.check(built.code.hsaco) == []
    out = built.run("k", data, np.float32([1, 2, 3]), np.zeros(64, np.float32), 3, block=64)[2]
    assert out.tolist() == ([1, 2, 3] @ data.reshape(4, 64)[:3, ::-1]).tolist()


def test_a_barrier_waits_for_a_read_only_load_whose_word_is_then_overwritten():
    source = """extern "C" __global__ void k(int *data, int n) {
        int seen = __ldg(data + 127 - threadIdx.x);
        __syncthreads();
        if (threadIdx.x < n) data[threadIdx.x] = seen;
    }"""
    assert re.search(r"(?s)global_load.*vmcnt\(0\).*s_barrier", emitted(source, "asm", "gfx1030", lang="cuda"))
    assert program(source).run("k", np.arange(128, dtype=np.int32), 128, block=128)[0].tolist() == [*range(128)][::-1]


ROWS = """struct Row { int cells[80]; };
extern "C" __global__ void k(Row *rows, const Row *given, int *out) {
    int t = threadIdx.x;
    WRITE;
    __syncthreads();
    __syncthreads();
    out[t] = rows[63 - t].cells[3] + rows[40].cells[5];
}"""


@pytest.mark.parametrize("arch", ["gfx1030", "gfx1200", "gfx942"])
@pytest.mark.parametrize("write", ["rows[t] = given[t]", "memset(rows + t, 1, sizeof(Row))"])
def test_a_copy_or_a_fill_is_a_write(write, arch):
    built = program(ROWS.replace("WRITE", write), arch=arch, frontend="builtin")
    assert static.check(built.code.hsaco) == []
    given = np.full(64 * 80, 0x01010101, np.int32)
    assert set(built.run("k", given * 0, given, np.zeros(64, np.int32), block=64)[2]) == {0x02020202}


def test_a_copy_is_a_read():
    source = """struct Row { int cells[80]; };
    extern "C" __global__ void k(Row *rows, int i) {
        Row own = rows[63 - threadIdx.x];
        __syncthreads();
        rows[threadIdx.x].cells[0] = own.cells[i];
    }"""
    release = next(
        line for line in emitted(source, "ir", lang="cuda", frontend="builtin").splitlines() if " fence" in line
    )
    assert "orders_global=False" not in release
