"""Threads working together, in code that clang built for each generation."""

import numpy as np
import pytest
from support.clang_kernels import GENERATIONS, Loaded

from ptxc.targets import find_target

SOURCE = "cooperation.cpp"


@pytest.fixture(scope="module", params=GENERATIONS)
def gpu(request):
    return Loaded(SOURCE, request.param)


def assert_geometry(gpu):
    out = np.zeros((2 * 3, 4 * 7, 3 * 5), np.uint32)
    gpu.run("geometry", (3, 4, 2), (5, 7, 3), out)
    z, y, x = np.indices(out.shape)
    np.testing.assert_array_equal(out, x + 100 * y + 10000 * z)


def test_each_thread_of_a_three_dimensional_launch_knows_its_place(gpu):
    assert_geometry(gpu)


@pytest.mark.parametrize(
    ("arch", "flags"),
    [
        ("gfx1030", ["-mcode-object-version=4"]),
        ("gfx942", ["-mcode-object-version=5", "-mllvm", "-amdgpu-kernarg-preload-count=8"]),
        ("gfx1200", ["-O0"]),
    ],
)
def test_other_ways_to_pass_the_launch(arch, flags):
    assert_geometry(Loaded(SOURCE, arch, *flags))


def test_moving_values_between_lanes(gpu):
    width = find_target(gpu.device.arch).wave_size
    lane = np.arange(width)
    place, row = lane % 16, lane // 16
    value = np.random.default_rng(1).integers(10, 1000, width).astype(np.uint32)
    value[0], odd = 10, value % 2 == 1
    odd[0] = False
    expected = [
        value[(lane * 5 + 3) % width],
        value[np.argsort((lane * 5 + 3) % width)],
        value[lane ^ 5],
        value[lane ^ 3],
        value[19],
        value[lane ^ 1],
        np.where(place < 13, np.roll(value, -3), 7),
        value + np.where(place >= 2, np.roll(value, 2), 0),
        np.where((row % 2 == 1) & (place >= 4) & (place < 12), np.roll(value.reshape(-1, 16), 5, axis=1).ravel(), 7),
        value[row * 16 + 15 - place],
        value[lane // 8 * 8 + 7 - lane % 8],
        value[row * 16 + 3],
    ]
    if width == 32:
        expected += [value[lane ^ 9], value[lane ^ 7], value[lane ^ 15], value[lane ^ 16]]
    else:
        shifted = np.where(lane > 0, np.roll(value, 1), 7)
        expected += [
            shifted,
            np.roll(value, -1),
            np.where(row % 2, value[row * 16 - 1], 7),
            np.where(row > 1, value[31], 7),
        ]
    partial = [value[odd][0], (value[odd] > 500).sum(), (value * odd)[lane ^ 1], np.where(odd, value, 7)[lane ^ 1]]
    expected += [np.where(odd, result, 0) for result in partial]
    out = np.zeros((len(expected), width), np.uint32)
    gpu.run("lanes", 1, width, out, value)
    assert out.tolist() == [np.broadcast_to(result, width).tolist() for result in expected]


def test_swapping_rows_on_cdna4():
    out = np.zeros((4, 4, 16), np.uint32)
    Loaded(SOURCE, "gfx950").run("swap_rows", 1, 64, out)
    assert out[:, :, 0].tolist() == [[0, 100, 32, 132], [16, 116, 48, 148], [0, 16, 100, 116], [32, 48, 132, 148]]


@pytest.mark.parametrize("seed", [0, 5])
def test_barriers_go_on_without_the_waves_that_have_ended(gpu, seed):
    blocks = 150  # more than are resident at once
    values = np.random.default_rng(2).integers(2**32, size=(blocks, 128), dtype=np.uint32)
    out = np.zeros(blocks, np.uint64)
    Loaded(SOURCE, gpu.device.arch, seed=seed, check=["races"]).run("block_sums", blocks, 250, out, values, 128)
    np.testing.assert_array_equal(out, values.sum(axis=1, dtype=np.uint64))


def test_unaligned_fields_through_dynamic_shared_memory(gpu):
    record = np.dtype([("byte", "i1"), ("half", "i2"), ("wide", "u8"), ("quad", "u4", 4)])
    data = np.random.default_rng(3).integers(256, size=70 * record.itemsize, dtype=np.uint8)
    expected = data.view(record)[::-1].copy()
    for field in ("byte", "half"):
        expected[field] = np.trunc(expected[field] / 2)
    gpu.run("reverse_records", 1, 70, data, shared_bytes=len(data))
    assert data.tobytes() == expected.tobytes()


def test_paired_shared_accesses(gpu):
    values = np.arange(128, dtype=np.uint32) ** 2
    tile = np.concatenate([values, 2 * values])
    gpu.run("neighbours", 1, 128, values)
    np.testing.assert_array_equal(values, tile[1:129] + 3 * tile[4:132])


def test_paired_shared_accesses_that_lie_far_apart(gpu):
    values = np.arange(64, dtype=np.uint64) << 20
    expected = (values[::-1] + 5) * (values[::-1] + 14)
    gpu.run("distant_pairs", 1, 64, values)
    np.testing.assert_array_equal(values, expected)


def test_each_width_passes_through_each_memory(gpu):
    data, out = np.random.default_rng(6).integers(1, 256, (64, 16), np.uint8), np.zeros((6, 64, 16), np.uint8)
    gpu.run("relay_widths", 1, 64, out, data)
    np.testing.assert_array_equal(out, [data[::-1] * (np.arange(16) < width) for width in (1, 2, 4, 8, 12, 16)])


def test_half_registers_to_and_from_memory(gpu):
    pairs, values = np.random.default_rng(7).integers(-(2**15), 2**15, (2, 64, 2), np.int16)
    staged, values, highs = pairs[:, 1], values.reshape(-1), np.zeros(64, np.int16)
    expected = [staged[::-1] + values[:64], staged[np.arange(64) ^ 5] + values.view(np.int8)[:64]]
    gpu.run("halves", 1, 64, pairs, highs, values)
    np.testing.assert_array_equal([*pairs.T, highs], [*expected, expected[1]])


def test_registers_chosen_at_run_time(gpu):
    tables, out = np.arange(32 * 5 * 32, dtype=np.uint32).reshape(32, 5, 32), np.zeros((32, 5), np.uint32)
    expected, block = tables.copy(), np.arange(32)
    expected[block, :, block] = 7
    gpu.run("indexed_registers", 32, 5, out, tables)
    assert (out.tolist(), tables.tolist()) == (expected[block, :, 31 - block].tolist(), expected.tolist())


def test_one_generic_access_reaches_three_memories(gpu):
    out, thread = np.zeros(100, np.uint32), np.arange(100)
    gpu.run("three_spaces", 1, 100, out)
    np.testing.assert_array_equal(out, np.choose(thread % 3, [1000 + thread, 2000 + thread, 0]) + 5)


def atomic_updates(width):
    def signed(value):
        return value - (value >> width - 1 << width)

    return [
        lambda old, value: old + value,
        lambda old, value: old - value,
        lambda old, value: old & value,
        lambda old, value: old | value,
        lambda old, value: old ^ value,
        min,
        lambda old, value: max(old, value, key=signed),
        lambda old, value: value,
        lambda old, value: value // 4 % 4 if old == value % 4 else old,
        lambda old, value: 0 if old >= value % 16 else old + 1,
        lambda old, value: value % 16 if old == 0 or old > value % 16 else old - 1,
    ]


@pytest.mark.parametrize("in_shared", [0, 1], ids=["global", "shared"])
@pytest.mark.parametrize("width", [32, 64])
def test_atomics_act_as_if_threads_took_turns(gpu, width, in_shared):
    random, dtype, threads = np.random.default_rng(4), np.dtype(f"uint{width}"), 100
    cells = random.integers(2**width, size=(4, 11), dtype=dtype)
    cells[:, 8] = 1
    values = random.integers(2**width, size=threads, dtype=dtype)
    keys = random.choice(np.arange(4, dtype=np.uint32), threads, p=[0.7, 0.2, 0.05, 0.05])
    expected_cells, expected_found = cells.tolist(), [[] for _ in range(11)]
    for key, value in zip(keys, values.tolist(), strict=True):
        for n, update in enumerate(atomic_updates(width)):
            expected_found[n].append(expected_cells[key][n])
            expected_cells[key][n] = update(expected_cells[key][n], value) % 2**width
    found = np.zeros((11, threads), dtype)
    gpu.run(f"atomics_{width}", 1, threads, cells, found, values, keys, in_shared)
    assert (cells.tolist(), found.tolist()) == (expected_cells, expected_found)


def test_float_atomics(gpu):
    values = np.random.default_rng(5).integers(-99, 99, (2, 70)).astype(np.float32) / 4
    singles, doubles = np.zeros(4, np.float32), np.zeros(2)
    gpu.run("float_atomics", 2, 70, singles, doubles, values)
    assert singles.tolist() == [values.sum(), values.max(), *values.sum(axis=1)]
    assert doubles.tolist() == [values.sum(), values.min()]


@pytest.mark.parametrize(("arch", "bits"), [("gfx90a", 0), ("gfx1100", 0), ("gfx942", 5), ("gfx1200", 5)])
def test_which_generations_flush_denormals_in_a_global_float_atomic(arch, bits):
    cell = np.array([2], np.uint32)
    Loaded(SOURCE, arch).run("native_float_add", 1, 1, cell, np.array([3], np.uint32))
    assert cell[0] == bits


@pytest.mark.parametrize(("blocks", "block", "step"), [(24, 1024, 1), (6, 64, -1)])
def test_blocks_that_wait_for_each_other(gpu, blocks, block, step):
    totals = np.zeros(blocks, np.uint32)
    gpu.run("chained_scan", blocks, block, totals, 0 if step == 1 else blocks - 1, step)
    np.testing.assert_array_equal(totals[::step], np.cumsum(np.arange(1, blocks + 1)[::step]))


def test_a_spinning_wave_lets_the_others_run_and_an_atomic_orders_their_accesses(gpu):
    out, expected = np.zeros(3, np.uint32), np.arange(3, dtype=np.uint32)
    for _ in range(300):
        expected = expected * expected + 1
    Loaded(SOURCE, gpu.device.arch, check=["races"]).run("hand_over", 3, 192, out, 300)
    np.testing.assert_array_equal(out, expected)


def test_clocks_advance_while_a_wave_sleeps(gpu):
    out = np.zeros(4, np.uint64)
    gpu.run("clocks", 1, 1, out)
    assert int(out[2]) - int(out[0]) >= 640
    assert out[3] > out[1]


def test_variables_are_initialised_and_relocated(gpu):
    gpu.run("use_variables", 1, 1)
    assert np.frombuffer(gpu.module.variable("counters").read(), np.uint32).tolist() == [10, 20, 31, 40]
