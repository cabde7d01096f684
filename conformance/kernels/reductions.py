"""Sums, scans, sorts and other kernels whose threads combine their values."""

import numpy as np

from ptxc import Output
from ptxc.conformance.kernels import close, exact, kernel, wide
from ptxc.conformance.operands import Dice


def cases():
    for case in (reduce_atomic, reduce_dot, reduce_cooperative_groups, reduce_last_block, histogram_shared):
        yield case(Dice(case.__name__))
    for case in (scan_rows, scan_blelloch, cub_block_scan_reduce, bitonic_sort, local_array_topk):
        yield case(Dice(case.__name__))
    for case in (stream_compaction, hash_table_insert):
        yield case(Dice(case.__name__))


def accumulated(reference, dtype, **keywords):
    return Output(np.zeros(np.shape(reference) or 1, dtype), reference=reference, **keywords)


def chunks(values, size):
    return np.pad(values, (0, -values.size % size)).reshape(-1, size)


def reduce_atomic(dice):
    x = dice.array(9001, np.int32)
    summary = Output(np.int32([2**31 - 1, -(2**31), 0]), reference=[x.min(), x.max(), np.bitwise_xor.reduce(x)])
    squares = accumulated((np.fmod(x, 32) ** 2).sum(), np.float32)  # under 2**24, so exact in any order
    return kernel("reduce_atomic", 5, 160, x, x.size, accumulated(x.sum(dtype=np.int64), np.int64), summary, squares)


def reduce_dot(dice):
    a, b = dice.uniform((2, 6007), 0, 1)
    return kernel("reduce_dot", 3, 256, a, b, accumulated(np.dot(*wide(a, b)), np.float32, rtol=1e-6), a.size)


def reduce_cooperative_groups(dice):
    x = dice.integers((22, 211), -(10**6), 10**6)
    sum_max, norm = np.stack([x.sum(1), x.max(1)], 1), np.linalg.norm(x.astype(float), axis=1)
    return kernel("reduce_cooperative_groups", 6, 128, x, 22, 211, exact(sum_max, np.int32), close(norm))


def reduce_last_block(dice):
    x = dice.array(5003, np.int32)
    partials = chunks(x, 7 * 128).reshape(-1, 7, 128).sum((0, 2), np.int64)
    return kernel("reduce_last_block", 7, 128, x, x.size, exact(partials), exact(partials.sum()))


def histogram_shared(dice):
    data = dice.array(10007, np.uint8) & dice.array(10007, np.uint8)
    return kernel("histogram_shared", 4, 192, data, data.size, accumulated(np.bincount(data, None, 256), np.uint32))


def scan_rows(dice):
    x = dice.array((3, 700), np.int64) >> 12
    return kernel("scan_rows", 3, 128, x, exact(x.cumsum(1) - x), 700, shared_bytes=2 * 128 * 8)


def scan_blelloch(dice):
    x = dice.integers(1111, -(10**6), 10**6)
    parts = chunks(x, 256)
    before = (parts.cumsum(1) - parts).ravel()[: x.size]
    return kernel("scan_blelloch", 5, 128, x, exact(before, np.int32), exact(parts.sum(1), np.int32), x.size)


def cub_block_scan_reduce(dice):
    x = dice.integers(1300, -(10**4), 10**4)
    parts = chunks(x, 512)
    before, energy = (parts.cumsum(1) - parts).ravel()[: x.size], (parts.astype(float) ** 2).sum(1)
    return kernel("cub_block_scan_reduce", 3, 128, x, exact(before, np.int32), close(energy), x.size)


def bitonic_sort(dice):
    keys, values = dice.array(900, np.uint32), dice.array(900, np.uint16)
    order = np.lexsort((keys, np.arange(900) // 256))
    in_order = [Output(array, reference=array[order]) for array in (keys, values)]
    return kernel("bitonic_sort", 4, 128, *in_order, 900)


def local_array_topk(dice):
    x = dice.uniform((50, 150), -9, 9)
    where = np.argsort(x.T, kind="stable")[:, :9]
    values = np.take_along_axis(x.T, where, 1)
    return kernel("local_array_topk", 3, 64, x, 50, 150, 9, exact(values), exact(where, np.int16))


def stream_compaction(dice):
    x = dice.integers(2001, -(10**6), 10**6)
    kept = x[x > 300_000]
    outputs = exact(kept, unordered=True), accumulated(kept.size, np.int32)
    return kernel("stream_compaction", 8, 256, x, x.size, 300_000, *outputs)


def hash_table_insert(dice):
    keys = dice.array(800, np.uint32)[dice.integers(1300, 0, 799)]
    distinct, counts = np.unique(keys, return_counts=True)
    empty = np.full(1021, 2**64 - 1, np.uint64)
    filled = np.concatenate([distinct.astype(np.uint64) << 32 | counts.astype(np.uint64), empty[distinct.size :]])
    table = Output(empty, reference=filled, unordered=True)
    return kernel("hash_table_insert", 6, 256, table, 1021, keys, keys.size, accumulated(distinct.size, np.uint32))
