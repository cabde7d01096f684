"""Every thread runs the same steps, but by a route of its own. The reference runs the steps on whole arrays."""

import random

import numpy as np
import pytest
from support.ptx import ARCHS, examples, kernel

import ptxc

THREADS = 96
LANE = np.arange(THREADS) % 32
FIRST = np.arange(THREADS) - LANE
SHARED = ".shared .align 4 .b32 cells[96]; .global .u32 lock; .global .u32 total;"


def by_group(values, size, reduce):
    return np.repeat(reduce(values.reshape(-1, size), axis=1), size).astype(np.uint32)


def exchange(first, second, partner):
    """Through shared memory, between two synchronisations."""
    return f"""mov.u32 %r1, cells; mad.lo.u32 %r2, %t, 4, %r1; st.shared.u32 [%r2], %x; {first};
        {partner}; mad.lo.u32 %r2, %r2, 4, %r1; ld.shared.u32 %r0, [%r2]; {second};"""


NEXT_WARP = "add.u32 %r2, %t, 37; rem.u32 %r2, %r2, 96"
QUARTER = "and.b32 %r1, %t, 24; shl.b32 %r1, 255, %r1;"
# Each leaves a number in %r0, which is then mixed into %x.
STEPS = [
    ("shfl.sync.bfly.b32 %r0, %x, 5, 31, -1;", lambda x: x[FIRST + (LANE ^ 5)]),
    ("shfl.sync.idx.b32 %r0, %x, %x, 31, -1;", lambda x: x[FIRST + x % 32]),
    (f"{QUARTER} shfl.sync.idx.b32 %r0, %x, 3, 0x181f, %r1;", lambda x: x[FIRST + (LANE & 24) + 3]),
    (f"{QUARTER} redux.sync.add.u32 %r0, %x, %r1;", lambda x: by_group(x, 8, np.sum)),
    ("redux.sync.max.u32 %r0, %x, -1;", lambda x: by_group(x, 32, np.max)),
    (
        "setp.lt.s32 %p0, %x, 0; vote.sync.ballot.b32 %r0, %p0, -1;",
        lambda x: by_group((x >> 31) << LANE, 32, np.sum),
    ),
    (
        "shr.u32 %r1, %x, 30; match.any.sync.b32 %r0, %r1, -1;",
        lambda x: (((x >> 30)[:, None] == (x >> 30)[FIRST[:, None] + np.arange(32)]) << np.arange(32)).sum(axis=1),
    ),
    (exchange("bar.warp.sync -1", "bar.warp.sync -1", "xor.b32 %r2, %t, 17"), lambda x: x[np.arange(THREADS) ^ 17]),
    (
        """wait: atom.acquire.gpu.global.cas.b32 %r0, [lock], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra wait;
        ld.global.u32 %r1, [total]; add.u32 %r1, %r1, %x; st.global.u32 [total], %r1;
        st.release.gpu.global.u32 [lock], 0;""",
        None,
    ),
]
BLOCK_STEPS = [
    (
        f"{exchange('barrier.sync 0', 'barrier.sync 0', NEXT_WARP)}",
        lambda x: np.roll(x, -37),
    ),
    (
        f"{exchange('barrier.sync 2, 96', 'barrier.sync 3, 96', NEXT_WARP)}",
        lambda x: np.roll(x, -37),
    ),
    ("setp.lt.s32 %p0, %x, 0; barrier.red.popc.u32 %r0, 1, %p0;", lambda x: by_group(x >> 31, THREADS, np.sum)),
]
# Each leaves a number from 0 to 3 in a register: by data, by thread, by quarter of a warp, by warp, or one for all.
ROUTES = ["bfe.u32 {}, %x, 9, 2;", *(f"bfe.u32 {{}}, %t, {bit}, 2;" for bit in (0, 3, 5)), "mov.u32 {}, %nctaid.x;"]


def sequence(rng, steps, length):
    """Steps, and (count, sequence) for repetitions."""
    return [
        (rng.randint(2, 3), sequence(rng, steps, rng.randint(1, 2)))
        if length > 2 and rng.random() < 0.25
        else rng.choice(steps)
        for _ in range(length)
    ]


def written(rng, items, depth):
    """The items as PTX in which threads part ways."""
    if not items:
        return ""
    if depth and rng.random() < 0.5:
        cut = rng.randint(1, len(items))
        one, other = (written(rng, items[:cut], depth - 1) for _ in range(2))
        return f"""{{ {rng.choice(ROUTES).format("%r3")} setp.lt.u32 %p1, %r3, {rng.randint(1, 3)}; @%p1 bra other;
            {one} bra join; other: {other} join: }} {written(rng, items[cut:], depth)}"""
    (first, second), *rest = items
    if isinstance(first, str):
        return f"{{ {first} }} mad.lo.u32 %x, %x, 0x9e3779b1, %r0;\n{written(rng, rest, depth)}"
    # Each thread does some of the turns in one loop, and the rest in another.
    one, other = (written(rng, second, max(depth - 1, 0)) for _ in range(2))
    return f"""{{ .reg .b32 %turn, %switch; mov.u32 %turn, 0; {rng.choice(ROUTES).format("%switch")}
        min.u32 %switch, %switch, {first};
        one: setp.ge.u32 %p1, %turn, %switch; @%p1 bra other; {one} add.u32 %turn, %turn, 1; bra one;
        other: setp.ge.u32 %p1, %turn, {first}; @%p1 bra done; {other} add.u32 %turn, %turn, 1; bra other;
        done: }} {written(rng, rest, depth)}"""


def reference(items, x, total=0):
    for first, second in items:
        if isinstance(first, int):
            for _ in range(first):
                x, total = reference(second, x, total)
        elif second is None:
            x, total = x * np.uint32(0x9E3779B1), (total + int(x.sum())) % 2**32
        else:
            x = x * np.uint32(0x9E3779B1) + second(x).astype(np.uint32)
    return x, total


def check(seed, arch):
    rng = random.Random(seed)
    items = sequence(rng, STEPS + BLOCK_STEPS if seed % 2 else STEPS, rng.randint(2, 5))
    code = ptxc.compile(kernel(written(rng, items, 2), SHARED), arch=arch, lang="ptx")
    words = np.random.default_rng(seed).integers(0, 2**32, THREADS, dtype=np.uint32)
    expected, total = reference(items, words)
    device = ptxc.open_device(f"sim:{arch}", seed=seed)
    module, data = device.load(code), device.to_device(words)
    module.kernel("k").launch(1, THREADS, [data])
    assert data.numpy().tolist() == expected.tolist()
    assert module.variable("total").read(np.uint32).tolist() == [total]


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("seed", range(examples(8)))
def test_threads_meet_whatever_route_they_take(seed, arch):
    check(seed, arch)


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(100, 100 + examples(120)))
def test_many_more_routes(seed):
    check(seed, ("gfx1200", "gfx942", "gfx1100", "gfx90a", "gfx1030")[seed % 5])
