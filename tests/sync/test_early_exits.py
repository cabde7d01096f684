"""Threads that write and exit while others wait for them. The expected values follow from the barrier's order alone."""

import numpy as np
import pytest
from support.ptx import ARCHS
from support.synchronisation import SEEDS, words_after

import ptxc

T = np.arange(64)
# The upper half of each warp leaves 3t in `s`, and the lower half reads it. `limit` is 1.
LEAVERS = {
    "at once": "if (t & 16) { s[t] = 3 * t; return; }",
    "after a test of their own": "if (t & 16) s[t] = 3 * t; if (t & 16) return;",
    "under a condition that all share": "if (t & 16) { s[t] = 3 * t; if (limit) return; }",
    "under a condition that LLVM can fold": "if (t & 16) { s[t] = 3 * t; if (t < 1024) return; }",
    "from a loop": "for (unsigned i = 0; i < 2 + limit; i++) if (t & 16) { s[t] += t; if (i == 2) return; }",
    "from a switch": "switch (t >> 3 & 3) { case 2: s[t] = 3 * t; return; case 3: atomicAdd(s + t, 3 * t); return; }",
    "in a function": "if (t & 16) { put(s + t, 3 * t); return; }",
}


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("leaver", LEAVERS)
@pytest.mark.parametrize(
    ("memory", "wait"), [("unsigned *s = words + 64", "__syncthreads()"), ("__shared__ unsigned s[64]", "__syncwarp()")]
)
def test_writes_before_an_exit_are_seen(leaver, memory, wait, arch):
    source = f"""__device__ __noinline__ void put(unsigned *to, unsigned value) {{ *to = value; }}
        extern "C" __global__ void k(unsigned *words) {{
            unsigned t = threadIdx.x, limit = words[0]; {memory}; s[t] = 0; __syncthreads();
            {LEAVERS[leaver]} {wait}; words[t] = s[t + 16]; }}"""
    code = ptxc.compile(source, arch=arch, lang="cuda")
    assert not code.diagnostics  # it takes no scheduler
    for seed in SEEDS:
        assert words_after(code, [1] * 128, block=64, seed=seed)[:64] == np.where(T & 16, 1, 3 * (T + 16)).tolist()


# The upper half of a group runs behind the lower, or ahead of it. Each lower thread ends with its partner's index.
OUT_OF_STEP = {
    "a write after the last barrier of one branch": (
        "if (upper) { words[t] = 1; SYNC; s[t] = t; } else { SYNC; words[t] = 2; SYNC; words[t] = s[t + HALF]; }"
    ),
    "a write after a barrier that all reach": "if (!upper) SYNC; SYNC; words[t] = s[t ^ HALF]; s[t] = t;",
    "an exit decided by a word that they read in turn": """if (upper) SYNC;
        unsigned turn = s[0]; __syncwarp(OWN); if (t % HALF == 0) s[0] = turn + 1;
        if (!upper) SYNC; __syncthreads();
        if (turn) { s[t] = t; return; } __syncthreads(); words[t] = s[t + HALF];""",
    "shuffles chosen by a word that they read in turn": """if (upper) SYNC;
        unsigned turn = s[0]; __syncwarp(OWN); if (t % HALF == 0) s[0] = turn + 1;
        if (!upper) SYNC; __syncthreads();
        if (turn) words[t] = __shfl_xor_sync(~0u, 3 * t, 16);
        else words[t] = HALF == 16 ? __shfl_xor_sync(~0u, t, 16) / 3 : t + HALF;""",
}


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("case", OUT_OF_STEP)
@pytest.mark.parametrize(
    ("half", "sync", "own"), [(32, "__syncthreads()", "~0u"), (16, "__syncwarp()", "0xffffu << (t & 16)")]
)
def test_threads_that_meet_at_different_barriers(case, half, sync, own, arch):
    body = OUT_OF_STEP[case].replace("SYNC", sync).replace("HALF", str(half)).replace("OWN", own)
    source = f"""extern "C" __global__ void k(unsigned *words) {{
        unsigned t = threadIdx.x; bool upper = t & {half}; __shared__ unsigned s[64]; s[t] = 0; __syncthreads();
        {body} }}"""
    code = ptxc.compile(source, arch=arch, lang="cuda")
    for seed in SEEDS:
        assert words_after(code, [0] * 64, block=2 * half, seed=seed)[:half] == list(range(half, 2 * half))
