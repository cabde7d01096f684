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
