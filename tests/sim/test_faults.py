"""A kernel's mistakes are reported with their kind, thread and source line."""

import numpy as np
import pytest
from support.clang_kernels import KERNELS, Loaded

import ptxc
from ptxc.sim.faults import KernelFault

SOURCE = "mistakes.cpp"


@pytest.fixture(params=["gfx1200", "gfx90a"])
def arch(request):
    return request.param


def words(count):
    return np.zeros(count, np.uint32)


def run(arch, *launch, **options):
    Loaded(SOURCE, arch, "-g", **options).run(*launch)


def fault_of(arch, *launch, **options):
    with pytest.raises(KernelFault) as caught:
        run(arch, *launch, **options)
    return caught.value


def assert_at(fault, kind, comment, block=0, thread=0):
    lines = (KERNELS / SOURCE).read_text().splitlines()
    (line,) = [number for number, text in enumerate(lines, 1) if text.endswith(f"// {comment}")]
    assert (fault.kind, fault.block, fault.thread) == (kind, (block, 0, 0), (thread, 0, 0))
    assert fault.source.endswith(f"{SOURCE}:{line}")
    assert all(str(part) in str(fault) for part in (fault.kernel, fault.block, fault.thread, fault.source))


def test_a_store_one_past_the_end(arch):
    fault = fault_of(arch, "copy", 300, 100, words(29_999), words(30_000), 0)
    assert_at(fault, "out-of-bounds", "global store", block=299, thread=99)
    assert "4-byte global store" in str(fault)
    assert "offset 119996 of a buffer of 119996 bytes" in str(fault)
    assert isinstance(fault, ptxc.DeviceError)


def test_a_load_before_the_start(arch):
    fault = fault_of(arch, "copy", 1, 8, words(8), words(8), -1)
    assert_at(fault, "out-of-bounds", "global load")
    assert "offset -4 of a buffer" in str(fault)


def test_a_null_pointer(arch):
    assert "null pointer" in str(fault_of(arch, "copy", 1, 8, words(8), np.uint64(0), 0))


@pytest.mark.parametrize(("shift", "thread"), [(5, 59), (-1, 0)])
def test_outside_shared_memory(arch, shift, thread):
    assert_at(fault_of(arch, "shared_overrun", 2, 64, words(64), shift), "out-of-bounds", "shared store", thread=thread)


def test_outside_the_stack(arch):
    fault = fault_of(arch, "stack_overrun", 1, 64, words(64))
    assert_at(fault, "out-of-bounds", "stack store", thread=5)


def test_recursion_gets_the_stack_that_hip_would_give_it(arch):
    out = words(1)
    run(arch, "recurse", 1, 1, out, 10)
    assert out[0] == 11
    assert "stack has 1024 bytes" in str(fault_of(arch, "recurse", 1, 1, out, 1000))


def test_misaligned_accesses_that_the_hardware_gets_wrong(arch):
    data = np.zeros(64, np.uint8)
    assert_at(fault_of(arch, "offset_atomic", 1, 4, data, 6), "misaligned", "atomic", thread=1)
    assert_at(fault_of(arch, "offset_scalar_load", 1, 1, words(1), data, 2), "misaligned", "scalar load")


def test_other_misaligned_accesses_work_unless_checked(arch):
    out, data = words(2), np.arange(8, dtype=np.uint8)
    run(arch, "offset_load", 1, 2, out, data, 3)
    assert out.tolist() == [0x03020100, 0x06050403]
    assert_at(
        fault_of(arch, "offset_load", 1, 2, out, data, 3, check=["alignment"]), "misaligned", "vector load", thread=1
    )


@pytest.mark.parametrize("arch", ["gfx1200", "gfx1100", "gfx90a"])
def test_a_trap_leaves_memory_readable(arch):
    gpu = Loaded(SOURCE, arch, "-g")
    gpu.run("give_up", 4, 100, -1)
    with pytest.raises(KernelFault) as caught:
        gpu.run("give_up", 4, 100, 277)
    assert_at(caught.value, "trap", "trap", block=2, thread=77)
    assert np.frombuffer(gpu.module.variable("last_words").read(), np.uint32)[0] == 42


def test_a_barrier_that_some_waves_never_reach(arch):
    assert_at(fault_of(arch, "stuck_at_barrier", 1, 128, words(1)), "deadlock", "barrier")


def test_a_loop_that_changes_nothing_is_found_without_the_limit(arch):
    fault = fault_of(arch, "spin", 2, 64, words(1), instruction_limit=10**12)
    assert_at(fault, "runaway", "spin")


def test_a_loop_that_runs_past_the_limit(arch):
    run(arch, "count_up", 1, 1, words(1), 200, instruction_limit=5000)
    fault = fault_of(arch, "count_up", 1, 1, words(1), 201, instruction_limit=5000)
    assert_at(fault, "runaway", "count")
    assert "5,000" in str(fault)


def test_an_unknown_instruction(arch):
    fault = fault_of(arch, "graphics", 1, 1, words(1))
    assert_at(fault, "unsupported", "unknown")
    assert "v_cubeid_f32" in str(fault)


def test_without_line_tables_the_message_says_how_to_get_them():
    with pytest.raises(KernelFault, match="compile with -g") as caught:
        Loaded(SOURCE, "gfx1200").run("give_up", 1, 1, 0)
    assert caught.value.source is None


def test_shared_memory_stacks_and_registers_start_as_garbage(arch):
    out = words((3, 64))
    run(arch, "uninitialised", 1, 64, out)
    assert [len(set(row)) for row in out.tolist()] == [64, 64, 64]


@pytest.mark.parametrize(("barriers", "comment"), [(2, "early read"), (1, "early write")])
def test_a_missing_barrier_is_a_race(arch, barriers, comment):
    assert_at(fault_of(arch, "rotate_twice", 1, 256, words(256), barriers, check=["races"]), "race", comment)


def test_two_waves_that_write_one_cell_race(arch):
    assert_at(fault_of(arch, "same_cell", 1, 128, words(1), check=["races"]), "race", "rival write")


def test_a_block_inherits_nothing_from_the_one_whose_place_it_takes(arch):
    out = words(41)
    run(arch, "leftovers", 41, 1024, out)
    assert 7 not in out
    assert_at(fault_of(arch, "late_race", 41, 1024, out, check=["races"]), "race", "late write", block=40)


def test_what_is_not_a_race(arch):
    out = words((80, 256))
    run(arch, "rotate_twice", 80, 256, out, 3, check=["races"], seed=3)
    assert (out == (np.arange(256) + 128) % 256).all()
    run(arch, "own_bytes", 2, 256, out, check=["races"])
    assert out[0, 0] == 1


def test_a_seed_fixes_another_order_of_waves(arch):
    def result(seed):
        out = words((4, 256))
        run(arch, "rotate_twice", 4, 256, out, 0, seed=seed)
        return out.tobytes()

    assert result(1) == result(1)
    assert len({result(seed) for seed in range(4)}) == 4


@pytest.mark.parametrize("options", [{"check": ["everything"]}, {"seed": -1}, {"instruction_limit": 0}])
def test_bad_options(options):
    with pytest.raises(ptxc.UsageError, match=next(iter(options))):
        ptxc.open_device("sim:gfx1200", **options)
