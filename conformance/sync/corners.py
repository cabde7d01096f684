"""Where warps and barriers differ most between NVIDIA and AMD: part-filled warps, early exits, and uneven paths."""

import numpy as np

from ptxc import Output
from ptxc.conformance.kernels import exact, kernel
from ptxc.conformance.operands import Dice

LANE = np.arange(32)


def cases():
    for case in (block_of_48, early_return_threads, barrier_votes_in_loop, volatile_warp_reduction):
        yield case(Dice(case.__name__))
    for case in (subwarp_tiles, uneven_warp_loops, named_barriers, spin_lock_in_warp):
        yield case(Dice(case.__name__))


def ballot(votes):
    return np.uint32(sum(1 << lane for lane, vote in enumerate(votes) if vote))


def block_of_48(dice):
    x = dice.integers((5, 48), -999, 999)
    ballots = [np.repeat([ballot(row[:32] & 1), ballot(row[32:] & 1)], [32, 16]) for row in x]
    fields = x.cumsum(1), x[:, 32:].sum(1, keepdims=True), ballots, (x > 0).sum(1, keepdims=True)
    return kernel("block_of_48", 5, (12, 4), x, exact(np.stack(np.broadcast_arrays(*fields), -1).astype(np.int32)))


def early_return_threads(dice):
    x = dice.integers(301, -999, 999)
    results = [np.roll(part[::-1] * 3 + np.arange(part.size), -37) for part in np.split(x, [128, 256])]
    return kernel("early_return_threads", 3, 128, x, exact(np.concatenate(results), np.int32), 301)


def sorting_report(row):
    rounds, swaps, before = 0, 0, None
    while swaps != before:
        rounds, before = rounds + 1, swaps
        for i in (*range(0, len(row) - 1, 2), *range(1, len(row) - 1, 2)):
            if row[i] > row[i + 1]:
                row[i], row[i + 1], swaps = row[i + 1], row[i], swaps + 1
    return rounds, swaps, row[0] > 0, len(row)


def barrier_votes_in_loop(dice):
    rows = dice.integers((3, 171), 1, 999) - np.int32([[0], [500], [0]])
    rows[2].sort()
    reports = exact(list(map(sorting_report, rows.tolist())), np.int32)
    return kernel("barrier_votes_in_loop", 3, 96, Output(rows, reference=np.sort(rows)), 171, reports)


def volatile_warp_reduction(dice):
    x = dice.integers(2300, -(10**6), 10**6)
    sums = np.add.reduceat(x, np.arange(0, 2300, 512))
    return kernel("volatile_warp_reduction", 5, 256, x, exact(sums, np.int32), 2300)


def one_tile(v):
    votes = 0
    for k in range(v[0] % 5):
        v = v * 5 + np.roll(v, -k - 1)
        votes = votes << 8 | int(ballot(v & 16))
    if (v % 11 == 0).any():
        v = v ^ v[LANE[:8] ^ 3] >> 1
    return [(value, votes) for value in v.tolist()]


def subwarp_tiles(dice):
    x = dice.array((43, 8), np.uint32)
    return kernel("subwarp_tiles", 3, 128, x, exact(list(map(one_tile, x)), np.uint32), 43)


def one_warp(v, warp):
    for k in range((7 if warp % 2 else 2) + warp // 2):
        v = v * 3 + v[LANE ^ (k + 1)]
        v = v ^ ballot(v & 256) if warp % 2 else v + (v[np.where(LANE < 2, LANE, LANE - 2)] >> 4)
    return v


def uneven_warp_loops(dice):
    x = dice.array((2, 5, 32), np.uint32)
    v = np.array([list(map(one_warp, block, range(5))) for block in x])
    return kernel("uneven_warp_loops", 2, 160, x, exact(v - np.roll(v, -1, 1)), 2, 7)


def named_barriers(dice):
    x, consumed = dice.array((3, 9, 32), np.uint32), np.uint32(0)
    for k in range(9):
        consumed = consumed * 33 + x[:, k, ::-1] + k
    return kernel("named_barriers", 3, 64, x, exact(consumed), 9)


def spin_lock_in_warp(dice):
    x = dice.array(90, np.int32)
    locks = Output(np.zeros(4, np.int32), reference=0)
    totals = Output(np.zeros(4, np.int64), reference=[x[x % 4 == bucket].sum(dtype=np.int64) for bucket in range(4)])
    return kernel("spin_lock_in_warp", 2, 64, x, 90, locks, totals)
